import * as z from 'zod';
import { groupsOf } from '~/core/groups';
import { CL } from '~/core/opencl-constants';
import { verdictBetween } from '~/core/stats/verdict';
import { counted, printable } from '~/core/text';
import { kernelTitle, rowOfLaunch } from '~/features/trace/analysis/kernel-sizes';
import type { TraceData } from '~/core/session/trace';
import { formatBytes, formatNs, formatRate } from '~/core/units/format';
import { bound, gate, ofFrame, timeIt } from '../gate';
import { tooFew, waitedNs as waitedInFrameNs, walksMemory } from '../kernels/load';
import { groupFault } from '../kernels/work-groups';
import { hasSharedWaits } from '../largest-parts';
import type { Benchmark } from '~/core/session/advice';
import type { TraceSession } from '~/core/session/schema';
import { programFrameNs } from '../program-frame';
import { tuningEvidence } from '../kernels/tuned';
import { advice, type Judgement, type PatternRule } from '../rule';
import { mapped, pointValues, variantCost, variantSaving } from '../saving';
import { itemPerElementCode } from '../snippets/kernels';
import type { Step } from '../walk';
import { copiedBytes, streamSchema, type StreamParams } from '../launches/params';
import { groupItemsOf, itemsOf, measurableFrames, medianBy, runOf, sumOf } from '../steps';

const kernelSchema = z.object({
  label: z.string(),
  /** Rows of `objects` and of `calls`. */
  object: z.number(),
  call: z.number(),
  /** These describe one launch. `groups` is null where the driver chooses the local size. */
  ...{ runNs: z.number(), fastestNs: z.number(), bytes: z.number(), items: z.number(), groups: z.number().nullable() },
  /** A frame waits this long for the kernel. */
  waitedNs: z.number(),
  replay: streamSchema,
  /** How many times the proxy's memory goes into the kernel's. */
  scale: z.number(),
  /** Its only memory is one buffer, so it may do nothing but fill that. */
  mayFill: z.boolean(),
  /** Every launch is on memory that is new in its frame. */
  isOnNewMemory: z.boolean().optional(),
});

type Candidate = z.infer<typeof kernelSchema>;

/** A kernel is examined if it takes this share of the frame. */
const LARGE_SHARE = 0.2;
/** A slow kernel takes FAR_SLOWER times as long as a copy of its memory, and NOT_TINY times as long as an empty launch. */
const FAR_SLOWER = 4;
const NOT_TINY = 2;
const MOST_KERNELS = 2;

function streamOf({ launch }: Step, bytes: number): Pick<Candidate, 'replay' | 'scale'> {
  const images = launch!.memory.flatMap(({ facts }) => facts.image ?? []);
  const texels = sumOf(images, ({ width, height, depth }) => width * (height || 1) * (depth || 1));
  // Images have a pace of their own, set by the texel.
  if (texels === 0) {
    const copied = copiedBytes(bytes);
    return { replay: { bytes: copied, image: null }, scale: Math.max(1, bytes / copied) };
  }
  const side = Math.min(1024, 16 * Math.ceil(Math.sqrt(texels / 2) / 16));
  const replay: StreamParams = { bytes: 8 * side ** 2, image: { width: side, height: side } };
  return { replay, scale: texels / (2 * side ** 2) };
}

