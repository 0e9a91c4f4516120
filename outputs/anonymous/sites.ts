// Takes the folders out of call sites and stacks, or the stacks out of a trace.
import type { OwnPlace, Site, StackFrame } from '~/core/session/trace/sites';
import { NONE, type TraceTables } from '~/core/session/trace/tables';
import { sitesOf } from '~/features/trace/analysis/sites';

export function withoutFolders(site: Site): Site {
  const short = <Each extends OwnPlace>(place: Each): Each => ({ ...place, file: place.shortFile });
  return { ...short(site), callers: site.callers.map(short) };
}

/** Gives the frame in this row of `texts`, if it is one. Folders told whose code it is, so it now says that itself. */
export function frameWithoutFolders(tables: TraceTables, text: number): string | undefined {
  const levels = sitesOf(tables).frameLevels(text);
  if (!levels) return undefined;
  const frame: StackFrame = {
    module: levels[0]?.place.module ?? undefined,
    address: levels.find(({ place }) => place.address !== null)?.place.address ?? undefined,
    places: levels.map(({ place, owner }) => ({
      function: place.function,
      file: place.shortFile,
      line: place.line,
      owner,
    })),
  };
  return JSON.stringify(frame);
}

export function withoutStacks({ calls }: TraceTables): Pick<TraceTables, 'calls' | 'stacks'> {
  return {
    calls: { ...calls, stack: new Int32Array(calls.stack.length).fill(NONE) },
    stacks: { caller: new Int32Array(), text: new Int32Array() },
  };
}
