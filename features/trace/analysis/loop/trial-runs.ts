// Programs often run their frame's code once or a few times before their loop. Those runs are start-up, and not frames.
import type { Calls } from '../calls';
import { isEnqueue } from '../meanings';
import { sitesOf } from '../sites';
import type { Cuts } from './cut';
import { waitsIn } from './device-pace';
import type { Reading } from './explain';
import type { Sequence } from './sequences';

/** Trial runs are at most this share of the rounds. More are a loop in their own right. */
const MOST_SHARE = 0.25;
const ROUNDS_LOOKED_AT = 8;

/** The lines of the user's code in a stack, or null if none is known. */
function ownLines({ tables }: Calls, stack: number): string | null {
  const levels = sitesOf(tables).levels(stack);
  const lines = levels.flatMap(({ place, owner }) => (owner.kind === 'user' && place.line ? [place.file, place.line] : []));
  return lines.length > 0 ? JSON.stringify(lines) : null;
}

/**
 * How many first rounds enqueue only from lines that the loop's last rounds never use. Addresses cannot tell, since a
 * compiler may copy a loop's first pass.
 */
function roundsFromOtherLines(calls: Calls, { steps }: Sequence, cuts: Cuts): number {
  const rounds = cuts.length - 1;
  if (calls.tables.stacks.text.length === 0 || calls.beginsMidway) return 0;
  const linesIn = (from: number, to: number): (string | null)[] => {
    const stacks = new Set<number>();
    for (const call of steps.subarray(cuts[from], cuts[to]))
      if (isEnqueue(calls.roles[call]!)) stacks.add(calls.tables.calls.stack[call]!);
    return [...stacks].map((stack) => ownLines(calls, stack));
  };
  const usual = new Set(linesIn(Math.max(rounds >> 1, rounds - ROUNDS_LOOKED_AT), rounds));
  for (let round = 0; round <= MOST_SHARE * rounds; round++)
    if (linesIn(round, round + 1).some((lines) => lines === null || usual.has(lines))) return round;
  return 0;
}

/** Whether the first round ends in a wait, and the loop after it never waits. */
function onlyFirstWaits(calls: Calls, { steps }: Sequence, cuts: Cuts): boolean {
  const waits = (call: number): boolean => waitsIn(calls, call);
  return waits(steps[cuts[1]! - 1]!) && !steps.subarray(cuts[1], cuts.at(-2)).some(waits);
}

export function withoutTrialRuns(calls: Calls, sequence: Sequence, { waits }: Reading, cuts: Cuts): Cuts {
  if (cuts.length < 4) return cuts;
  return cuts.subarray(
    roundsFromOtherLines(calls, sequence, cuts) || Number(!waits && onlyFirstWaits(calls, sequence, cuts)),
  );
}
