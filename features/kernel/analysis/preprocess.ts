// Enough of C's preprocessor to read a kernel. The driver decides whether the source builds, and every #if where it can be asked.
import { directiveOf, opensBranch } from './branches';
import { holds } from './conditions';

/** A header's text, and the name by which its own includes are sought. Null if there is none. */
export type FindHeader = (name: string, from: string | null) => { path: string; text: string } | null;

/** The branches that a driver takes, by number. Without a driver, this says whether its own macros count as defined. */
type Branches = ReadonlySet<number> | { driverDefines: boolean };

interface Macro {
  /** The parameters are null for a macro without brackets. */
  parameters: string[] | null;
  body: string[];
}

const COMMENT_OR_LITERAL = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
const TOKEN =
  /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\.?\d(?:[eEpP][-+]|[\w.])*|[\p{L}\w$]+|##|&&|\|\||\+\+|--|->|(?:<<|>>|[-+*/%&|^<>=!])=?|\.\.\.|\S/gu;
/** These limits stop macros that double themselves, and headers that include each other. */
const MAX_STEPS = 3e6;
const MAX_DEPTH = 100;
const DRIVER_MACRO = /^(?:__|cl_|cles_|CL_|FP_FAST_)/;
const OBEYED = /^(?:define|undef|include|pragma (?:OPENCL|pack))\b/;

