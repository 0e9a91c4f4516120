// Which frames stand out from their neighbours, and whether the program is the cause.
import { isDisturbed } from '~/features/trace/analysis/loop/disturbed';
import * as z from 'zod';
import { groupsOf } from '~/core/groups';
import type { TraceSession } from '~/core/session/schema';
import type { TraceData } from '~/core/session/trace';
import { lateTest, ownLengthNs } from '~/features/trace/analysis/host/late';
import { isEnqueue, Role } from '~/features/trace/analysis/meanings';
import { indexesWhere } from '~/features/trace/analysis/numbers';
import { isOnCpu, medianBy, sumOf } from '../steps';
import { wholeTrace } from '../walk';
import {
  activitiesOf,
  affordableFrames,
  NOTHING,
  subjectOf,
  subjectSchema,
  usualAmounts,
  type Activities,
  type Activity,
  type Amounts,
} from './activities';
import { binomialTail, fisherTail, neighbourMedians, spreadOver, strideOf } from './statistics';

const causeSchema = z.object({
  subject: subjectSchema,
  /** The late frames alone do it, do it more often, at a larger size or with another argument; or it just takes longer. */
  how: z.enum(['only', 'count', 'size', 'argument', 'longer']),
  argument: z.number().nullable(),
  /** It is the cause in so many of the `examined` frames, which are the latest ones. */
  frames: z.number(),
  examined: z.number(),
  stride: z.number().nullable(),
  /** These are medians, in those frames and in ordinary ones. */
  late: z.object({ count: z.number(), size: z.number(), ns: z.number(), frameNs: z.number() }),
  usual: z.object({ count: z.number(), size: z.number(), ns: z.number() }),
  /** This is one of those frames, as a row of the table of frames. */
  row: z.number(),
});

export const lateFramesSchema = z.object({
  /** So many frames are late, and by this much in all. */
  count: z.number(),
  excessNs: z.number(),
  /** So many more are late only through waiting for a core. */
  descheduled: z.number(),
  cause: causeSchema.nullable(),
});

export type LateFrames = z.infer<typeof lateFramesSchema>;
export type Cause = z.infer<typeof causeSchema>;

/** A steady loop is blamed for its machine's noise with at most about this chance. */
const CHANCE = 0.01;
const FEWEST_FRAMES = 10;
/** Frames are held against the median of a block of neighbours, so that a trend or a slower phase is no stutter. */
const NEIGHBOURS = 31;
/** With no deadline, a frame is late if it takes the room of two, and longer by a quarter of a frame at 60 a second. */
const [LATE_RATIO, LEAST_EXCESS_NS] = [2, 1e9 / 240];
/** A frame over its deadline must also stand out by this much, or the whole loop is simply too slow. */
const STANDS_OUT = 1.1;
const [MOST_LATE, MOST_ORDINARY] = [48, 96];
/** A stride is looked for in this many frames. */
const MOST_MARKS = 20_000;
/** A size differs from this ratio up. */
const LARGER = 1.5;
/** Without a difference in the calls, it takes this many frames to show a habit. */
const FEWEST_ALIKE = 3;

interface Examined {
  row: number;
  excessNs: number;
  activities: Activities;
}

interface Evidence {
  data: TraceData;
  session: TraceSession;
  late: Examined[];
  ordinary: Activities[];
  usual(key: string): Amounts;
  excessNs: Float64Array;
}

/** Short stretches of the host's are not listed, so their number says nothing. */
function doesMore({ kind, count, size }: Activity, usual: Amounts): boolean {
  return kind !== 'host' && (count > usual.count || size > LARGER * usual.size);
}

/** Gives the activity that explains most of a frame's excess, or null. All that the frame does in addition counts as one. */
function blamed({ activities, excessNs }: Examined, usual: Evidence['usual']): string | null {
  const all = [...activities]
    .map(([key, activity]) => ({ key, ns: activity.ns - usual(key).ns, isMore: doesMore(activity, usual(key)) }))
    .sort((a, b) => b.ns - a.ns);
  const more = all.filter(({ isMore }) => isMore);
  if (sumOf(more, ({ ns }) => ns) >= excessNs / 2) return more[0]!.key;
  return all[0] && all[0].ns >= excessNs / 2 ? all[0].key : null;
}

