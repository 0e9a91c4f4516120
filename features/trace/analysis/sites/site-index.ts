// Finds the user's own place in each of a trace's stacks, and the library that it called.
import type { Owner, OwnPlace, Place, Site, StackFrame } from '~/core/session/trace/sites';
import { NONE, type TraceTables } from '~/core/session/trace/tables';
import { callerOf, parseFrame } from './frames';
import { fileName, shortFiles } from './names';
import { ownerOf } from './owners';

/** A function in a stack, whether it has a frame of its own or was inlined. */
export interface Level {
  place: OwnPlace;
  owner: Owner;
}

const NOWHERE: Place = { function: null, file: null, line: null };
/** The tracer records fewer. This bounds the work on a damaged file. */
const MOST_LEVELS = 256;
const MOST_CALLERS = 3;
const HEADER = /\.(?:h|hh|hpp|hxx|inl)$/;

export function isInHeader({ file }: Place): boolean {
  return HEADER.test(file ?? '');
}

function levelsOfFrame(text: string | undefined): Level[] {
  const frame = parseFrame(text);
  const module = frame.module ? fileName(frame.module) : null;
  const places: StackFrame['places'] = frame.places?.length ? frame.places : [NOWHERE];
  return places.map((each) => {
    const { function: name, file, line } = each;
    const address = line === null ? (frame.address ?? null) : null;
    const owner = each.owner ?? ownerOf(frame, each);
    return { place: { module, function: name, file, line, shortFile: null, address }, owner };
  });
}

function keyOf({ module, function: name, file, line, address }: OwnPlace): string {
  return JSON.stringify([module, name, file, line, address]);
}

/**
 * Of the libraries between the user's code and OpenCL, the innermost that users know is the one whose remedies apply.
 * In an application all calls share their outer functions, so its entry is that of the module which made the call.
 */
function libraryIn(
  levels: readonly Level[],
  hasOwnCaller: boolean,
): Pick<Site, 'module' | 'library' | 'entry' | 'through'> {
  const all = levels.flatMap(({ place, owner }) => (owner.kind === 'library' ? { ...owner, place } : []));
  const chief = all.find(({ isKnown }) => isKnown) ?? all[0];
  const module = (chief ?? levels[0])?.place.module ?? null;
  const names = all
    .filter(({ name, place }) => name === chief?.name && (hasOwnCaller || place.module === module))
    .flatMap(({ place }) => place.function ?? []);
  const entry = names.filter((name) => name !== 'main' && !name.startsWith('<')).at(-1) ?? null;
  const outer = all.at(-1)?.name;
  return { module, library: chief?.name ?? null, entry, ...(outer !== chief?.name && { through: outer }) };
}

export class SiteIndex {
  readonly texts: TraceTables['texts'];
  /** Each distinct site is here once. */
  readonly sites: Site[] = [];
  /** For each row of `stacks` that a call has, this holds an index into `sites`. */
  readonly siteOfStack: Int32Array;
  private readonly stacks: TraceTables['stacks'];
  private readonly levelsOfText = new Map<number, Level[]>();

  constructor({ stacks, texts, calls }: TraceTables) {
    [this.stacks, this.texts] = [stacks, texts];
    this.siteOfStack = new Int32Array(stacks.text.length).fill(NONE);
    for (const text of new Set(stacks.text)) this.levelsOfText.set(text, levelsOfFrame(texts[text]));
    this.shortenFiles();
    const isUsed = new Uint8Array(stacks.text.length);
    if (isUsed.length > 0) for (let call = 0; call < calls.stack.length; call++) isUsed[calls.stack[call]!] = 1;
    this.findSites([...isUsed.keys()].filter((row) => isUsed[row]));
  }

  /** Gives the levels of the frame that is this row of `texts`, or undefined if the text is no frame. */
  frameLevels(text: number): readonly Level[] | undefined {
    return this.levelsOfText.get(text);
  }

  /** Gives the levels of a row of `stacks`, the innermost first. */
  levels(stack: number): Level[] {
    const levels: Level[] = [];
    for (let row = stack; row >= 0 && levels.length < MOST_LEVELS; row = callerOf(this.stacks, row))
      levels.push(...(this.levelsOfText.get(this.stacks.text[row]!) ?? []).slice(0, MOST_LEVELS));
    // A library that is linked statically has private functions too, which neither a name nor a line gives away.
    // A Python package may run code that it has made.
    for (let at = levels.length - 2; at >= 0; at--) {
      const [{ place, owner }, caller] = [levels[at]!, levels[at + 1]!];
      const isInside = caller.owner.kind === 'library' && caller.place.module === place.module;
      if (owner.kind === 'user' && (place.line === null || place.file === '<string>') && isInside)
        levels[at] = { place, owner: caller.owner };
    }
    return levels;
  }

  /** A library's file takes no part in this, so that it cannot lengthen the name of the user's. */
  private shortenFiles(): void {
    const levels = [...this.levelsOfText.values()].flat();
    const short = shortFiles(levels.flatMap(({ place, owner }) => (owner.kind === 'user' && place.file) || []));
    for (const { place } of levels) place.shortFile = place.file && (short.get(place.file) ?? fileName(place.file));
  }

  private findSites(rows: readonly number[]): void {
    const keys = new Map([...this.levelsOfText.values()].flat().map(({ place }) => [place, keyOf(place)]));
    const found = rows.map((row) => {
      const levels = this.levels(row);
      const first = levels.findIndex(({ owner }) => owner.kind === 'user');
      const own = levels.filter(({ owner }) => owner.kind === 'user').slice(0, MOST_CALLERS + 1);
      return {
        row,
        own: own.map(({ place }) => place),
        ...libraryIn(first < 0 ? levels : levels.slice(0, first), first >= 0),
      };
    });
    // A place in a header, or one that is reached from several others, is in a helper, and says little by itself.
    const callersOf = new Map<string, Set<string>>();
    for (const chain of found.map(({ own }) => own.map((place) => keys.get(place)!)))
      chain
        .slice(1)
        .forEach((caller, at) => callersOf.set(chain[at]!, (callersOf.get(chain[at]!) ?? new Set()).add(caller)));
    const isInHelper = (place: OwnPlace): boolean =>
      isInHeader(place) || (callersOf.get(keys.get(place)!)?.size ?? 0) > 1;

    const ids = new Map<string, number>();
    for (const { row, own, module, ...library } of found) {
      const last = own.findIndex((place) => !isInHelper(place));
      const [place = { module, ...NOWHERE, shortFile: null, address: null }, ...callers] =
        last < 0 ? own : own.slice(0, last + 1);
      const site = { ...place, ...library, callers };
      const key = JSON.stringify(site);
      if (!ids.has(key)) ids.set(key, this.sites.push(site) - 1);
      this.siteOfStack[row] = ids.get(key)!;
    }
  }
}
