import * as z from 'zod';
import { counted } from '../../../text';
import { formatBytes, formatNs } from '../../../units/format';
import { estimate } from '../../gate';
import type { PatternRule } from '../../rule';
import type { Step } from '../../walk';
import { baseOf } from '../steps';
import { cycleOf, cycleOrders, cycleSaving, cycleSchema, replayEvidence } from './cycle';
import { loopWith, PAGE_BYTES } from './moves';
import { isPlayed, pastPageBytes } from './script';

const patternSchema = z.object({
  cycle: cycleSchema,
  buffers: z.array(z.object({ call: z.number().int(), bytes: z.number(), pastPageBytes: z.number() })),
  count: z.number().int(),
});

const MAX_CITED = 4;

const BEFORE = `void *pixels = malloc(size);
buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size, pixels, &status);`;

const AFTER = `size = (size + 4095) / 4096 * 4096;
void *pixels = aligned_alloc(4096, size);
buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size, pixels, &status);`;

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
    return { cycle, buffers, count: owners.size };
  },

  // A driver may make its hidden copy in a launch as well as in a map.
  orders: ({ cycle }) => cycleOrders(cycle, ['aligned'], cycle.movingNs + cycle.kernelNs),

  judge({ cycle, buffers, count }, [contest], session) {
    const spentNs = cycle.movingNs + cycle.kernelNs;
    const claim = {
      fix: 'Aligning the host memory',
      ...cycleSaving(cycle, contest, 'aligned', { slowsKernels: true }),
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
      ],
      parts: ns > cycle.movingNs ? ['transfer', 'allocate', 'launch', 'compute', 'host'] : ['transfer', 'allocate'],
      before: BEFORE,
      after: AFTER,
    }));
  },
};