type Difference = Pick<Cause, 'how' | 'argument'>;

/** Looks for a trait of the calls that the blamed frames share, and that chance does not explain. */
function differenceIn(
  key: string,
  own: Examined[],
  { late, ordinary, usual }: Evidence,
  chance: number,
): Difference | null {
  const sets = (has: (activity: Activity) => boolean, allowed: number): boolean => {
    const holds = (frame: Activities): boolean => frame.has(key) && has(frame.get(key)!);
    const inLate = late.filter(({ activities }) => holds(activities)).length;
    const inOrdinary = ordinary.filter(holds).length;
    const isShared = own.filter(({ activities }) => holds(activities)).length > own.length / 2;
    return (
      isShared &&
      inOrdinary < ordinary.length / 4 &&
      fisherTail([inLate, late.length], [inOrdinary, ordinary.length]) <= allowed
    );
  };
  const [amounts, example] = [usual(key), own[0]!.activities.get(key)!];
  // A build takes long wherever it runs, and a command that no ordinary frame has was timed itself.
  const isOwnProof = example.kind === 'build' || (own.length >= 2 && !ordinary.some((frame) => frame.get(key)?.count));
  if (example.kind === 'host' || (own.length < 2 && !isOwnProof)) return null;
  if (amounts.count === 0)
    return sets(({ count }) => count > 0, isOwnProof ? 1 : chance) ? { how: 'only', argument: null } : null;
  if (sets(({ count }) => count > amounts.count, chance)) return { how: 'count', argument: null };
  if (sets(({ size }) => size > LARGER * amounts.size, chance)) return { how: 'size', argument: null };
  const value = [...example.values].find((each) =>
    sets(({ values }) => values.has(each), chance / example.values.size),
  );
  return value === undefined ? null : { how: 'argument', argument: parseInt(value) };
}

/** Whether a time that is merely longer is the program's doing, where it recurs at no fixed stride. */
function isOwnDoing(key: string, own: Examined[], { data, session, late, usual }: Evidence, chance: number): boolean {
  const { scheduling, frames, busy } = session.trace;
  const each = own.map(({ activities }) => activities.get(key)!);
  const { kind, call } = each[0]!;
  if (kind === 'kernel') return busy !== null && !isOnCpu(session) && own.length > late.length / 2;
  if (kind !== 'host') return false;
  const moreWorkNs = medianBy(each, ({ ns, sleepNs }) => ns - sleepNs) - (usual(key).ns - usual(key).sleepNs);
  const isExact = frames.hostNs !== null && scheduling !== 'coarse';
  if (isExact && moreWorkNs >= medianBy(own, ({ excessNs }) => excessNs) / 2 && own.length > late.length / 2)
    return true;
  // Noise strikes a place as often as its share of the frame, except where a thread wakes, or wakes the driver's.
  const { calls } = wholeTrace(data, session);
  const wakes = calls.roles[call] === Role.flush || (isEnqueue(calls.roles[call]!) && !calls.blocks(call));
  if (usual(key).sleepNs > 0) return false;
  if (wakes && scheduling !== 'exact') return false;
  // A short stretch is given the chance of a tenth, since a system call in it may be where the scheduler steps in.
  return (
    own.length > late.length / 2 &&
    binomialTail(own.length, late.length, Math.max(0.1, usual(key).ns / frames.busyNs)) <= chance
  );
}

