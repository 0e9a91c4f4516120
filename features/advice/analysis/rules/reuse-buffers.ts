import { extent, max, mean, min } from 'simple-statistics';
import { busyParts } from '~/features/trace/analysis/host/busy';
import { counted } from '~/core/text';
import { formatBytes, formatNs, formatShare } from '~/core/units/format';
import { estimate } from '../gate';
import { MOST_APART, type CheckedSaving } from '../likeness';
import type { TraceSession } from '~/core/session/schema';
import type { PatternRule } from '../rule';
import {
  beyondPlacementNs,
  mapped,
  pointValues,
  roundFigure,
  variantCost,
  widened,
  withSpread,
  type Measured,
  type Round,
} from '../saving';
import { reuseBuffersCode } from '../snippets/lifetimes';
import { findFreshMemory, freshMemorySchema, type FreshMemory } from '../launches/fresh-memory';
import { isOnCpu, medianBy, sumOf } from '../steps';
import { freshBuffers, holdsHostData, loopKernels } from '../traced-names';

/**
 * If this share of the frames differs from the median one in getting new pages, that frame does not tell what the program
 * pays. Such a heap keeps its pages for a while and then gives them back, and another run may mostly do the opposite.
 */
const NOW_AND_THEN = 0.2;

/** Gives the time that the analysis of the trace put down to first uses. */
function tracedDeferredNs({ allocateNs, createNs, releaseNs }: FreshMemory): number {
  return Math.max(0, medianBy(allocateNs, Number) - createNs - releaseNs);
}

/** Gives the time that creating and releasing take. */
function makingNs(found: FreshMemory): number {
  return medianBy(found.allocateNs, Number) - tracedDeferredNs(found);
}

/** The most that the traced first uses can have spent on new memory. */
function roomNs(found: FreshMemory): number {
  return Math.max(tracedDeferredNs(found), found.useNs + found.mappedNs);
}

/** Gives how much longer the proxy's first uses take on new memory. */
function inUsesNs({ scale, faults }: FreshMemory, round: Round): number {
  const excess = (metric: string): number => scale * (round('fresh', metric) - round('kept', metric));
  // Whether new memory comes as new pages depends on the process's history, so the program's own count decides.
  const pages = faults !== null && excess('faults') > faults ? faults / excess('faults') : 1;
  return pages * excess('use');
}

/** Gives how much longer the traced first uses take than the proxy's same commands on kept memory. */
function proxyDeferredNs(found: FreshMemory, round: Round): number {
  const { scale, enqueueNs, sendNs } = found;
  const inSendsNs = sendNs === null ? 0 : sendNs - scale * round('kept', 'send');
  const inCallsNs = Math.max(0, enqueueNs - scale * round('kept', 'enqueue')) + Math.max(0, inSendsNs);
  return Math.min(Math.max(inUsesNs(found, round), inCallsNs), roomNs(found));
}

/** The least and the most that the first uses spend on new memory, from the trace's reading and the proxy's. */
function deferredNs(found: FreshMemory, round: Round): [number, number] {
  const [lessNs, moreNs] = extent([tracedDeferredNs(found), proxyDeferredNs(found, round)]);
  // Where one reading is far below the other, the cost lies where that one cannot see it.
  return lessNs > 0 && (found.replay.newPages || moreNs <= MOST_APART * lessNs) ? [lessNs, moreNs] : [moreNs, moreNs];
}

/** New memory is cold in the caches and the page tables, so reading it back takes longer too. */
function inReadsNs({ readNs, scale }: FreshMemory, round: Round): number {
  if (readNs === 0) return 0;
  const freshNs = scale * round('fresh', 'read');
  return beyondPlacementNs(freshNs, scale * round('kept', 'read')) * Math.min(1, readNs / freshNs);
}

/** The saving, or where its model does not hold, a doubt and a ceiling. `pages` is the proxy's cost of new pages. */
function claimOf(
  found: FreshMemory,
  saving: Measured,
  pages: Measured,
  { trace }: TraceSession,
): CheckedSaving & { ceilingNs: number } {
  const partsNs = busyParts(trace.frames);
  const [pagesNs = 0] = pointValues(pages);
  const { newPages } = found.replay;
  if (newPages && pagesNs > MOST_APART * roomNs(found)) {
    const doubt = 'Most of the page faults come after the first uses, where they may be of the program’s own memory.';
    return { saving: pages, ceilingNs: makingNs(found) + MOST_APART * pagesNs, doubt };
  }
  const ceilingNs = Math.min(
    makingNs(found) + roomNs(found) + found.readNs,
    trace.frames.busyNs - Math.max(0, partsNs.host - found.mappedNs),
  );
  const share = newPages ? (found.newPagesShareOfAll ?? found.newPagesShare) : found.newPagesShare;
  if ((newPages ? 1 - share : share) < NOW_AND_THEN || 'missing' in saving) return { saving, ceilingNs };
  const doubt = `The memory comes as new pages in only ${formatShare(share)} of the ${newPages ? '' : 'ordinary '}frames. Those gain much, and the others may gain nothing.`;
  const ns = Math.min(ceilingNs, Math.max(max(found.allocateNs), saving.highNs));
  return { saving: { ns, lowNs: ns, highNs: ns }, ceilingNs: ns, doubt };
}

