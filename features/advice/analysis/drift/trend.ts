// Whether a loop's frames grow longer, in what, and what grows with them.
import * as z from 'zod';
import type { TraceSession } from '~/core/session/schema';
import type { TraceData } from '~/core/session/trace';
import { PARTS } from '~/core/session/trace/summary';
import { undisturbedRows } from '~/features/trace/analysis/loop/disturbed';
import { busyNsOf } from '~/features/trace/analysis/host/late';
import { readingsIn, type Clocks } from '../session/loop';
import { medianBy } from '../steps';
import { activitiesOf, affordableFrames, NOTHING, subjectOf, subjectSchema, type Activities } from './activities';
import { kendallTau, spreadOver } from './statistics';

const ends = z.tuple([z.number(), z.number()]);

const companionSchema = z.discriminatedUnion('what', [
  z.object({ what: z.enum(['count', 'size']), ends }),
  /** The values are text, so that an anonymous copy loses them. */
  z.object({ what: z.literal('argument'), index: z.number(), values: z.array(z.string()) }),
  z.object({ what: z.literal('clock'), label: z.string(), ends }),
  z.object({ what: z.literal('objects') }),
]);

export const trendSchema = z.object({
  /** These are the times of an undisturbed frame at the loop's start and at its end. */
  frameNs: ends,
  part: z.enum(PARTS),
  partNs: ends,
  /** It holds most of the growth. */
  subject: subjectSchema.extend({ ns: ends }).nullable(),
  companions: z.array(companionSchema),
});

export type Trend = z.infer<typeof trendSchema>;
export type Companion = z.infer<typeof companionSchema>;

/** The loop is cut into this many blocks. Noise only adds time, so each stands for its frames by one of its shortest. */
const BLOCKS = 12;
const [FEWEST_IN_BLOCK, MOST_IN_BLOCK, SHORT_QUANTILE] = [2, 500, 0.1];
/**
 * Independent blocks reach these values of Kendall's tau with chances of 4 in 10,000 and 1 in a million. A machine's load
 * wanders, which makes them likelier, so the lesser needs a large growth and something in the program that grows too.
 */
const [RISING, STRICTLY_RISING] = [0.69, 0.9];
const [LARGE_GROWTH, LEAST_GROWTH] = [1.5, 1.25];
/** Load alone seldom makes even the shortest frames this much longer, so such a growth may be more uneven. */
const VAST_GROWTH = 10;
/** A clock must fall by this much to count. */
const CLOCK_FALL = 0.9;
/** A larger 32-bit value is likelier a float's bits than a count, so it is not shown. */
const LARGEST_SHOWN = 2 ** 28;

function endsOf(values: readonly number[]): [number, number] {
  return [values[0]!, values.at(-1)!];
}

function growthOf(values: readonly number[]): number {
  return values.at(-1)! - values[0]!;
}

function thirdsOf(values: readonly number[]): number[] {
  return [0, 1, 2].map((third) => medianBy(values.slice((third * BLOCKS) / 3, ((third + 1) * BLOCKS) / 3), Number));
}

/** Gives the growth from the first third to the last, which one disturbed block does not change. */
function riseOf(values: readonly number[]): number {
  return growthOf(thirdsOf(values));
}

/** A step is what another program's start looks like, so the growth must go on in both halves, with no step of most of it. */
function isGradual(values: readonly number[]): boolean {
  const mostStep = growthOf(values) * (values.at(-1)! >= VAST_GROWTH * values[0]! ? 0.75 : 0.5);
  const isSmooth = values.slice(1).every((value, at) => value - values[at]! < mostStep);
  const thirds = thirdsOf(values);
  const [early, later] = [thirds[1]! - thirds[0]!, thirds[2]! - thirds[1]!];
  return isSmooth && Math.min(early, later) > growthOf(values) / BLOCKS;
}

function growingArguments(blocks: Activities[], key: string, isAnonymous: boolean): Companion[] {
  const byIndex = blocks.map((frame) => {
    const pairs = [...(frame.get(key)?.values ?? [])].map((each) => each.split('=').map(Number) as [number, number]);
    return new Map(pairs.sort((a, b) => a[1] - b[1]));
  });
  return [...byIndex[0]!.keys()].flatMap((index): Companion[] => {
    const values = byIndex.map((each) => each.get(index) ?? NaN);
    if (!(kendallTau(values) >= RISING)) return [];
    const isShown = !isAnonymous && values.at(-1)! < LARGEST_SHOWN;
    return [{ what: 'argument', index, values: isShown ? endsOf(values).map(String) : [] }];
  });
}