function find(data: TraceData, session: TraceSession): Candidate[] | null {
  const { kernels, frames: summary } = session.trace;
  const frames = measurableFrames(data, session);
  const candidates = kernels.flatMap((row) => {
    const { meanNs, waitedPerFrameNs, launchesPerFrame } = row;
    const launches = frames.flatMap(({ steps }) =>
      steps
        .filter(({ launch }) => rowOfLaunch(kernels, launch) === row)
        .map((step) => ({
          step,
          isOnNewMemory: step.launch!.memory.some(({ createdBy }) => createdBy >= steps[0]!.call),
        })),
    );
    // A launch on memory that is new in its frame may hold the allocation, so the others are preferred.
    const isOnNewMemory = launches.every((each) => each.isOnNewMemory);
    const all = launches.filter((each) => each.isOnNewMemory === isOnNewMemory).map(({ step }) => step);
    const [steps = []] = groupsOf(all, itemsOf).sort((a, b) => sumOf(b, itemsOf) - sumOf(a, itemsOf));
    const [step] = steps;
    if (!step?.launch?.global.length) return [];
    const timed = steps.filter(({ device }) => device);
    const tracedNs = medianBy(timed, runOf) || (meanNs ?? waitedPerFrameNs / launchesPerFrame);
    // The row's mean is without the allocation that the analysis found in its launches.
    const runNs = isOnNewMemory ? Math.min(tracedNs, meanNs ?? Infinity) : tracedNs;
    const deferredNs = isOnNewMemory ? summary.partsNs.allocate / launchesPerFrame : 0;
    // Other programs can hold a kernel up, so it is its best launch that must be slow.
    const fastestNs = timed.reduce((ns, each) => Math.min(ns, Math.max(0, runOf(each) - deferredNs)), runNs);
    const waitedNs = Math.min(waitedInFrameNs(session.trace, row), (runNs * steps.length) / frames.length);
    if (!(waitedNs >= LARGE_SHARE * programFrameNs(session.trace))) return [];
    // Work-groups that leave lanes idle explain the kernel's pace, and are another rule's.
    if (groupFault(data, session.trace, row)) return [];
    const { memory } = step.launch;
    const { call } = timed[0] ?? step;
    const [bytes, items] = [sumOf(memory, (each) => each.bytes), itemsOf(step)];
    const groupItems = groupItemsOf(step);
    const groups = groupItems && Math.ceil(items / groupItems);
    return [
      {
        label: kernelTitle(kernels, row),
        object: data.calls.object[call]!,
        call,
        runNs,
        fastestNs,
        bytes,
        items,
        groups,
        waitedNs,
        isOnNewMemory,
        ...streamOf(step, bytes),
        mayFill: memory.length === 1 && memory[0]?.kind === 'buffer' && !(memory[0].flags & CL.MEM_READ_ONLY),
      },
    ];
  });
  const mayHideOne =
    hasSharedWaits(session.trace) && summary.partsNs.compute >= LARGE_SHARE * programFrameNs(session.trace);
  return candidates.length > 0 || mayHideOne
    ? candidates.sort((a, b) => b.waitedNs - a.waitedNs).slice(0, MOST_KERNELS)
    : null;
}

/** A kernel that only fills is usually told to use clEnqueueFillBuffer. That is measured, since some drivers' own fill is many times slower than any kernel. */
function fillEvidence({ runNs, scale }: Candidate, benchmark: Benchmark | undefined): string | null {
  const fill = mapped(variantSaving(benchmark, 'fill', 'empty'), (ns) => scale * Math.max(ns, 0));
  if ('missing' in fill || fill.lowNs === 0) return null;
  const took = { medianNs: fill.ns, ciLowNs: fill.lowNs, ciHighNs: fill.highNs };
  const verdict = verdictBetween({ medianNs: runNs, ciLowNs: runNs, ciHighNs: runNs }, took);
  const outcome =
    verdict === 'cannot tell'
      ? `try clEnqueueFillBuffer too: it takes ${formatNs(fill.lowNs)} to ${formatNs(fill.highNs)}`
      : `clEnqueueFillBuffer ${verdict}: it takes ${formatNs(fill.ns)}`;
  return `If it only fills its buffer, ${outcome} here, with a 16-byte pattern.`;
}

