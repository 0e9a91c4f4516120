import { settingName } from '~/core/diagnostics/controls';
import { sum } from 'simple-statistics';
import * as z from 'zod';
import { busyHost } from '~/features/trace/analysis/host/busy';
import type { TraceData } from '~/core/session/trace';
import { LEAST_SHARE } from '~/core/stats/verdict';
import { formatNs } from '~/core/units/format';
import { estimate } from '../gate';
import { checkedAgainstTrace, type CheckedSaving } from '../likeness';
import { programFrameNs, tracerNs } from '../program-frame';
import type { Benchmark } from '~/core/session/advice';
import type { TraceSession } from '~/core/session/schema';
import type { PatternRule } from '../rule';
import { mapped, pointValues, roundFigure, variantCost, variantSaving, widened } from '../saving';
import type { Snippet } from '../snippets/snippet';
import { overlapCode } from '../snippets/transfers';
import { framesAt, type Frame, type Step } from '../walk';
import { isOnCpu, isOnOtherDevice, runOf, standInWidth } from '../steps';
import { proxyEvidence } from '../transfers/cycle';
import {
  cite,
  citedEvidence,
  citedSchema,
  costNs,
  isCommand,
  isHostCopy,
  isLarge,
  isSerial,
  loopWith,
  ordinaryFrame,
  partNs,
  shareHostMemory,
} from '../transfers/moves';
import { heldBytes, isProxiedCopy, paceSchema, scriptOf, scriptSchema } from '../transfers/script';
import { copiedSizes } from '../traced-names';

const DEPENDENCES = {
  'same-array': 'The program sends data from an array that it reads results into',
  'mid-frame': 'The program reads a result before it launches its next kernel',
  steered: 'The program reads a small result, and its next frame has new parameters',
};

const patternSchema = z.union([
  z.object({ dependence: z.enum(['same-array', 'mid-frame', 'steered']) }),
  z.object({ paced: z.literal(true) }),
  z.object({
    script: scriptSchema,
    share: z.number().positive(),
    /** The pace is as traced, at full size. */
    pace: paceSchema,
    copyNs: z.number(),
    copies: z.array(citedSchema),
    span: z.object({ startNs: z.number(), endNs: z.number() }),
  }),
]);

/** A longer frame is measured at a smaller size in every part, so that there is time for enough rounds. */
const LONGEST_FRAME_NS = 25e6;
/** A program overlaps already if its kernels run behind the host's work for over this share of the frame. */
const MOST_HIDDEN = 0.1;

const SHARED_CORES =
  'On a CPU device the host, the copies and the kernels share the same cores, so overlapping them may gain nothing.';

const NO_NEXT_FRAME =
  'The loop is paced, and each frame is done before the next is due, so there is nothing to overlap.';

/** Sleep is no work that a copy could hide behind. Pacing is already out of the busy time. */
function asleepNs({ trace }: TraceSession): number {
  return busyHost(trace.frames)?.sleeping ?? 0;
}

/** Whether one thread does one thing at a time. Another thread's commands already fill the gaps. */
function takesTurns(frame: Frame): boolean {
  const { steps, partsNs, busyNs } = frame;
  const threads = new Set(steps.filter(isCommand).map(({ thread }) => thread));
  const launches = steps.filter(({ role }) => role === 'kernel');
  const hiddenNs = sum(launches.map(runOf)) - partsNs.compute - partsNs.launch;
  return launches.length > 0 && threads.size === 1 && hiddenNs <= MOST_HIDDEN * busyNs && isSerial(frame);
}