function tokensOf(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

/** The index of the bracket that closes the one at `open`, or the length if none does. */
export function closing(tokens: readonly string[], open: number): number {
  for (let [at, depth] = [open, 0]; at < tokens.length; at++) {
    if ('([{'.includes(tokens[at] ?? ' ')) depth++;
    else if (')]}'.includes(tokens[at] ?? ' ') && --depth === 0) return at;
  }
  return tokens.length;
}

/** Splits at a separator, but not inside brackets. */
export function splitAt(tokens: readonly string[], separator: string): string[][] {
  const parts: string[][] = [];
  let start = 0;
  for (let at = 0; at < tokens.length; at++) {
    if ('([{'.includes(tokens[at] ?? ' ')) at = closing(tokens, at);
    else if (tokens[at] === separator) {
      parts.push(tokens.slice(start, at));
      start = at + 1;
    }
  }
  return [...parts, tokens.slice(start)];
}

/** The source's lines without comments, and with each header in place of its #include, whatever the conditions. */
export function flatten(source: string, findHeader: FindHeader): string[] {
  const lines: string[] = [];
  const guards = new Map<string, string>();
  let steps = 0;
  const read = (text: string, paths: readonly string[]): void => {
    if ((steps += 1 + text.length / 8) > MAX_STEPS) return;
    const path = paths.at(-1);
    const own = text
      .replace(/\r\n?/g, '\n')
      .replace(/\\[ \t]*\n/g, '')
      .replace(COMMENT_OR_LITERAL, (found) => (found[0] === '/' ? ' ' : found))
      .split('\n');
    const isOnce = path !== undefined && own.some((line) => directiveOf(line)?.join() === 'pragma,once');
    if (isOnce && !guards.has(path)) guards.set(path, `clgauge_once${guards.size}`);
    if (isOnce) lines.push(`#ifndef ${guards.get(path)}`, `#define ${guards.get(path)}`);
    for (const line of own) {
      const [directive, rest = ''] = directiveOf(line) ?? [];
      const header = directive === 'include' && findHeader(rest.slice(1, -1), path ?? null);
      if (!header) lines.push(line);
      else if (!paths.includes(header.path) && paths.length < MAX_DEPTH) read(header.text, [...paths, header.path]);
    }
    if (isOnce) lines.push('#endif');
  };
  read(source, []);
  return lines;
}

/** Whether a token is a whole line that the compiler still needs, such as a #pragma pack. */
export function isDirective(token: string): boolean {
  return token.startsWith('\n#');
}

class Preprocessor {
  readonly output: string[] = [];
  private readonly macros = new Map<string, Macro>();
  private steps = 0;

  read(lines: readonly string[], taken: Branches): void {
    const open: boolean[] = [];
    // For each open #if, this says whether one of its branches has been taken.
    const settled: boolean[] = [];
    let branch = 0;
    let code: string[] = [];
    const flush = (): void => {
      for (const token of this.expand(tokensOf(code.join('\n')), [])) this.output.push(token);
      code = [];
    };
    for (const line of lines) {
      const [directive, rest = ''] = directiveOf(line) ?? [];
      const live = open.at(-1) ?? true;
      if (directive === undefined) {
        if (live) code.push(line);
        continue;
      }
      // A macro's arguments may have conditions among them, so code is gathered across those.
      if (/^(?:el|endif)/.test(directive)) open.pop();
      if (opensBranch(directive)) {
        const level = open.length;
        const isPassed = directive.startsWith('el') && settled[level] === true;
        const takes =
          'has' in taken
            ? taken.has(branch++)
            : (open.at(-1) ?? true) && !isPassed && this.meets(directive, rest, taken.driverDefines);
        settled[level] = isPassed || takes;
        open.push(takes);
      } else if (live && OBEYED.test(`${directive} ${rest}`)) {
        flush();
        this.obey(directive, rest);
      }
    }
    flush();
  }

  private meets(directive: string, rest: string, driverDefines: boolean): boolean {
    const isDrivers = (name: string): boolean => driverDefines && DRIVER_MACRO.test(name);
    const isDefined = (name: string): boolean => this.macros.has(name) || isDrivers(name);
    if (directive === 'else') return true;
    if (directive.endsWith('def')) return isDefined(rest) !== directive.endsWith('ndef');
    const asked = rest.replace(/\bdefined\s*(?:\(\s*(\w+)\s*\)|(\w+))/g, (_, bracketed?: string, bare?: string) =>
      isDefined(bracketed ?? bare ?? '') ? ' 1 ' : ' 0 ',
    );
    // A driver's macro is mostly a version, which is then the newest.
    return holds(this.expand(tokensOf(asked), []).map((token) => (isDrivers(token) ? '999' : token)));
  }

  private obey(directive: string, rest: string): void {
    if (directive === 'undef') this.macros.delete(rest);
    else if (directive === 'define') {
      const [, name = '', list, body = ''] = /^(\w*)(?:\(([^)]*)\))?(.*)/.exec(rest) ?? [];
      const parameters = list?.split(',').map((each) => each.trim().replace(/^\.\.\.$/, '__VA_ARGS__')) ?? null;
      this.macros.set(name, { parameters, body: tokensOf(body) });
    } else this.output.push(`\n#${directive} ${rest}\n`);
  }

  /** A macro is not expanded again inside itself, so `active` names those under way. */
  private expand(given: readonly string[], active: readonly string[]): string[] {
    const [tokens, result] = [[...given], [] as string[]];
    for (let at = 0; at < tokens.length && ++this.steps < MAX_STEPS; at++) {
      const name = tokens[at] ?? '';
      const macro = active.includes(name) || active.length > MAX_DEPTH ? undefined : this.macros.get(name);
      if (!macro || (macro.parameters && tokens[at + 1] !== '(')) {
        result.push(name);
        continue;
      }
      const end = macro.parameters ? closing(tokens, at + 1) : at;
      this.steps += end - at;
      const body = this.substitute(macro, splitAt(tokens.slice(at + 2, end), ','), [...active, '']);
      const expanded = this.expand(body, [...active, name]);
      const last = expanded.at(-1) ?? '';
      at = end;
      // It may end with the name of a macro whose arguments follow in the text.
      if (last !== name && tokens[end + 1] === '(' && this.macros.get(last)?.parameters) {
        tokens[at--] = expanded.pop() ?? '';
      }
      for (const token of expanded) result.push(token);
    }
    return result;
  }

  private substitute({ parameters, body }: Macro, given: string[][], active: readonly string[]): string[] {
    const result: string[] = [];
    body.forEach((token, at) => {
      if (token === '##' || token === '#') return;
      const index = parameters?.indexOf(token) ?? -1;
      const rest = (): string[] => given.slice(index).flatMap((each, nth) => (nth > 0 ? [',', ...each] : each));
      let value = index < 0 ? [token] : token === '__VA_ARGS__' ? rest() : (given[index] ?? []);
      if (body[at - 1] === '#') value = [JSON.stringify(value.join(' '))];
      else if (body[at - 1] === '##') value = [`${result.pop() ?? ''}${value[0] ?? ''}`, ...value.slice(1)];
      else if (body[at + 1] === '##') value = value.length > 0 ? value : [''];
      else if (index >= 0) value = this.expand(value, active);
      for (const each of value) result.push(each);
    });
    return result.filter(Boolean);
  }
}

/** The tokens of the branches that are `taken`, with macros expanded. `lines` come from `flatten`. */
export function preprocess(lines: readonly string[], defines: Record<string, string>, taken: Branches): string[] {
  const preprocessor = new Preprocessor();
  const preamble = Object.entries(defines).map(([name, value]) => `#define ${name} ${value}`);
  preprocessor.read([...preamble, ...lines], taken);
  return preprocessor.output;
}