export const reuseBuffers: PatternRule<FreshMemory> = {
  name: 'reuse-buffers',
  pattern: freshMemorySchema,
  find: findFreshMemory,

  requests: ({ replay, allocateNs, useNs }) => [
    {
      proxy: 'lifetimes',
      params: replay,
      variants: ['fresh', 'kept'],
      bytes: 2 * sumOf(replay.buffers, ({ bytes }) => bytes),
      upperBoundNs: medianBy(allocateNs, Number) + useNs,
    },
  ],

  judge(found, [benchmark], session) {
    const { count, bytes, createNs, releaseNs, calls, scale } = found;
    const { partsNs } = session.trace.frames;
    const callsNs = makingNs(found);
    const savingWith = (pick: (readingsNs: number[]) => number): Measured =>
      roundFigure(
        benchmark,
        (round) => callsNs + pick(deferredNs(found, round)) + inReadsNs(found, round) - scale * round('kept', 'make'),
      );
    // A CPU device's memory is the heap's. Without page faults, a slow first use may have nothing to do with allocating.
    const isDeferralSure = found.replay.newPages || !isOnCpu(session);
    const saving = withSpread(
      widened(savingWith(isDeferralSure ? mean : () => 0), ...pointValues(savingWith(min), savingWith(max))),
      found.allocateNs,
    );
    const pages = roundFigure(benchmark, (round) => inUsesNs(found, round));
    const claim = claimOf(found, saving, pages, session);
    const [refillNs = 0] = pointValues(mapped(variantCost(benchmark, 'kept', 'make'), (ns) => ns * scale));
    const objects = counted(Math.round(count), 'memory object');
    const fresh = freshBuffers(session.trace);
    const [largest] = fresh;
    // The sample shows a buffer that is made with data, if there is one, since keeping that takes a further step.
    const shown = fresh.find(holdsHostData) ?? largest;
    const traced = {
      ...(shown?.kind === 'buffer' && { bytes: shown.bytes, flags: shown.flagNames }),
      ...{ largestBytes: largest?.bytes ?? bytes, totalBytes: bytes, kernels: loopKernels(session.trace) },
      variant: largest && holdsHostData(largest) ? 'wrapped' : 'plain',
    };

    const judged = estimate(session, { fix: 'Reusing buffers', ...claim }, ({ ns }, amount) => {
      const laterNs = Math.max(0, Math.min(claim.doubt ? Infinity : ns + refillNs - callsNs, roomNs(found)));
      const faults = found.replay.newPages ? `, with ${counted(Math.round(found.faults ?? 0), 'page fault')}` : '';
      const refill = `Kept memory must still be given its data, which takes ${formatNs(refillNs)} a frame${claim.doubt ? '' : ' and is allowed for'}.`;
      const fault = `Every frame makes and releases ${objects} (${formatBytes(bytes)})`;
      return {
        verdict: `${fault}: keeping that memory would save ${amount}.`,
        fault,
        evidence: [
          { text: `Creating takes ${formatNs(createNs)} a frame.`, call: calls.create },
          {
            text: `The driver defers ${claim.doubt ? 'at most' : 'about'} ${formatNs(laterNs)} to first use${faults}.`,
            call: calls.use,
          },
          { text: `Releasing takes ${formatNs(releaseNs)} a frame.`, call: calls.release },
          (found.copied || found.wrapped) && refill,
        ],
        // What the analysis could not tell apart lies in the commands' own parts.
        parts:
          ns > partsNs.allocate
            ? ['allocate', 'launch', 'transfer', 'compute', ...(found.mappedNs > 0 ? (['host'] as const) : [])]
            : ['allocate'],
        ...(shown?.kind === 'buffer' && reuseBuffersCode(shown.bytes, shown.flagNames, traced.kernels)),
      };
    });
    return judged && { ...judged, traced, ...('reason' in judged && { call: calls.create }) };
  },
};
