import * as z from 'zod';
import { CL } from '~/core/opencl-constants';
import { LEAST_SHARE } from '~/core/stats/verdict';
import { formatBytes, formatNs } from '~/core/units/format';
import { bound, estimate, gate, gateReading, ofFrame } from '../gate';
import type { PatternRule } from '../rule';
import { mapInsteadOfCopyCode } from '../snippets/transfers';
import type { Frame } from '../walk';
import { cycleOf, cycleRequests, cycleSaving, cycleSchema, proxyEvidence } from '../transfers/cycle';
import { bytesIn, cite, citedEvidence, citedSchema, costNs, isSerial, ordinaryFrame } from '../transfers/moves';
import { loopWithChanging } from '../transfers/unchanged';
import { isProxiedCopy, movesOf, type Script } from '../transfers/script';
import { copiedSizes, loopKernels } from '../traced-names';

const patternSchema = z.object({
  cycle: cycleSchema,
  copies: z.array(citedSchema),
  bytes: z.number(),
  copyNs: z.number(),
  /** The host goes on while the device works, which a map's wait may put an end to. */
  overlaps: z.boolean(),
});

const FIX = 'Mapping';
/** Host work beside a copy counts from this share of the frame. Less is only the time between enqueues. */
const MOST_BESIDE = 0.1;

/**
 * Whether the host works while a copy is under way. The two then hide and slow each other, so the trace's parts no
 * longer say what the copies cost, and an estimate has nothing to be scaled by.
 */
function worksBesideCopies({ steps, startNs, busyNs }: Frame): boolean {
  let [besideNs, busyUntilNs, isCopying] = [0, startNs, false];
  for (const step of steps) {
    if (isCopying) besideNs += Math.max(0, step.startNs - busyUntilNs);
    busyUntilNs = Math.max(busyUntilNs, step.startNs + step.durationNs);
    isCopying = !step.blocking && step.role !== 'poll' && (isCopying || isProxiedCopy(step));
  }
  return besideNs > MOST_BESIDE * busyNs;
}

function lacksFlag(script: Script): boolean {
  return movesOf(script).some(
    ({ by, buffer }) =>
      by === 'copy' && !((script.buffers[buffer]?.flags ?? 0) & (CL.MEM_ALLOC_HOST_PTR | CL.MEM_USE_HOST_PTR)),
  );
}

export const mapInsteadOfCopy: PatternRule<z.infer<typeof patternSchema>> = {
  name: 'map-instead-of-copy',
  pattern: patternSchema,
  restsOn: 'transfer',

  find(data, session) {
    const loop = loopWithChanging(data, session, isProxiedCopy);
    const cycle = loop && cycleOf(data, session, loop);
    if (!loop || !cycle) return null;
    return {
      cycle,
      copies: cite(ordinaryFrame(loop, isProxiedCopy), isProxiedCopy),
      bytes: bytesIn(loop.frame, isProxiedCopy),
      copyNs: costNs(loop, isProxiedCopy),
      overlaps: !isSerial(loop.frame) || worksBesideCopies(loop.frame),
    };
  },

  requests: ({ cycle, copyNs }) => cycleRequests(cycle, ['map', 'map-memcpy'], copyNs),

  judge({ cycle, copies, bytes, copyNs, overlaps }, [benchmark], session) {
    // Copies that matter also push the frame out of the caches, which the host's work then pays for.
    const ceilingNs = copyNs < LEAST_SHARE * cycle.frameNs ? copyNs : copyNs + Math.min(cycle.hostNs, copyNs);
    const { saving, doubt } = cycleSaving(cycle, benchmark, 'map');
    const ways = { present: 'with copies', map: 'in mappings', 'map-memcpy': 'copying through mappings' };
    const traced = { ...copiedSizes(copies), kernels: loopKernels(session.trace) };
    const shared = {
      fault: `Every frame copies ${formatBytes(bytes)} between the host and the device`,
      traced,
      evidence: [...copies.map(citedEvidence), proxyEvidence(benchmark, cycle.share, ways)],
      ...(traced.sentBytes + traced.fetchedBytes > 0 &&
        mapInsteadOfCopyCode(traced, lacksFlag(cycle.script), session.trace.devices[0]?.api ?? 120)),
    };
    const instead = `Work in mapped buffers instead of copying ${formatBytes(bytes)} a frame`;

    if (overlaps) {
      const gain = gateReading(session, { fix: FIX, saving, doubt, ceilingNs });
      if ('reason' in gain) return gain;
      return bound(session, { fix: FIX, ceilingNs }, (ns) => ({
        verdict: `${instead}, to save at most ${ofFrame(ns, session)}: the host already works while the device does, and waiting for a map may undo that.`,
        parts: ['transfer', 'host'],
        ...shared,
      }));
    }
    return estimate(session, { fix: FIX, saving, doubt, ceilingNs }, ({ ns }, amount) => {
      const through = cycleSaving(cycle, benchmark, 'map-memcpy');
      const copying = gate(FIX, through.saving, session, Math.min(ns, copyNs));
      const isKnown = !doubt && ('reason' in copying ? !copying.unjudged : !through.doubt);
      const second = 'reason' in copying ? null : copying;
      const otherwise = isKnown ? `or ${second ? formatNs(second.ns) : 'nothing'}` : 'and perhaps nothing';
      return {
        verdict: `${instead}, to save ${amount}, ${otherwise} if the program must still copy.`,
        ...(isKnown && { alternative: { condition: 'if the program must still copy', saving: second } }),
        parts: ns > copyNs ? ['transfer', 'host'] : ['transfer'],
        ...shared,
      };
    });
  },
};