/** A sign that the host needs a result before it can go on, which a frame of latency would change. */
function dependenceOf(frame: Frame, next: Frame | undefined): keyof typeof DEPENDENCES | null {
  const commands = frame.steps.filter(isCommand);
  const reads = commands.filter(({ role }) => role === 'read');
  const writes = [...commands, ...(next?.steps ?? [])].filter(({ role }) => role === 'write');
  if (reads.some((read) => writes.some((write) => shareHostMemory(read, write)))) return 'same-array';

  // An upload in between proves nothing: the host may have made it from the result.
  const [first] = reads;
  if (first && commands.some(({ role, call }) => role === 'kernel' && call > first.call)) return 'mid-frame';

  const scalars = ({ steps }: Frame): string =>
    steps.flatMap(({ launch }) => launch?.args.filter(({ memory }) => !memory).map(({ value }) => value) ?? []).join();
  const hasNewParameters = !writes.every(isLarge) || (next !== undefined && scalars(next) !== scalars(frame));
  return !reads.every(isLarge) && hasNewParameters ? 'steered' : null;
}

function find(data: TraceData, session: TraceSession): z.infer<typeof patternSchema> | null {
  const loop = loopWith(data, session, isProxiedCopy);
  if (!loop) return null;
  const { frame } = loop;
  const frameNs = session.trace.frames.busyNs - asleepNs(session);
  const copyNs = costNs(loop, isProxiedCopy);
  const isUnproxied = (step: Step): boolean =>
    step.role === 'map' || step.role === 'create' || (isHostCopy(step) && isLarge(step) && !isProxiedCopy(step));
  if (copyNs < LEAST_SHARE * frameNs || frame.steps.some(isUnproxied)) return null;
  const [whole, next] = framesAt(data, session, [frame.row, frame.row + 1]);
  if (!whole || !takesTurns(whole) || whole.steps.some((step) => isOnOtherDevice(data, session, step))) return null;
  const dependence = dependenceOf(frame, next);
  if (dependence) return { dependence };
  if (session.trace.frames.paced) return { paced: true };

  // Enqueuing is the host's work. The rest of a launch, and copies within the device, can go on without it.
  const enqueues = frame.steps.filter(({ role }) => role === 'kernel' || role === 'argument');
  const enqueueNs = Math.round(Math.min(sum(enqueues.map(({ durationNs }) => durationNs)), partNs(loop, 'launch')));
  const { script, share } = scriptOf(data, session, frame, Math.min(1, LONGEST_FRAME_NS / frameNs));
  const shown = ordinaryFrame(loop, isProxiedCopy);
  return {
    script,
    share,
    pace: {
      hostNs: Math.max(0, partNs(loop, 'host') - asleepNs(session) - tracerNs(session.trace)) + enqueueNs,
      kernelNs: Math.max(0, partNs(loop, 'launch', 'compute', 'transfer') - copyNs - enqueueNs),
      items: standInWidth(frame.steps, share),
    },
    copyNs,
    copies: cite(shown, isProxiedCopy),
    span: { startNs: shown.startNs, endNs: shown.endNs },
  };
}

/**
 * Once another core does the copying, the host must take its arrays back from that core's cache. What that costs depends on
 * how the program writes them, from nothing to about twice what the proxy's host loses.
 */
function withHostsLoss(
  benchmark: Benchmark | undefined,
  frameNs: number,
  reading: CheckedSaving,
): CheckedSaving & { mostNs?: number } {
  const { saving } = reading;
  const loss = roundFigure(
    benchmark,
    (round) => (frameNs * (round('overlapped', 'host') - round('present', 'host'))) / round('present'),
  );
  if ('missing' in saving || 'missing' in loss || loss.ns <= 0) return reading;
  if (saving.ns - loss.ns >= LEAST_SHARE * frameNs) {
    return { ...reading, saving: widened(saving, saving.ns - loss.ns, saving.ns + loss.ns) };
  }
  const doubt = `Overlapped, the proxy’s host took ${formatNs(loss.ns)} longer over its arrays. A program that writes them in a plain loop may lose more there than it gains.`;
  const mostNs = saving.highNs + loss.ns;
  return reading.doubt ? reading : { saving: widened(saving, mostNs), doubt, mostNs };
}

