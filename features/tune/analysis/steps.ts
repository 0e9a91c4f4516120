// Edits to a captured frame that keep its references right.
import type { CapturedFrame } from '~/core/session/captured';
import type { CapturedObject } from '~/core/session/captured/objects';
import type { Step, StepOf } from '~/core/session/captured/steps';

export type Launch = StepOf<'launch'>;

/** Gives the frame with one more object, and that object's number. Other objects keep theirs. */
export function withObject(frame: CapturedFrame, object: CapturedObject): [CapturedFrame, number] {
  return [{ ...frame, objects: [...frame.objects, object] }, frame.objects.length];
}

/**
 * Replaces each step with one or more, which refer to other steps by their old places. What waited for a step then waits
 * for the last of its replacements, and only the first keeps the host's gap.
 */
export function withSteps(frame: CapturedFrame, replace: (step: Step, at: number) => Step[]): CapturedFrame {
  const steps: Step[] = [];
  const places: number[] = [];
  const moved = (at: number): number => places[at]!;
  frame.steps.forEach((old, at) => {
    replace(old, at).forEach((given, nth) => {
      const step = { ...given, ...(nth > 0 ? { gapNs: 0, follows: [] } : { follows: given.follows.map(moved) }) };
      if ('waitsFor' in step) step.waitsFor = step.waitsFor.map(moved);
      if (step.kind === 'unmap') step.map = moved(step.map);
      if (step.kind === 'signal') step.event = moved(step.event);
      steps.push(step);
    });
    places.push(steps.length - 1);
  });
  return { ...frame, steps, firstStep: frame.firstStep > 0 ? moved(frame.firstStep - 1) + 1 : 0 };
}

/** Gives what any command on the same queue, at the same point of the frame, would have in common with this one. */
export function placeOf(step: Extract<Step, { queue: number; waitsFor: number[] }>): Omit<StepOf<'marker'>, 'kind'> {
  const { call, thread, gapNs, follows, queue, waitsFor } = step;
  return { call, thread, gapNs, follows, queue, waitsFor };
}

/** Gives the start of a range of a buffer. */
export function rangeAt(memory: number, offset = 0): StepOf<'copy'>['from'] {
  return { memory, origin: [offset, 0, 0], rowPitch: 0, slicePitch: 0 };
}

export function plainBuffer(bytes: number): CapturedObject & { kind: 'buffer' } {
  return { kind: 'buffer', bytes, flags: 0, hostAlignment: null, imported: false, contents: null };
}
