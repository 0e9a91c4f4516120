import * as z from 'zod';
import { CL } from '~/core/opencl-constants';
import { counted } from '~/core/text';
import { formatBytes, formatNs } from '~/core/units/format';
import { estimate, gate } from '../gate';
import type { PatternRule } from '../rule';
import { mapped, pointValues, variantCost, variantSaving } from '../saving';
import { allocHostPtrCode } from '../snippets/uploads';
import { baseOf } from '../steps';
import type { ClObject, Step } from '../walk';
import { cycleOf, cycleRequests, cycleSaving, cycleSchema, proxyEvidence } from '../transfers/cycle';
import { importReader } from '../transfers/imported';
import { loopWith, MAX_CITED, PAGE_BYTES } from '../transfers/moves';
import { isProxied, pastPageBytes } from '../transfers/script';

const patternSchema = z.object({
  cycle: cycleSchema,
  /** The largest come first. */
  buffers: z.array(z.object({ call: z.number().int(), bytes: z.number() })),
  count: z.number().int(),
  isAligned: z.boolean(),
});

const FIX = 'Using CL_MEM_ALLOC_HOST_PTR';

export const avoidUseHostPtr: PatternRule<z.infer<typeof patternSchema>> = {
  name: 'avoid-use-host-ptr',
  pattern: patternSchema,
  restsOn: 'transfer',

  find(data, session) {
    const importOf = importReader(data, session);
    const wraps = (owner: ClObject): boolean =>
      owner.bytes > PAGE_BYTES && (owner.flags & CL.MEM_USE_HOST_PTR) !== 0 && !importOf(owner);
    const isOwn = (step: Step): boolean =>
      step.object?.kind === 'buffer' &&
      (isProxied(step) || step.role === 'create') &&
      wraps(baseOf(data, session, step.object));
    const loop = loopWith(data, session, isOwn);
    const cycle = loop && cycleOf(data, session, loop);
    if (!loop || !cycle) return null;
    const owners = [...new Set(loop.frame.steps.filter(isOwn).map(({ object }) => baseOf(data, session, object!)))];
    const largest = owners.sort((a, b) => b.bytes - a.bytes).slice(0, MAX_CITED);
    return {
      cycle,
      buffers: largest.map(({ createdBy, bytes }) => ({ call: createdBy, bytes })),
      count: owners.length,
      isAligned: owners.every((owner) => pastPageBytes(owner) === 0),
    };
  },

  // A driver may make its hidden copy in a launch as well as in a map.
  requests: ({ cycle, isAligned }) =>
    cycleRequests(cycle, isAligned ? ['allocated'] : ['aligned', 'allocated'], cycle.movingNs + cycle.kernelNs),

  judge({ cycle, buffers, count, isAligned }, [benchmark], session) {
    const [inPlace] = pointValues(variantCost(benchmark, 'allocated', 'inPlace'));
    const spentNs = cycle.movingNs + cycle.kernelNs;
    const ceilingNs = benchmark ? spentNs + Math.min(cycle.hostNs, cycle.movingNs) : spentNs;
    // Two buffers in which the device works alike still differ in speed, by where they lie, but that is no copy.
    if (inPlace) {
      return { reason: `${FIX} would save no copy: this device works in USE_HOST_PTR memory that starts at a page.` };
    }
    if (!isAligned) {
      const beyond = mapped(variantSaving(benchmark, 'aligned', 'allocated'), (ns) => ns / cycle.share);
      const gain = gate(`${FIX} in place of aligned memory`, beyond, session, ceilingNs);
      if ('reason' in gain) return gain;
    }
    const claim = { fix: FIX, ...cycleSaving(cycle, benchmark, 'allocated'), ceilingNs };
    const ways = { present: 'as it is', ...(!isAligned && { aligned: 'aligned' }), allocated: 'with ALLOC_HOST_PTR' };
    return estimate(session, claim, ({ ns }, amount) => ({
      verdict: `This driver copies for CL_MEM_USE_HOST_PTR, however it is aligned: make ${counted(count, 'buffer')} once with CL_MEM_ALLOC_HOST_PTR, if the program can work in mappings, to save ${amount}.`,
      fault: `This driver copies for the ${counted(count, 'buffer')} made over host memory`,
      evidence: [
        ...buffers.map(({ call, bytes }) => ({
          text: `A buffer of ${formatBytes(bytes)} is made over the program's own memory.`,
          ...(call >= 0 && { call }),
        })),
        `Handing buffers to the device and back takes ${formatNs(cycle.movingNs)} a frame.`,
        proxyEvidence(benchmark, cycle.share, ways),
      ],
      parts: ns > cycle.movingNs ? ['transfer', 'allocate', 'launch', 'compute', 'host'] : ['transfer', 'allocate'],
      ...allocHostPtrCode(buffers[0]?.bytes ?? 0),
    }));
  },
};
