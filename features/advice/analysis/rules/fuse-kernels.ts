import * as z from 'zod';
import type { Benchmark } from '~/core/session/advice';
import type { TraceSession } from '~/core/session/schema';
import { counted, listed, printable } from '~/core/text';
import { formatBytes, formatNs, formatRate } from '~/core/units/format';
import { bound, gate, ofFrame } from '../gate';
import { partNs, walksMemory } from '../kernels/load';
import { findTemporaries, temporariesSchema, type Stage, type Temporaries } from '../kernels/temporaries';
import { costOfTiny, findTinyLaunches, tinyLaunchesSchema, type TinyLaunches } from '../kernels/tiny-launches';
import { copiedBytes } from '../launches/params';
import { programFrameNs } from '../program-frame';
import { advice, type Judgement, type PatternRule } from '../rule';
import { variantSaving } from '../saving';
import { isOnCpu, measurableFrames, sumOf } from '../steps';

const patternSchema = z.object({ temporaries: temporariesSchema.nullable(), tiny: tinyLaunchesSchema.nullable() });

/** Fusing is a rewrite, so it is advised only for this share of the busy time or more. */
const LARGE_SHARE = 0.2;
/** A kernel is bound by memory if it takes at most so many times as long as a copy of its arguments. */
const NEAR_COPY = 4;
/** Work-items that stride through memory may fetch a line of 64 bytes for each float. */
const STRIDE_WASTE = 16;
const MOST_NAMED = 4;

function nameOf(label: string, { trace }: TraceSession): string | undefined {
  return trace.kernels.find((row) => row.label === label)?.name;
}

function proxyBytes({ stages }: Temporaries): number {
  return copiedBytes(Math.max(...stages.map(({ bytes }) => bytes)));
}

function paceOf({ fastestNs, bytes }: Stage): number {
  return fastestNs / bytes;
}

/** Gives the links between the kernels that pass a test, and those kernels. */
function chainOf({ stages, links }: Temporaries, passes: (stage: Stage) => boolean): Temporaries {
  const kept = links.filter(({ from, to }) => [stages[from], stages[to]].every((stage) => stage && passes(stage)));
  return { links: kept, stages: stages.filter((_, at) => kept.some(({ from, to }) => at === from || at === to)) };
}

/**
 * Where no copy can tell, the sign of memory's pace is that three or more different kernels, whose arithmetic differs,
 * take about the same time for a byte.
 */
function evenChainOf(found: Temporaries): Temporaries | null {
  const fastest = Math.min(...found.stages.map(paceOf));
  const chains = found.stages.map((least) =>
    chainOf(found, (stage) => paceOf(stage) >= paceOf(least) && paceOf(stage) <= NEAR_COPY * paceOf(least)),
  );
  const [chain] = chains.sort((a, b) => b.stages.length - a.stages.length);
  return fastest > 0 && chain && new Set(chain.stages.map(({ label }) => label)).size >= 3 ? chain : null;
}

/**
 * Memory may hold a kernel up for any multiple of a copy's time. A stride defeats the caches and the prefetching that a
 * copy lives on, and a CPU device on a busy machine shared its cores when it was traced.
 */
function mayOutlastCopy(stage: Stage, session: TraceSession): boolean {
  return walksMemory(stage) || (isOnCpu(session) && session.warnings.some(({ code }) => code === 'busy-machine'));
}

function costNs({ stages, links }: Temporaries, { trace }: TraceSession): number {
  return sumOf(stages, ({ waitedNs }) => waitedNs) + (links.some(({ isNew }) => isNew) ? partNs(trace, 'allocate') : 0);
}