function fallingClocks({ frames }: TraceData, { board }: TraceSession, clocks: Clocks): Companion[] {
  const count = frames.startNs.length;
  const spans = [0, 0.75].map((from) => ({
    startNs: frames.startNs[Math.floor(from * count)]!,
    endNs: frames.endNs[Math.ceil((from + 0.25) * count) - 1]!,
  }));
  return board.domains.flatMap(({ id, label }): Companion[] => {
    const [first = 0, last = 0] = spans.map((span) =>
      medianBy(readingsIn(clocks, span, 'hz', id), ({ value }) => value),
    );
    return last > 0 && last < CLOCK_FALL * first ? [{ what: 'clock', label, ends: [first, last] }] : [];
  });
}

export function trendOf(data: TraceData, session: TraceSession, clocks: Clocks): Trend | null {
  const { frames } = data;
  const { trace } = session;
  const undisturbed = undisturbedRows(trace.frames, frames.startNs.length);
  const count = undisturbed.length;
  if (trace.frames.loop === 'none' || count < BLOCKS * FEWEST_IN_BLOCK - 1) return null;
  const rows = Array.from({ length: BLOCKS }, (_, block) => {
    const [first, end] = [Math.floor((block * count) / BLOCKS), Math.floor(((block + 1) * count) / BLOCKS)];
    const own = spreadOver(end - first, MOST_IN_BLOCK).map((at) => undisturbed[first + at]!);
    return own.sort((a, b) => busyNsOf(frames, a) - busyNsOf(frames, b))[Math.floor(SHORT_QUANTILE * own.length)]!;
  });
  const times = rows.map((row) => busyNsOf(frames, row));
  const [tau, ratio] = [kendallTau(times), times.at(-1)! / times[0]!];
  if (!(ratio >= LEAST_GROWTH) || tau <= 0) return null;
  // The wait for a core is not taken off each frame, since on a CPU device it overlaps the kernel by chance.
  if (riseOf(rows.map((row) => frames.descheduled[row]!)) > riseOf(times) / 2) return null;

  const partTimes = (part: (typeof PARTS)[number]): number[] =>
    rows.map((row) => frames[part][row]! - (part === 'host' ? frames.pacing[row]! + frames.descheduled[row]! : 0));
  const part = [...PARTS].sort((a, b) => riseOf(partTimes(b)) - riseOf(partTimes(a)))[0]!;
  // The calls of a loop that never waits lie outside its frames.
  const canLook = trace.frames.enqueueNs === null && affordableFrames(data, BLOCKS) === BLOCKS;
  const blocks = canLook ? rows.map((row) => activitiesOf(data, session, row)) : [];
  const series = (key: string, amount: 'count' | 'size' | 'ns'): number[] =>
    blocks.map((frame) => {
      const amounts = frame.get(key) ?? NOTHING;
      // A paced loop sleeps less as it works more.
      return amounts[amount] - (amount === 'ns' && trace.frames.paced ? amounts.sleepNs : 0);
    });
  const [key, activity] =
    [...(blocks.at(-1) ?? [])].sort(([a], [b]) => riseOf(series(b, 'ns')) - riseOf(series(a, 'ns')))[0] ?? [];
  const chief = key && activity && riseOf(series(key, 'ns')) >= riseOf(times) / 3 ? { key, activity } : null;

  const grown = (['count', 'size'] as const).flatMap((what): Companion[] => {
    const values = chief && chief.activity.kind !== 'host' ? series(chief.key, what) : [];
    return kendallTau(values) >= RISING ? [{ what, ends: endsOf(values) }] : [];
  });
  const slowClocks = fallingClocks(data, session, clocks);
  const companions: Companion[] = [
    ...grown.slice(0, 1),
    ...(chief ? growingArguments(blocks, chief.key, Boolean(trace.anonymous)).slice(0, 2) : []),
    ...(trace.leaks.some(({ type }) => type === 'growing') ? [{ what: 'objects' } as const] : []),
    ...slowClocks.slice(0, 1),
  ];
  const isBacked = companions.length > 0 && tau >= RISING && ratio >= LARGE_GROWTH;
  // Growing work and a falling clock are causes in themselves, and may come in steps.
  const isCaused = grown.length + slowClocks.length > 0 && tau >= RISING;
  if (!isCaused && !(isGradual(times) && (isBacked || tau >= STRICTLY_RISING))) return null;
  return {
    frameNs: endsOf(times),
    part,
    partNs: endsOf(partTimes(part)),
    subject: chief && { ...subjectOf(chief.activity), ns: endsOf(series(chief.key, 'ns')) },
    companions,
  };
}
