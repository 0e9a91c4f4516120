// From a sequence's main loop to its frames, and to those of a second reading if one is plausible.
import type { Calls } from '../calls';
import type { Kernels } from '../kernels';
import { PLAUSIBLE, type Choice } from './choose';
import { cutFrames, type Cuts } from './cut';
import type { Reading } from './explain';
import { joinAtPauses } from './pauses';
import { refineCuts } from './refine';
import type { Rounds } from './repeats';
import type { Sequence } from './sequences';
import { fromFirstFrame } from './first-frame';
import { cutOffSteps } from './window-start';

/** Cuts a sequence into frames, and leaves out any that the start or the end of the recording has cut into. */
export function wholeFrames(calls: Calls, sequence: Sequence, { anchors, commonTokens }: Rounds): Cuts {
  const from = cutOffSteps(calls, sequence, anchors);
  const rest = { ...sequence, steps: sequence.steps.subarray(from), tokens: sequence.tokens.subarray(from) };
  const later =
    from === 0
      ? anchors
      : anchors.subarray(anchors.findIndex((anchor) => anchor >= from)).map((anchor) => anchor - from);
  if (later.length < 2) return new Int32Array();
  const cuts = cutFrames(calls, rest, { anchors: later, commonTokens });
  for (let at = 0; at < cuts.length; at++) cuts[at]! += from;
  const next = sequence.steps[cuts.at(-1)!];
  return calls.endsMidway && (next === undefined || calls.neverReturned(next)) ? cuts.subarray(0, -1) : cuts;
}

/** The likeliest frames come first. */
export function foundCuts(calls: Calls, kernels: Kernels, sequence: Sequence, choice: Choice): [Cuts, Cuts?] {
  const cutsOf = (reading: Reading): { rounds: Cuts; cuts: Cuts; parts: number } => {
    const rounds = fromFirstFrame(calls, sequence, reading, wholeFrames(calls, sequence, reading));
    return { rounds, ...refineCuts(calls, kernels, sequence, rounds, reading.commonTokens) };
  };
  const { best, other } = choice;
  const { rounds, cuts, parts } = cutsOf(best);
  const joined = joinAtPauses(calls, sequence, cuts, best.shape);
  // As in the choice among repeats, the longer frames score what the shorter leave unexplained.
  if (joined && joined.explained < 0.5) return [joined.cuts, cuts];
  if (joined && 1 - joined.explained >= PLAUSIBLE * joined.explained) return [cuts, joined.cuts];
  if (parts > 1 && best.waits) return [cuts, rounds];
  return other ? [cuts, cutsOf(other).cuts] : [cuts];
}