function judgeTemporaries(found: Temporaries, benchmark: Benchmark | undefined, session: TraceSession): Judgement {
  const fix = 'Fusing kernels';
  const copy = variantSaving(benchmark, 'copy', 'empty');
  const copyPace = 'missing' in copy ? null : Math.max(copy.highNs, 0) / proxyBytes(found);
  const isNearCopy = (stage: Stage): boolean =>
    (paceOf(stage) || stage.waitedNs / stage.bytes) <= NEAR_COPY * (walksMemory(stage) ? STRIDE_WASTE : 1) * copyPace!;
  const even = evenChainOf(found);
  const isEven = (stage: Stage): boolean =>
    mayOutlastCopy(stage, session) && even !== null && even.stages.includes(stage);
  const chain = copyPace === null ? even : chainOf(found, (stage) => isNearCopy(stage) || isEven(stage));
  if (!chain) {
    const refusal = gate(fix, copy, session);
    return 'reason' in refusal ? refusal : null;
  }
  const { stages, links } = chain;
  const ceilingNs = costNs(chain, session);
  if (!stages[0] || ceilingNs < LARGE_SHARE * programFrameNs(session.trace)) return null;
  const labels = [...new Set(stages.map(({ label }) => printable(label)))];
  const names =
    labels.length > MOST_NAMED
      ? [...labels.slice(0, MOST_NAMED - 1), counted(labels.length - MOST_NAMED + 1, 'other')]
      : labels;
  const temporaries = counted(Math.round(sumOf(links, ({ count }) => count)), 'temporary buffer');
  const bytes = formatBytes(sumOf(links, ({ count, bytes: each }) => count * each));
  const largest = [...stages].sort((a, b) => b.waitedNs - a.waitedNs).slice(0, MOST_NAMED);
  const fault = `${labels.length > 1 ? 'Kernels' : 'Launches of'} ${listed(names)} hand on ${temporaries} (${bytes}) a frame`;
  return bound(session, { fix, ceilingNs }, (ns) => ({
    verdict: `${fault}: one fused kernel would save at most ${ofFrame(ns, session)}.`,
    ...{ fault, traced: { variant: 'temporaries' } },
    kernel: nameOf(largest[0]!.label, session),
    evidence: [
      ...largest.map((stage) => ({
        text: `${printable(stage.label)} takes ${formatNs(stage.waitedNs)} a frame, over ${formatBytes(stage.bytes)} a launch.`,
        call: stage.call,
      })),
      copyPace && stages.every(isNearCopy)
        ? `By measurement, this device copies memory at ${formatRate(1e9 / copyPace)}.`
        : 'They take about the same time for each byte, as kernels do that are bound by memory.',
      'The host never reads the temporaries.',
      advice('Fusing is simple where each element needs only its own earlier value.'),
    ],
    parts: links.some(({ isNew }) => isNew) ? ['allocate', 'compute'] : ['compute'],
  }));
}

function judgeTiny(found: TinyLaunches, session: TraceSession): Judgement {
  const { label, call, count, items, runNs, launchNs, libraryNs } = found;
  const name = printable(label);
  const fault = `A typical frame has ${counted(Math.round(count), 'tiny launch', 'tiny launches')} of ${name}`;
  return bound(session, { fix: `Joining the launches of ${name}`, ceilingNs: costOfTiny(found) }, (ns) => ({
    verdict: `${fault}: doing their work in a few large ones would save at most ${ofFrame(ns, session)}.`,
    ...{ fault, traced: { variant: 'tiny' } },
    kernel: nameOf(label, session),
    evidence: [
      {
        text: `Each has ${counted(Math.round(items), 'work-item')}${runNs === null ? '' : `, runs for ${formatNs(runNs)}`} and costs ${formatNs(launchNs / count)} to launch.`,
        call,
      },
      libraryNs > 0 && `The host works for ${formatNs(libraryNs / count)} between one and the next.`,
      'The host reads nothing between them.',
      advice(
        'Launches on separate data can be one with a further dimension. Steps that need only their own work-item’s results can be a loop in the kernel.',
      ),
    ],
    parts: libraryNs > 0 ? ['host', 'launch', 'compute'] : ['launch', 'compute'],
  }));
}

export const fuseKernels: PatternRule<z.infer<typeof patternSchema>> = {
  name: 'fuse-kernels',
  pattern: patternSchema,

  find(data, session) {
    const frames = measurableFrames(data, session);
    const leastNs = LARGE_SHARE * programFrameNs(session.trace);
    const [chain, many] = [findTemporaries(data, session, frames), findTinyLaunches(data, session, frames)];
    const temporaries = chain && costNs(chain, session) >= leastNs ? chain : null;
    const tiny = many && costOfTiny(many) >= leastNs ? many : null;
    return temporaries || tiny ? { temporaries, tiny } : null;
  },

  requests: ({ temporaries }) =>
    (temporaries ? [temporaries] : []).map((found) => ({
      proxy: 'stream',
      params: { bytes: proxyBytes(found), image: null },
      variants: ['copy', 'empty'],
      bytes: 2 * proxyBytes(found),
      upperBoundNs: sumOf(found.stages, ({ waitedNs }) => waitedNs) / 2,
    })),

  judge({ temporaries, tiny }, [benchmark], session) {
    const judged = [temporaries && judgeTemporaries(temporaries, benchmark, session), tiny && judgeTiny(tiny, session)];
    const savingNs = (each: Judgement): number => (each && 'verdict' in each ? each.savingNsPerFrame! : each ? 0 : -1);
    return judged.sort((a, b) => savingNs(b) - savingNs(a))[0] ?? null;
  },
};