function judgeKernel(
  candidate: Candidate,
  benchmark: Benchmark | undefined,
  session: TraceSession,
  inWindow: boolean,
): Judgement {
  const { runNs, bytes, waitedNs, call, scale } = candidate;
  const name = printable(candidate.label);
  const fix = `Tuning ${name}`;
  const row = session.trace.kernels.find((each) => kernelTitle(session.trace.kernels, each) === candidate.label);
  const tuned = row && tuningEvidence(session, row.label);
  const kernel = row?.name;
  const copy = variantSaving(benchmark, 'copy', 'empty');
  if ('missing' in copy) {
    const refusal = gate(fix, copy, session);
    return 'reason' in refusal ? refusal : null;
  }
  const emptyNs = Math.min(...pointValues(variantCost(benchmark, 'empty'), variantCost(benchmark, 'copy')));
  // The time of a kernel so short is mostly that of launching it.
  if (runNs < NOT_TINY * emptyNs) return null;
  const floorNs = scale * Math.max(copy.ns, 0);
  const few = tooFew(candidate, session.trace.devices[0]);
  const copies = `this device copies as much memory as its arguments hold (${formatBytes(bytes)}) in ${floorNs < emptyNs / 10 ? 'next to no time' : formatNs(floorNs)}`;
  const isFarFrom = (copyNs: number): boolean => bytes > 0 && candidate.fastestNs >= FAR_SLOWER * scale * copyNs;
  if (few ? candidate.fastestNs < floorNs : !isFarFrom(copy.highNs)) {
    // Only a kernel that is already as fast as the fastest likely copy has nothing to gain.
    const ceilingNs = waitedNs * (1 - (scale * Math.max(copy.lowNs, 0)) / runNs);
    const most = gate(fix, { ns: ceilingNs, lowNs: ceilingNs, highNs: ceilingNs }, session, ceilingNs);
    const pace = `At best it takes ${formatNs(candidate.fastestNs)}, and ${copies}.`;
    if ('reason' in most) return { ...most, reason: `${most.reason} ${pace}` };
    return {
      reason: `${fix} may save nothing, or up to ${ofFrame(most.ns, session)}. ${pace} ${tuned ? `${tuned} To find out more, try an edit with ${inWindow ? '“Tune”' : '"clgauge kernel FILE --source"'}.` : `To find out, sweep its work sizes with ${inWindow ? '“Tune”' : '"clgauge kernel"'}.`}`,
      unjudged: true,
      ...{ fault: `${fix} may save nothing, or up to ${ofFrame(most.ns, session)}`, call, kernel },
      next: { to: 'workbench', kernel: candidate.object, call },
      ...(!few && isFarFrom(copy.lowNs) && { cause: 'noise' }),
      savingRangeNs: [0, most.ns],
    };
  }
  if (!few && candidate.isOnNewMemory && session.trace.notes.some(({ kind }) => kind === 'first-use')) {
    const reason = `Kernel ${name} runs far below this device’s bandwidth, but always on new buffers, whose allocation may be part of its time. To find out, keep the buffers and trace again.`;
    return { reason, unjudged: true };
  }
  const walks = walksMemory(candidate);
  const fault = few ? `has only ${few}` : `runs far below this device’s bandwidth`;
  return bound(session, { fix, ceilingNs: waitedNs * (1 - floorNs / runNs) }, (ns) => ({
    verdict: `Kernel ${name} ${fault}: tuning it could save at most ${ofFrame(ns, session)}, and perhaps nothing.`,
    evidence: [
      {
        text: `A launch of ${counted(candidate.items, 'work-item')} takes ${formatNs(runNs)}, or ${formatRate((bytes / runNs) * 1e9)} over its arguments.`,
        call,
      },
      `By measurement, ${copies}.`,
      advice(tuned),
      advice(fillEvidence(candidate, benchmark)),
      'This is a ceiling. A trace cannot see how much arithmetic a kernel does, or how much of a buffer it touches.',
    ],
    ...{ kernel, fault: `Kernel ${name} ${fault}` },
    // Its arithmetic may be all that makes a kernel slow, unless it has too few work-items, or walks its one buffer.
    describes: !few && !(walks && candidate.mayFill),
    parts: ['compute'],
    ...(walks && itemPerElementCode(kernel ?? '', candidate.items)),
    next: { to: 'workbench', kernel: candidate.object, call },
  }));
}

export const slowKernel: PatternRule<Candidate[]> = {
  name: 'slow-kernel',
  pattern: z.array(kernelSchema),
  restsOn: 'compute',
  find,

  // A bound is worth less than an estimate, so it yields to them.
  requests: (candidates) =>
    candidates.map(({ replay, waitedNs, mayFill }) => ({
      proxy: 'stream',
      params: replay,
      variants: ['copy', 'empty', ...(mayFill ? ['fill'] : [])],
      bytes: 2 * replay.bytes,
      upperBoundNs: waitedNs / 2,
    })),

  judge(candidates, benchmarks, session, inWindow) {
    if (candidates.length === 0) {
      const compute = ofFrame(session.trace.frames.partsNs.compute, session);
      return {
        reason: `Kernels take about ${compute}, and host times cannot tell which. ${timeIt(inWindow)}`,
        unjudged: true,
      };
    }
    const judged = candidates.map((candidate, at) => judgeKernel(candidate, benchmarks[at], session, inWindow));
    return (
      judged.find((each) => each && 'verdict' in each) ??
      judged.find((each) => each && 'unjudged' in each) ??
      judged.find(Boolean) ??
      null
    );
  },
};
