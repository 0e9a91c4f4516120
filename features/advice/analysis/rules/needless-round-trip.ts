import { median, sum } from 'simple-statistics';
import * as z from 'zod';
import { formatBytes, formatNs } from '~/core/units/format';
import { LEAST_SHARE } from '~/core/stats/verdict';
import { bound, estimate, ofFrame } from '../gate';
import { likeTheTrace, replayedSaving, replayEvidence } from '../kernels/tuned';
import type { Draft, PatternRule } from '../rule';
import { roundTripCode } from '../snippets/transfers';
import { framesAt, type Frame, type Step } from '../walk';
import { cite, citedEvidence, citedSchema, frameCostNs, isLarge, loopWith, framesOnDevice } from '../transfers/moves';
import { copiedSizes } from '../traced-names';

const patternSchema = z.object({
  bytes: z.number(),
  costNs: z.number(),
  /** The host's own time between a read and its write. */
  betweenNs: z.number(),
  /** The write is the next frame's. */
  crosses: z.boolean(),
  copies: z.array(citedSchema),
  span: z.object({ startNs: z.number(), endNs: z.number() }),
});

/** No core writes memory faster than MOST_BYTES_PER_NS, and a few calls' bookkeeping fits in BOOKKEEPING_NS. */
const MOST_BYTES_PER_NS = 100;
const BOOKKEEPING_NS = 10_000;

interface RoundTrip {
  read: Step;
  write: Step;
  betweenNs: number;
  crosses: boolean;
}

/** Finds each of a frame's reads whose array is next sent back, in this frame or the one after. */
function roundTripsOf(frame: Frame, next: Frame | undefined): RoundTrip[] {
  const roundTrips: RoundTrip[] = [];
  const reads = new Map<bigint, { read: Step; hostNs: number }>();
  let [hostNs, busyUntilNs] = [0, frame.startNs];
  [...frame.steps, ...(next?.steps ?? [])].forEach((step, at) => {
    hostNs += Math.max(0, step.startNs - busyUntilNs);
    busyUntilNs = Math.max(busyUntilNs, step.startNs + step.durationNs);
    // Data that another device takes or replaces has to come to the host.
    if (step.role === 'other') reads.delete(step.hostAddress);
    if (!isLarge(step) || step.hostAddress === 0n || (step.role !== 'read' && step.role !== 'write')) return;
    const crosses = at >= frame.steps.length;
    const before = reads.get(step.hostAddress);
    reads.delete(step.hostAddress);
    if (step.role === 'read' && !crosses) reads.set(step.hostAddress, { read: step, hostNs });
    if (step.role === 'write' && before?.read.bytes === step.bytes) {
      roundTrips.push({ read: before.read, write: step, betweenNs: hostNs - before.hostNs, crosses });
    }
  });
  return roundTrips;
}

function hasTimeToRewrite(bytes: number, ns: number): boolean {
  return ns > bytes / MOST_BYTES_PER_NS + BOOKKEEPING_NS;
}

export const needlessRoundTrip: PatternRule<z.infer<typeof patternSchema>> = {
  name: 'needless-round-trip',
  pattern: patternSchema,
  restsOn: 'transfer',

  find(data, session) {
    const loop = loopWith(data, session, (step) => step.role === 'read' && isLarge(step));
    if (!loop?.frame.steps.some((step) => step.role === 'write' && isLarge(step))) return null;
    const rows = loop.frames.map(({ row }) => row + 1);
    const nextFrames = framesOnDevice(data, session, framesAt(data, session, rows));
    const found = loop.frames.flatMap((frame) => {
      const next = nextFrames.find(({ row }) => row === frame.row + 1);
      const all = roundTripsOf(frame, next);
      // An array that takes one frame's result and then the next frame's input is only being reused.
      const likely = all.filter(({ crosses, read, betweenNs }) => !crosses || !hasTimeToRewrite(read.bytes, betweenNs));
      const roundTrips = likely.length > 0 ? likely : all;
      const steps = new Set(roundTrips.flatMap(({ read, write }) => [read, write]));
      const isPart = (step: Step): boolean => steps.has(step);
      const both = next ? [frame, next] : [frame];
      return roundTrips.length > 0 ? [{ roundTrips, isPart, both }] : [];
    });
    const example = found[found.length >> 1];
    if (!example || found.length < loop.frames.length / 2) return null;
    const { read, write } = example.roundTrips[0]!;
    return {
      bytes: sum(example.roundTrips.map((roundTrip) => roundTrip.read.bytes)),
      costNs: Math.round(median(found.map(({ both, isPart }) => sum(both.map((frame) => frameCostNs(frame, isPart)))))),
      betweenNs: Math.round(median(found.map(({ roundTrips }) => sum(roundTrips.map(({ betweenNs }) => betweenNs))))),
      crosses: example.roundTrips.every(({ crosses }) => crosses),
      copies: example.both.flatMap((frame) => cite(frame, example.isPart)),
      span: { startNs: read.startNs, endNs: write.startNs + write.durationNs },
    };
  },

  judge({ bytes, costNs, betweenNs, crosses, copies, span }, _, session) {
    const [size, between] = [formatBytes(bytes), formatNs(betweenNs)];
    const { sentBytes, fetchedBytes } = copiedSizes(copies);
    const mayChange = hasTimeToRewrite(bytes, betweenNs);
    const weight = mayChange
      ? 'which is time enough to change it; if it does, that work would have to become a kernel'
      : 'too little to rewrite it all';
    const { sameBytes = 0, changedBytes = 0, rounds = null } = session.advice?.tuning?.roundTrips ?? {};
    if (changedBytes >= bytes && sameBytes === 0) {
      return {
        reason: `Each frame reads back ${size} and sends that array again, but the captured frame shows that the host changes it in between.`,
      };
    }
    const isCertain = sameBytes >= bytes;
    const replayed = isCertain && sameBytes <= (1 + LEAST_SHARE) * bytes && likeTheTrace(rounds, session);
    const claim = { fix: 'Leaving the data on the device', ceilingNs: costNs };
    const wording = (amount: string): Draft => ({
      verdict: `Leave on the device the ${size} that each frame reads back and sends again${isCertain ? ' unchanged, unless the host reads it' : ', if the host does not change it'}, to save ${amount}.`,
      fault: `Every frame reads back ${size} and sends it again`,
      evidence: [
        ...copies.map(citedEvidence),
        {
          text: isCertain
            ? 'In the captured frame, every byte went back as it had come.'
            : `Both use the same host array. A trace cannot see whether the host changed it: it works for ${between} in between, ${weight}.`,
          span,
        },
        replayed && replayEvidence(replayed, 'without the read and the write'),
      ],
      parts: ['transfer'],
      ...(sentBytes > 0 && sentBytes === fetchedBytes && roundTripCode(sentBytes)),
    });
    if (replayed)
      return estimate(session, { ...claim, saving: replayedSaving(replayed, session) }, (_, amount) => wording(amount));
    const judged = bound(session, claim, (ns) => wording(`at most ${ofFrame(ns, session)}`));
    if (isCertain || !(crosses && mayChange) || !judged || 'reason' in judged) return judged;
    return {
      reason: `One array takes ${size} of results and then the next frame's input ${between} later, which is time enough to fill it anew. To find out, see whether your code does. If not, leave the data on the device.`,
      unjudged: true,
    };
  },
};