function causeIn(evidence: Evidence): Cause | null {
  const { late, usual, excessNs, data } = evidence;
  const blames = late.flatMap((frame) => {
    const key = blamed(frame, usual);
    return key === null ? [] : [{ ...frame, key }];
  });
  const groups = groupsOf(blames, ({ key }) => key).sort(
    (a, b) => sumOf(b, (frame) => frame.excessNs) - sumOf(a, (frame) => frame.excessNs),
  );
  const chance = CHANCE / groups.length;
  for (const own of groups) {
    const { key, row, activities } = own[own.length >> 1]!;
    const rows = own.map((frame) => frame.row);
    // What happens only near the start is warm-up, however late it comes.
    if (Math.max(...rows) < Math.min(NEIGHBOURS, Math.max(FEWEST_ALIKE, excessNs.length / 10))) continue;
    const leastNs = medianBy(own, (frame) => frame.excessNs) / 2;
    const marks = Uint8Array.from(excessNs.subarray(0, MOST_MARKS), (ns) => Number(ns >= leastNs));
    const stride = own.length >= FEWEST_ALIKE ? strideOf(marks, rows, chance) : null;
    const isHabit = stride !== null || (own.length >= FEWEST_ALIKE && isOwnDoing(key, own, evidence, chance));
    const difference =
      differenceIn(key, own, evidence, chance) ?? (isHabit && { how: 'longer' as const, argument: null });
    if (!difference) continue;
    const amounts = ({ count, size, ns }: Amounts): Cause['usual'] => ({ count, size, ns });
    return {
      subject: subjectOf(activities.get(key)!),
      ...difference,
      frames: own.length,
      examined: late.length,
      stride,
      late: {
        ...amounts(
          usualAmounts(
            own.map((frame) => frame.activities),
            key,
          ),
        ),
        frameNs: medianBy(rows, (each) => data.frames.endNs[each]! - data.frames.startNs[each]!),
      },
      usual: amounts(usual(key)),
      row,
    };
  }
  return null;
}

function spread(rows: Int32Array, most: number): number[] {
  return spreadOver(rows.length, most).map((at) => rows[at]!);
}

export function lateFrames(data: TraceData, session: TraceSession): LateFrames | null {
  const { frames } = session.trace;
  const { startNs, descheduled } = data.frames;
  const count = startNs.length;
  if (frames.loop === 'none' || frames.enqueueNs !== null || count < FEWEST_FRAMES) return null;
  const lengthOf = (row: number): number => ownLengthNs(data.frames, row);
  const usualAround = neighbourMedians(count, NEIGHBOURS, lengthOf);
  const isOverDeadline = lateTest(data.frames, frames, session.settings.budgetNs);
  const limitOver = (usualNs: number): number =>
    isOverDeadline ? STANDS_OUT * usualNs : Math.max(LATE_RATIO * usualNs, usualNs + LEAST_EXCESS_NS);
  const excessNs = new Float64Array(count);
  let starved = 0;
  // The last frame may hold the start of the shut-down.
  for (let row = 0; row < count - 1; row++) {
    if (lengthOf(row) < limitOver(frames.medianNs) || isDisturbed(frames, row)) continue;
    const usualNs = Math.max(frames.medianNs, usualAround(row));
    const limitNs = limitOver(usualNs);
    if (lengthOf(row) < limitNs || isOverDeadline?.(row) === false) continue;
    const ownNs = lengthOf(row) - descheduled[row]!;
    if (ownNs < limitNs || ownNs - usualNs < descheduled[row]!) starved++;
    else excessNs[row] = ownNs - usualNs;
  }
  const lateRows = indexesWhere(count, (row) => excessNs[row]! > 0);
  if (lateRows.length + starved === 0) return null;
  const totalNs = excessNs.reduce((sum, ns) => sum + ns, 0);
  const found = { count: lateRows.length, excessNs: totalNs, descheduled: starved, cause: null };
  if (lateRows.length === 0) return found;

  const affordable = (wanted: number): number => Math.max(FEWEST_ALIKE, affordableFrames(data, wanted));
  const leastNs =
    excessNs
      .filter((ns) => ns > 0)
      .sort()
      .at(-affordable(MOST_LATE)) ?? 0;
  const late = spread(
    lateRows.filter((row) => excessNs[row]! >= leastNs),
    affordable(MOST_LATE),
  ).map((row) => ({ row, excessNs: excessNs[row]!, activities: activitiesOf(data, session, row) }));
  const ordinary = spread(
    indexesWhere(count - 1, (row) => excessNs[row] === 0 && !isDisturbed(frames, row)),
    affordable(MOST_ORDINARY),
  ).map((row) => activitiesOf(data, session, row));
  const usuals = new Map<string, Amounts>();
  const usual = (key: string): Amounts => {
    if (!usuals.has(key)) usuals.set(key, usualAmounts(ordinary, key));
    return usuals.get(key) ?? NOTHING;
  };
  return { ...found, cause: causeIn({ data, session, late, ordinary, usual, excessNs }) };
}
