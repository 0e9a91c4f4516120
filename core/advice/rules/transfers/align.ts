import * as z from 'zod';
import { counted } from '../../../text';
import { formatBytes, formatNs } from '../../../units/format';
import type { Saving } from '../../finding';
import { estimate } from '../../gate';
import type { Contest } from '../../record';
import type { PatternRule } from '../../rule';
import { summed, widened } from '../../saving';
import type { Step } from '../../walk';
import { roundFigure } from '../figures';
import { baseOf, standInWidth } from '../steps';
import { cycleOf, cycleOrders, cycleSaving, cycleSchema, replayEvidence, type Cycle } from './cycle';
import { delayOrders, delaySaving } from './delay';
import { loopWith, PAGE_BYTES } from './moves';
import { isPlayed, pastPageBytes } from './script';

const patternSchema = z.object({
  cycle: cycleSchema,
  buffers: z.array(z.object({ call: z.number().int(), bytes: z.number(), pastPageBytes: z.number() })),
  count: z.number().int(),
  /** Of a stand-in kernel, on a device that shares the host's cores. */
  items: z.number().int().positive().optional(),
});

const MAX_CITED = 4;

const BEFORE = `void *pixels = malloc(size);
buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size, pixels, &status);`;

const AFTER = `size = (size + 4095) / 4096 * 4096;
void *pixels = aligned_alloc(4096, size);
buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size, pixels, &status);`;

/** Of the replay's transfers. Where aligning saves less, the driver made no hidden copy. */
const LEAST_COPY_SHARE = 0.5;

/** The kernels' delay, where there is a hidden copy to cause one. Else the long kernel's noise might pass for it. */
function soundDelay(cycle: Cycle, [moves, kernels]: readonly (Contest | null)[]): Saving | null {
  const gone = roundFigure(moves, (round) => {
    const driverNs = (variant: string): number => round(variant, 'total') - round(variant, 'host');
    return (driverNs('present') - driverNs('aligned')) / round('present', 'moving');
  });
  const delay = delaySaving(cycle, kernels);
  return 'missing' in gone || 'missing' in delay || gone.lowNs < LEAST_COPY_SHARE || delay.lowNs <= 0 ? null : delay;
}

export const alignHostPointer: PatternRule<z.infer<typeof patternSchema>> = {
  name: 'align-host-pointer',
  pattern: patternSchema,

  find(data, session) {
    const isMisaligned = (step: Step): boolean => {
      if (step.object?.kind !== 'buffer' || !(isPlayed(step) || step.role === 'create')) return false;
      const owner = baseOf(data, session, step.object);
      return owner.bytes > PAGE_BYTES && pastPageBytes(owner) > 0;
    };
    const loop = loopWith(data, session, isMisaligned);
    const cycle = loop && cycleOf(data, session, loop);
    if (!loop || !cycle) return null;
    const owners = new Set(loop.frame.steps.filter(isMisaligned).map(({ object }) => baseOf(data, session, object!)));
    const buffers = [...owners]
      .slice(0, MAX_CITED)
      .map((owner) => ({ call: owner.createdBy, bytes: owner.bytes, pastPageBytes: pastPageBytes(owner) }));
    const onCpu = session.trace.devices[0]?.type === 'cpu';
    return { cycle, buffers, count: owners.size, ...(onCpu && { items: standInWidth(loop.frame, cycle.share) }) };
  },

  // A driver may make its hidden copy in a launch as well as in a map.
  orders: ({ cycle, items }) => [
    ...cycleOrders(cycle, ['aligned'], cycle.movingNs + cycle.kernelNs),
    ...(items ? delayOrders(cycle, items) : []),
  ],

  judge({ cycle, buffers, count }, contests, session) {
    const [contest] = contests;
    const { saving, doubt } = cycleSaving(cycle, contest, 'aligned');
    const delay = soundDelay(cycle, contests);
    const spentNs = cycle.movingNs + cycle.kernelNs;
    const claim = {
      fix: 'Aligning the host memory',
      // A kernel that is held back by memory may gain nothing from another core.
      saving: delay && 'ns' in saving ? widened(summed([saving, delay]), saving.lowNs) : saving,
      doubt,
      ceilingNs: contest ? spentNs + Math.min(cycle.hostNs, cycle.movingNs) : spentNs,
    };
    return estimate(session, claim, ({ ns }, amount) => ({
      verdict: `Start the host memory of ${counted(count, 'USE_HOST_PTR buffer')} at a page boundary, to save ${amount}.`,
      evidence: [
        ...buffers.map(({ call, bytes, pastPageBytes: past }) => ({
          text: `A buffer of ${formatBytes(bytes)} uses host memory that starts ${counted(past, 'byte')} past a page boundary.`,
          ...(call >= 0 && { call }),
        })),
        { text: `Handing buffers to the device and back takes ${formatNs(cycle.movingNs)} a frame.` },
        replayEvidence(contest, cycle.share, { present: 'as it is', aligned: 'aligned' }),
        ...(delay
          ? [
              {
                text: `The driver’s hidden copy also slows the kernels behind it, by about ${formatNs(delay.ns)} a frame.`,
              },
            ]
          : []),
      ],
      parts:
        delay || ns > cycle.movingNs ? ['transfer', 'allocate', 'launch', 'compute', 'host'] : ['transfer', 'allocate'],
      before: BEFORE,
      after: AFTER,
    }));
  },
};
