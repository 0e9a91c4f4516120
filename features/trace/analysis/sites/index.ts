// From a call to its stack, and from that to the place in the user's own code.
import { orNull } from '~/core/errors';
import { stackFrameSchema, type Site, type StackFrame } from '~/core/session/trace/sites';
import { NONE, type TraceTables } from '~/core/session/trace/tables';

/** Gives the frames of a row of `stacks`, the innermost first. */
export function stackFrames({ stacks, texts }: TraceTables, stack: number): StackFrame[] {
  const frames: StackFrame[] = [];
  // A caller's row comes before its callee's, so a damaged table cannot lead round in a circle.
  for (let row = stack; row !== NONE; row = stacks.caller[row]! < row ? stacks.caller[row]! : NONE)
    frames.push(orNull(() => stackFrameSchema.parse(JSON.parse(texts[stacks.text[row]!] ?? '{}'))) ?? {});
  return frames;
}

/** Gives the site of a call, or null if the trace has no stack for it. */
export function siteOf(tables: TraceTables, call: number): Site | null {
  const [frame] = stackFrames(tables, tables.calls.stack[call] ?? NONE);
  if (!frame) return null;
  const place = frame.places?.[0] ?? { function: null, file: null, line: null };
  return {
    module: frame.module?.split('/').at(-1) ?? null,
    ...place,
    shortFile: place.file?.split('/').at(-1) ?? null,
    address: null,
    library: null,
    entry: null,
    callers: [],
  };
}
