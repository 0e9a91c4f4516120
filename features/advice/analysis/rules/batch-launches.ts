import { counted } from '~/core/text';
import { formatNs } from '~/core/units/format';
import { estimate } from '../gate';
import type { TraceSession } from '~/core/session/schema';
import type { PatternRule } from '../rule';
import { pointValues, roundFigure, variantCost, widened, type Round } from '../saving';
import { batchCode } from '../snippets/launches';
import { findNeedlessWaits, needlessWaitsSchema, type NeedlessWaits } from '../launches/needless-waits';
import { isOnCpu, medianBy } from '../steps';
import { loopKernels } from '../traced-names';

/** A wait's cost is a difference of two long times, so it is uncertain by this share of a round trip. */
const BLUR = 0.03;
/** A traced wait that is longer still than the proxy's is held up by something else, which the fix leaves. */
const MOST_DEARER = 4;
/** Beside other threads, launch groups that are so many times as long as the proxy's were held up by those threads' kernels. */
const MOST_HELD_UP = 3;

/** Gives what the proxy saves for each wait, at the traced length of a launch group. */
function perWaitNs({ replay, shrink }: NeedlessWaits, savedNs: number): number {
  const ns = savedNs / (replay.legs - 1);
  // A wait's own cost does not grow with the kernel. The host's work that can run beside it does.
  return ns + (1 / shrink - 1) * Math.max(0, Math.min(ns, replay.hostNs, replay.tripNs));
}

/**
 * Gives what the waits cost a frame. The stand-in is never quite as long as the program's kernels, and the proxy's wait
 * never costs just what the traced one did. So the kernels' time that hides behind the host's work and the cost of the
 * wait are scaled separately.
 */
function waitsCostNs(found: NeedlessWaits, round: Round): number {
  const { waits, replay, shrink, rivals } = found;
  const { hostNs, legs } = replay;
  const waitingNs = round('waiting');
  const savedNs = (waitingNs - round('batched')) / (legs - 1);
  const tracedRoundTripNs = medianBy(found.legsNs, Number) / waits - hostNs / shrink;
  const tripNs = Math.max(waitingNs / legs - hostNs, Math.abs(savedNs));
  const pace = (tracedRoundTripNs * shrink) / tripNs;
  const deviceNs = round('waiting', 'device');
  // A wait behind another thread's kernels would pass for the cost of waiting.
  const canSplit = rivals === 0 && deviceNs > 0;
  if (replay.deviceNs === null || !canSplit) return waits * pace * perWaitNs(found, savedNs * (legs - 1));

  const hiddenNs = Math.max(0, Math.min(savedNs, hostNs, deviceNs));
  const tracedHiddenNs =
    hiddenNs && (hiddenNs * Math.min(hostNs, replay.deviceNs)) / Math.min(hostNs, deviceNs) / shrink;
  const blurNs = BLUR * tracedRoundTripNs;
  const tracedWaitNs = Math.max(0, tracedRoundTripNs - replay.deviceNs / shrink);
  const proxyWaitNs = Math.max(0, tripNs - deviceNs, savedNs - hiddenNs);
  const dearer = Math.min((tracedWaitNs + blurNs) / (proxyWaitNs + blurNs), MOST_DEARER);
  return waits * (tracedHiddenNs + (savedNs - hiddenNs) * dearer);
}

/** Says why the figure is only an upper bound, if it is. `proxyNs` is the proxy's time with the waits. */
function doubtOf(
  { rivals: otherThreads, replay }: NeedlessWaits,
  proxyNs: number,
  session: TraceSession,
): string | undefined {
  if (otherThreads === 0) return undefined;
  // One thread's wait leaves its core to the others, but a proxy that runs alone leaves it idle.
  if (isOnCpu(session) && !replay.twins) {
    return `${counted(otherThreads + 1, 'thread')} launch on this CPU device. One may work while another waits, and then there is nothing to save.`;
  }
  return replay.legs * (replay.tripNs + replay.hostNs) > MOST_HELD_UP * proxyNs
    ? 'The waits took far longer than the proxy’s. Most of that may be other threads’ kernels, which must still run.'
    : undefined;
}

export const batchLaunches: PatternRule<NeedlessWaits> = {
  name: 'batch-launches',
  pattern: needlessWaitsSchema,
  find: findNeedlessWaits,

  requests: ({ replay, waitNs }) => [
    { proxy: 'legs', params: replay, variants: ['waiting', 'batched'], bytes: 0, upperBoundNs: waitNs },
  ],

  judge(found, [benchmark], session) {
    const { waits, waitNs, replay, call, span } = found;
    const legsNs = medianBy(found.legsNs, Number);
    const variants = ['waiting', 'batched'];
    const byTrace = roundFigure(benchmark, (round) => waitsCostNs(found, round));
    const byProxy = roundFigure(
      benchmark,
      (round) => waits * perWaitNs(found, round('waiting') - round('batched')),
      variants,
    );
    const saving = widened(byTrace, ...pointValues(byProxy));

    const identicalThreads = replay.twins ?? 0;
    const [waiting = 0, batched = 0] = pointValues(...variants.map((variant) => variantCost(benchmark, variant)));
    const doubt = doubtOf(found, waiting || Infinity, session);
    // The kernels must still run.
    const ceilingNs = legsNs - (doubt ? (waits * (replay.deviceNs ?? 0)) / found.shrink : 0);
    const claim = { fix: 'Waiting less often', saving, doubt, ceilingNs };
    return estimate(session, claim, ({ ns }, amount) => {
      const what = found.acrossFrames
        ? 'The host waits after every launch and reads nothing back'
        : `Every frame has ${counted(Math.round(waits), 'wait')} between launches with no result read`;
      const launches = counted(Math.round(replay.legs * replay.launches), 'like launch', 'like launches');
      const traced = {
        count: found.acrossFrames ? session.trace.frames.count : Math.round(waits) + 1,
        kernels: loopKernels(session.trace),
      };
      return {
        verdict: `${what}: waiting once, at the end, would save ${amount}.`,
        ...{ fault: what, traced },
        evidence: [
          {
            text: `${replay.onEvents ? 'clWaitForEvents' : 'clFinish'} takes ${formatNs(waitNs)} a frame there.`,
            call,
          },
          { text: 'The queue is in order, so each kernel sees what the last one wrote without a wait.', span },
          `On this device ${launches} took ${formatNs(waiting)} with the waits, and ${formatNs(batched)} without.`,
          identicalThreads > 0 &&
            `${identicalThreads + 1} threads launch these kernels. The figure is for the change in all of them, as in the proxy.`,
        ],
        // Kernels that then run beside the host's work are no longer waited for.
        parts: ns > session.trace.frames.partsNs.launch ? ['launch', 'compute'] : ['launch'],
        ...batchCode(replay.onEvents, traced.count, traced.kernels),
      };
    });
  },
};
