// Reads a trace's stacks.
import { orNull } from '~/core/errors';
import { stackFrameSchema, type StackFrame } from '~/core/session/trace/sites';
import { NONE, type TraceTables } from '~/core/session/trace/tables';

export function parseFrame(text: string | undefined): StackFrame {
  return orNull(() => stackFrameSchema.parse(JSON.parse(text ?? '{}'))) ?? {};
}

/** A caller's row comes before its callee's, so a damaged table cannot lead round in a circle. */
export function callerOf({ caller }: TraceTables['stacks'], row: number): number {
  return caller[row]! < row ? caller[row]! : NONE;
}

/** Gives the frames of a row of `stacks`, the innermost first. */
export function stackFrames(tables: TraceTables, stack: number): StackFrame[] {
  const frames: StackFrame[] = [];
  for (let row = stack; row >= 0; row = callerOf(tables.stacks, row))
    frames.push(parseFrame(tables.texts[tables.stacks.text[row]!]));
  return frames;
}
