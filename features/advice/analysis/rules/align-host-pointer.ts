import * as z from 'zod';
import { counted } from '~/core/text';
import { formatBytes, formatNs } from '~/core/units/format';
import { estimate } from '../gate';
import type { PatternRule } from '../rule';
import { alignCode } from '../snippets/transfers';
import type { Step, ClObject } from '../walk';
import { baseOf } from '../steps';
import { cycleOf, cycleRequests, cycleSaving, cycleSchema, proxyEvidence } from '../transfers/cycle';
import { loopWith, MAX_CITED, PAGE_BYTES } from '../transfers/moves';
import { isProxied, pastPageBytes } from '../transfers/script';

const patternSchema = z.object({
  cycle: cycleSchema,
  buffers: z.array(z.object({ call: z.number().int(), bytes: z.number(), pastPageBytes: z.number() })),
  count: z.number().int(),
});

export const alignHostPointer: PatternRule<z.infer<typeof patternSchema>> = {
  name: 'align-host-pointer',
  pattern: patternSchema,
  restsOn: 'transfer',

  find(data, session) {
    const isOff = (memory: ClObject): boolean => {
      const owner = baseOf(data, session, memory);
      return owner.bytes > PAGE_BYTES && pastPageBytes(owner) > 0;
    };
    const isMisaligned = (step: Step): boolean =>
      step.object?.kind === 'buffer' && (isProxied(step) || step.role === 'create') && isOff(step.object);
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
  requests: ({ cycle }) => cycleRequests(cycle, ['aligned'], cycle.movingNs + cycle.kernelNs),

  judge({ cycle, buffers, count }, [benchmark], session) {
    const spentNs = cycle.movingNs + cycle.kernelNs;
    const claim = {
      fix: 'Aligning the host memory',
      ...cycleSaving(cycle, benchmark, 'aligned'),
      ceilingNs: benchmark ? spentNs + Math.min(cycle.hostNs, cycle.movingNs) : spentNs,
    };
    return estimate(session, claim, ({ ns }, amount) => ({
      verdict: `Start the host memory of ${counted(count, 'USE_HOST_PTR buffer')} at a page boundary, to save ${amount}.`,
      fault: `The host memory of ${counted(count, 'USE_HOST_PTR buffer')} starts off a page boundary, which slows this driver`,
      evidence: [
        ...buffers.map(({ call, bytes, pastPageBytes: past }) => ({
          text: `A buffer of ${formatBytes(bytes)} uses host memory that starts ${counted(past, 'byte')} past a page boundary.`,
          ...(call >= 0 && { call }),
        })),
        `Handing buffers to the device and back takes ${formatNs(cycle.movingNs)} a frame.`,
        proxyEvidence(benchmark, cycle.share, { present: 'as it is', aligned: 'aligned' }),
      ],
      parts: ns > cycle.movingNs ? ['transfer', 'allocate', 'launch', 'compute', 'host'] : ['transfer', 'allocate'],
      ...(buffers[0] && alignCode(buffers[0].bytes)),
    }));
  },
};
