// Which round is the loop's first frame. Programs often run their frame's code a few times before their loop, which is
// start-up, or do less in the loop's first pass.
import { NONE } from '~/core/session/trace/tables';
import type { Calls } from '../calls';
import { isEnqueue, Role } from '../meanings';
import { sitesOf } from '../sites';
import { commandsIn, type Cuts } from './cut';
import { waitsIn } from './device-pace';
import type { Reading } from './explain';
import type { Sequence } from './sequences';

/** Trial runs are at most this share of the rounds. More are a loop in their own right. */
const MOST_SHARE = 0.25;
const ROUNDS_LOOKED_AT = 8;
const STEPS_LOOKED_AT = 256;

/** The lines of the user's code in a stack, or null if none is known. */
function ownLines({ tables }: Calls, stack: number): string | null {
  const levels = sitesOf(tables).levels(stack);
  const lines = levels.flatMap(({ place, owner }) =>
    owner.kind === 'user' && place.line ? [place.file, place.line] : [],
  );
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

/**
 * Where a short first frame begins, or NONE. A loop that compares each picture with the one before only prepares its first,
 * and does so from the loop's own lines.
 */
function shortFirstFrame(calls: Calls, { steps }: Sequence, cuts: Cuts): number {
  if (calls.tables.stacks.text.length === 0 || calls.beginsMidway) return NONE;
  const linesOf = (call: number): string | null => ownLines(calls, calls.tables.calls.stack[call]!);
  const isCommand = (call: number): boolean => isEnqueue(calls.roles[call]!);
  const commands = steps.subarray(cuts[1], Math.min(cuts[2]!, cuts[1]! + STEPS_LOOKED_AT)).filter(isCommand);
  const usual = Array.from(commands, linesOf);
  let launches = false;
  for (let at = cuts[0]! - 1; at >= Math.max(0, cuts[0]! - STEPS_LOOKED_AT); at--) {
    if (!isCommand(steps[at]!)) continue;
    const lines = linesOf(steps[at]!);
    if (lines === null || !usual.includes(lines)) break;
    launches ||= calls.roles[steps[at]!] === Role.kernel;
    if (launches && lines === usual[0] && calls.roles[steps[at]!] === calls.roles[commands[0]!]) return at;
  }
  return NONE;
}

export function fromFirstFrame(calls: Calls, sequence: Sequence, { waits }: Reading, cuts: Cuts): Cuts {
  if (cuts.length < 4) return cuts;
  const trials = roundsFromOtherLines(calls, sequence, cuts) || Number(!waits && onlyFirstWaits(calls, sequence, cuts));
  const earlier = trials > 0 ? NONE : shortFirstFrame(calls, sequence, cuts);
  if (earlier === NONE) return cuts.subarray(trials);
  // A first frame that was cut short at a build only gets its opening back.
  if (commandsIn(calls, sequence, cuts, 0) < commandsIn(calls, sequence, cuts, 1)) return cuts.fill(earlier, 0, 1);
  const longer = new Int32Array(cuts.length + 1).fill(earlier, 0, 1);
  longer.set(cuts, 1);
  return longer;
}
