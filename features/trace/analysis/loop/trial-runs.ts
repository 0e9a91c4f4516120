// Programs often run their frame's code once or a few times before their loop. Those runs are start-up, and not frames.
import type { Calls } from '../calls';
import { isEnqueue } from '../meanings';
import { siteOf } from '../sites';
import type { Cuts } from './cut';
import { waitsIn } from './device-pace';
import type { Reading } from './explain';
import type { Sequence } from './sequences';

/** Trial runs are at most this share of the rounds. More are a loop in their own right. */
const MOST_SHARE = 0.25;
const ROUNDS_LOOKED_AT = 8;

/**
 * How many first rounds enqueue only from lines that the loop's last rounds never use. Addresses cannot tell, since a
 * compiler may copy a loop's first pass.
 */
function roundsFromOtherLines(calls: Calls, { steps }: Sequence, cuts: Cuts): number {
  const rounds = cuts.length - 1;
  const sitesIn = (from: number, to: number): Set<ReturnType<typeof siteOf>> => {
    const sites = new Set<ReturnType<typeof siteOf>>();
    for (const call of steps.subarray(cuts[from], cuts[to]))
      if (isEnqueue(calls.roles[call]!)) sites.add(siteOf(calls.tables, call));
    return sites;
  };
  if (calls.tables.stacks.text.length === 0 || calls.beginsMidway) return 0;
  const usual = sitesIn(Math.max(rounds >> 1, rounds - ROUNDS_LOOKED_AT), rounds);
  for (let round = 0; round <= MOST_SHARE * rounds; round++) {
    const isElsewhere = [...sitesIn(round, round + 1)].every(
      (site) => site && !usual.has(site) && [site, ...site.callers].every(({ line }) => line !== null),
    );
    if (!isElsewhere) return round;
  }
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
