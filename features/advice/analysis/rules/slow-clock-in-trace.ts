// Clocks that hold a traced program's loop back, told from the board's readings beside its frames.
import { median } from 'simple-statistics';
import * as z from 'zod';
import { undisturbedFrames } from '~/features/trace/analysis/loop/disturbed';
import { SLOWDOWN } from '~/features/dvfs/analysis';
import type { Domain } from '~/core/board';
import type { FrameTable } from '~/core/session/trace/summary';
import { formatHz, formatNs } from '~/core/units/format';
import type { TraceSession } from '~/core/session/schema';
import type { PatternRule } from '../rule';
import { frameNsIn, loopSpan, readingsIn, spanSchema, type Clocks } from '../session/loop';
import { RAMPS, SLOW_CLOCK, STUCK, unpriced } from './slow-clock';

const clock = { label: z.string(), lowHz: z.number(), highHz: z.number(), span: spanSchema };

const patternSchema = z.object({
  stuck: z.array(z.object(clock)),
  /** The median frame before the clock had risen, and after. */
  ramps: z.array(z.object({ ...clock, earlyNs: z.number(), settledNs: z.number() })),
});

type Pattern = z.infer<typeof patternSchema>;

const MIN_READINGS = 3;
const BUSY = 0.5;
/** A GPU that works for this share of a frame lengthens it, however idle its governor finds it. */
const DEVICE_BUSY = 0.25;

function isLoaded({ kind }: Domain, loads: Clocks, { device, trace }: TraceSession): boolean {
  if (kind === 'other') return false;
  if (loads.length > 0 && loads.filter(({ value }) => value >= BUSY).length * 2 >= loads.length) return true;
  const isUsed = kind === 'memory' || (kind === 'gpu' && device?.type === 'gpu');
  const busyNs = trace.busy?.perFrameNs ?? trace.frames.partsNs.compute;
  return isUsed && busyNs >= DEVICE_BUSY * trace.frames.busyNs;
}

function stuckOf({ label, stepsHz }: Domain, readings: Clocks, frames: FrameTable): Pattern['stuck'] {
  const [lowHz, nextHz] = stepsHz ?? [];
  if (lowHz === undefined || nextHz === undefined) return [];
  // Drivers round, so a reading belongs to the nearer step.
  const isStuck = readings.every(({ value }) => value < (lowHz + nextHz) / 2);
  return isStuck ? [{ label, lowHz, highHz: stepsHz?.at(-1) ?? nextHz, span: loopSpan(frames) }] : [];
}

/** A rise counts only if the frames got shorter with it. */
function rampOf({ label }: Domain, readings: Clocks, frames: FrameTable): Pattern['ramps'] {
  const loop = loopSpan(frames);
  const highHz = median(readings.slice(Math.floor((2 * readings.length) / 3)).map(({ value }) => value));
  const risen = readings.findIndex(({ value }) => value * SLOWDOWN > highHz);
  if (risen < 1) return [];
  const span = { startNs: loop.startNs, endNs: readings[risen]!.timeNs };
  const earlyNs = frameNsIn(frames, { ...span, endNs: readings[risen - 1]!.timeNs });
  const settledNs = frameNsIn(frames, { startNs: span.endNs, endNs: loop.endNs });
  if (earlyNs === null || settledNs === null || earlyNs < SLOWDOWN * settledNs) return [];
  return [{ label, lowHz: readings[0]!.value, highHz, span, earlyNs, settledNs }];
}

export const slowClockInTrace: PatternRule<Pattern> = {
  name: SLOW_CLOCK,
  pattern: patternSchema,
  find(data, session, clocks) {
    const frames = undisturbedFrames(session.trace.frames, data.frames);
    const loop = loopSpan(frames);
    const found: Pattern = { stuck: [], ramps: [] };
    for (const domain of session.board.domains) {
      // An idle GPU may read 0, which says nothing.
      const readings = readingsIn(clocks, loop, 'hz', domain.id).filter(({ value }) => value > 0);
      if (readings.length < MIN_READINGS) continue;
      if (!isLoaded(domain, readingsIn(clocks, loop, 'load', domain.id), session)) continue;
      found.stuck.push(...stuckOf(domain, readings, frames));
      found.ramps.push(...rampOf(domain, readings, frames));
    }
    return found.stuck.length + found.ramps.length > 0 ? found : null;
  },
  judge: ({ stuck, ramps }, _, session) => ({
    ...unpriced(stuck.length > 0 ? STUCK : RAMPS, session),
    evidence: [
      ...stuck.map(({ label, lowHz, highHz, span }) => ({
        text: `${label} stayed at ${formatHz(lowHz)} of ${formatHz(highHz)} throughout the frames.`,
        span,
      })),
      ...ramps.map(({ label, lowHz, highHz, span, earlyNs, settledNs }) => ({
        text:
          `${label} needed up to ${formatNs(span.endNs - span.startNs)} to rise from ${formatHz(lowHz)} towards ` +
          `${formatHz(highHz)}. A frame took ${formatNs(earlyNs)} before that, and ${formatNs(settledNs)} after.`,
        span,
      })),
    ],
  }),
};