/** The sample is true only of a frame with one write, one launch and one read. */
function codeFor(copies: readonly z.infer<typeof citedSchema>[], { trace }: TraceSession): Snippet | undefined {
  const [row, ...others] = trace.kernels.filter(({ launchesPerFrame }) => Math.round(launchesPerFrame) > 0);
  const sizes = copiedSizes(copies);
  const isOneOfEach = copies.length === 2 && sizes.sentBytes > 0 && sizes.fetchedBytes > 0 && others.length === 0;
  if (!row?.global.length || !isOneOfEach || Math.round(row.launchesPerFrame) > 1) return undefined;
  return overlapCode({ ...sizes, kernels: [row.name] }, row.global, row.local);
}

export const overlapTransfers: PatternRule<z.infer<typeof patternSchema>> = {
  name: 'overlap-transfers',
  pattern: patternSchema,
  restsOn: 'transfer',
  find,

  requests(pattern) {
    if (!('script' in pattern)) return [];
    const { script, share, pace, copyNs } = pattern;
    const proxied = { ...pace, hostNs: Math.round(pace.hostNs * share), kernelNs: Math.round(pace.kernelNs * share) };
    const stages = [pace.hostNs, pace.kernelNs, copyNs];
    return [
      {
        proxy: 'pipeline',
        params: { script, pace: proxied },
        variants: ['present', 'overlapped'],
        bytes: 2 * heldBytes(script),
        upperBoundNs: sum(stages) - Math.max(...stages),
      },
    ];
  },

  judge(pattern, [benchmark], session, inWindow) {
    if ('dependence' in pattern) {
      if (pattern.dependence === 'mid-frame' && session.trace.frames.other?.loop === 'inner') {
        const reason = `${DEPENDENCES['mid-frame']}, but those steps may be frames of their own. To find out, ${inWindow ? 'choose' : 'trace with'} ${settingName(inWindow, 'frame-loop', 'inner')}.`;
        return { reason, unjudged: true };
      }
      return { reason: `${DEPENDENCES[pattern.dependence]}, so overlapping its frames could change its results.` };
    }
    if ('paced' in pattern) return { reason: NO_NEXT_FRAME };
    const { share, pace, copyNs, copies, span } = pattern;
    const frameNs = programFrameNs(session.trace) - asleepNs(session);
    const kept = roundFigure(benchmark, (round) => round('overlapped') / round('present'), ['present', 'overlapped']);
    const byProxy = variantSaving(benchmark, 'present', 'overlapped');
    const saving = widened(
      mapped(kept, (ratio) => frameNs * (1 - ratio)),
      ...pointValues(mapped(byProxy, (ns) => ns / share)),
    );
    const { mostNs = Infinity, ...reading } = withHostsLoss(
      benchmark,
      frameNs,
      checkedAgainstTrace(saving, {
        what: 'the frame',
        byProxy: mapped(variantCost(benchmark, 'present'), (ns) => ns / share),
        tracedNs: frameNs,
        unscaled: mapped(variantCost(benchmark, 'overlapped'), (ns) => frameNs - ns / share),
      }),
    );
    const ceilingNs = Math.min(frameNs - Math.max(pace.hostNs, pace.kernelNs), mostNs);
    const doubt = reading.doubt ?? (isOnCpu(session) ? SHARED_CORES : undefined);
    const claim = { fix: 'Overlapping the transfers', saving: reading.saving, doubt, ceilingNs };
    return estimate(session, claim, (_, amount) => ({
      verdict: `Keep two frames in flight, if none needs the result of the one before, to save ${amount} at the cost of a frame of latency and a second set of buffers.`,
      fault: 'The host, the copies and the kernels take turns',
      evidence: [
        {
          text: `The host (${formatNs(pace.hostNs)}), the copies (${formatNs(copyNs)}) and the kernels (${formatNs(pace.kernelNs)}) take turns.`,
          span,
        },
        ...copies.map(citedEvidence),
        proxyEvidence(benchmark, share, { present: 'in turns', overlapped: 'overlapped' }),
      ],
      // Whichever part is not the longest hides behind the one that is.
      parts: ['host', 'transfer', 'launch', 'compute'],
      ...codeFor(copies, session),
    }));
  },
};
