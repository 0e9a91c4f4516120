import * as z from 'zod';
import type { TraceSession } from '~/core/session/schema';
import type { TraceData } from '~/core/session/trace';
import { NONE } from '~/core/session/trace/tables';
import { LEAST_SHARE } from '~/core/stats/verdict';
import { printable } from '~/core/text';
import { formatNs, formatShare } from '~/core/units/format';
import type { Calls } from '~/features/trace/analysis/calls';
import { busyParts } from '~/features/trace/analysis/host/busy';
import { Role } from '~/features/trace/analysis/meanings';
import { affordableFrames } from '../drift/activities';
import { spreadOver } from '../drift/statistics';
import { estimate, timeIt } from '../gate';
import { placeSchema, placesOf } from '../host/places';
import { askingCall, SHORTEST_NS, stretchesIn, typicalStretches, type Stretch } from '../host/stretches';
import { advice, type PatternRule } from '../rule';
import { tracedMedian, widened } from '../saving';
import { medianBy, sumOf } from '../steps';
import { wholeTrace } from '../walk';

const schema = z.object({
  /** This is each typical frame's sleep beyond the device's work. */
  lateNs: z.array(z.number()),
  /** More is late if the host's own work in those stretches comes before its sleep. */
  mostNs: z.number(),
  /** If the typical frame is not late, this share of the frames is, and `lateNs` is of those. */
  share: z.number().nullable(),
  /** The rest describes the costliest place, and one sleep there. */
  place: placeSchema,
  sleepNs: z.number(),
  busyNs: z.number(),
  polls: z.boolean(),
  kernels: z.array(z.string()),
});

type LateResult = z.infer<typeof schema>;

/** A poll that just misses its result costs only some frames. This many are looked at for that, and this share counts. */
const [SAMPLED_FRAMES, LEAST_FRAMES, LEAST_SHARE_OF_FRAMES] = [48, 3, 0.1];

function lateOf({ sleepNs, busyNs }: Stretch): number {
  return Math.max(0, sleepNs - busyNs);
}

function mostOf({ sleepNs, workNs, busyNs }: Stretch): number {
  return Math.max(0, sleepNs - Math.max(0, busyNs - workNs));
}

/** Keeps the sleeps after which a result is asked for. A program that mostly asks again at once is spinning instead. */
function sleepsBeforeAsking(calls: Calls, stretches: Stretch[]): Stretch[] {
  const isPoll = (call: number): boolean => calls.roles[call] === Role.poll;
  const repeats = (call: number): boolean =>
    isPoll(call) &&
    isPoll(call - 1) &&
    calls.events(call)[0] === calls.events(call - 1)[0] &&
    calls.startNs(call) - calls.endNs(call - 1) < SHORTEST_NS;
  return stretches.filter((stretch) => {
    const asking = stretch.sleepNs > 0 ? askingCall(calls, stretch) : NONE;
    return asking !== NONE && !(isPoll(asking) && (repeats(stretch.before) || repeats(asking + 1)));
  });
}

/** Gives those of some frames from all over the loop that are late by half of the typical frame. */
function lateNowAndThen(data: TraceData, session: TraceSession, calls: Calls): { frames: Stretch[][]; share: number } {
  const { startNs, endNs } = data.frames;
  const rows = spreadOver(startNs.length, affordableFrames(data, SAMPLED_FRAMES));
  const frames = rows
    .map((row) =>
      sleepsBeforeAsking(calls, [...stretchesIn(data, session, { startNs: startNs[row]!, endNs: endNs[row]! })]),
    )
    .filter(
      (own) =>
        sumOf(own, lateOf) > session.trace.frames.busyNs / 2 &&
        own.every(({ before }) => calls.roles[before] === Role.poll),
    );
  const isHabit = frames.length >= Math.max(LEAST_FRAMES, LEAST_SHARE_OF_FRAMES * rows.length);
  return { frames: isHabit ? frames : [], share: frames.length / rows.length };
}

function find(data: TraceData, session: TraceSession): LateResult | null {
  const { hostNs, pacingNs, loop, busyNs, enqueueNs } = session.trace.frames;
  if (!hostNs || loop === 'none' || enqueueNs !== null) return null;
  const { calls, kernels } = wholeTrace(data, session);
  const typical = typicalStretches(data, session).map((stretches) => sleepsBeforeAsking(calls, stretches));
  const typicalNs = medianBy(typical, (stretches) => sumOf(stretches, lateOf));
  // A paced loop would only sleep that time elsewhere.
  if (pacingNs > 0 && hostNs.sleeping - pacingNs < typicalNs / 2) return null;
  const { frames, share } =
    typicalNs >= LEAST_SHARE * busyNs ? { frames: typical, share: null } : lateNowAndThen(data, session, calls);
  const [chief] = placesOf(data, session, frames, lateOf);
  if (!chief) return null;
  const { stretch, ...place } = chief;
  return {
    lateNs: frames.map((stretches) => sumOf(stretches, lateOf)),
    share,
    mostNs: medianBy(frames, (stretches) => sumOf(stretches, mostOf)),
    place,
    sleepNs: stretch.sleepNs,
    busyNs: stretch.busyNs,
    polls: calls.roles[askingCall(calls, stretch)] === Role.poll,
    kernels: calls.roles[stretch.inFlight] === Role.kernel ? [kernels.of(stretch.inFlight).name] : [],
  };
}

export const lateResult: PatternRule<LateResult> = {
  name: 'late-result',
  pattern: schema,
  find,
  judge({ lateNs, share, mostNs, place, sleepNs, busyNs, polls, kernels: [kernel] }, _, session, inWindow) {
    const { busy, frames, kernels } = session.trace;
    const isTimed = kernel ? kernels.some(({ name, timedLaunches }) => name === kernel && timedLaunches > 0) : busy;
    if (!isTimed) {
      const slept = formatNs(medianBy(lateNs, Number));
      const reason = `The host sleeps ${slept} a frame before it asks for a result, and the trace has no device times to show when that was ready. ${timeIt(inWindow)}`;
      return { reason, unjudged: true };
    }
    const what = `the host ${polls ? 'sleeps between polls' : 'sleeps before it asks'} for ${kernel ? `the result of ${printable(kernel)}` : 'a result'}`;
    const wording = {
      evidence: [
        {
          text: `After ${printable(place.before.api)} the host sleeps ${formatNs(sleepNs)}, in which the device ${busyNs > 0 ? `works for ${formatNs(busyNs)}` : 'runs nothing'}.`,
          call: place.before.call,
        },
        { text: `Only then comes ${printable(place.after.api)}.`, call: place.after.call },
        advice(
          'Use clWaitForEvents or a blocking read. If the driver spins a core in those, sleep until clSetEventCallback wakes you.',
        ),
      ],
      fault: `The device is idle while ${what}`,
      kernel,
      parts: ['host' as const],
    };
    const saving = tracedMedian(lateNs);
    if (share !== null) {
      const verdict = `In ${formatShare(share)} of the frames the device is idle for ${formatNs(saving.ns)} while ${what}: wait for it instead.`;
      return { ...wording, verdict, aboutNs: share * saving.ns };
    }
    const claim = {
      fix: 'Waiting in place of sleeping',
      saving: widened(saving, mostNs),
      ceilingNs: busyParts(frames).host,
    };
    return estimate(session, claim, (__, amount) => ({
      ...wording,
      verdict: `The device is idle while ${what}: waiting for it instead would save ${amount}.`,
    }));
  },
};
