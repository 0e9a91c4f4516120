import * as z from 'zod';
import { NONE } from '~/core/session/trace/tables';
import { ofFrame } from '../gate';
import { isTelling, placeEvidence, placeSchema, placesOf } from '../host/places';
import { askingCall, typicalStretches } from '../host/stretches';
import type { PatternRule } from '../rule';
import { sumOf } from '../steps';
import { wholeTrace } from '../walk';

const schema = z.object({ ns: z.number(), places: z.array(placeSchema) });

const MOST_PLACES = 2;

/** This names the sleep that is neither pacing nor a wait for the device. */
export const hostSleep: PatternRule<z.infer<typeof schema>> = {
  name: 'host-sleep',
  pattern: schema,
  find(data, session) {
    const { hostNs, paced, loop, busyNs } = session.trace.frames;
    if (!hostNs || paced || loop === 'none') return null;
    const { calls } = wholeTrace(data, session);
    const places = placesOf(data, session, typicalStretches(data, session), (stretch) =>
      stretch.sleepNs > 0 && askingCall(calls, stretch) === NONE ? stretch.sleepNs - stretch.busyNs : 0,
    );
    const ns = Math.min(
      hostNs.sleeping,
      busyNs,
      sumOf(places, (place) => place.ns),
    );
    if (!isTelling(ns, session)) return null;
    const named = places.slice(0, MOST_PLACES);
    return {
      ns,
      places: named.map(({ count, before, after, ...place }) => ({ ns: Math.min(ns, place.ns), count, before, after })),
    };
  },
  judge: ({ ns, places }, _, session) => ({
    verdict: `The host sleeps for ${ofFrame(ns, session)} beside an idle device, and keeps no steady pace.`,
    evidence: [
      ...places.flatMap((place) => placeEvidence(place, 'of sleep')),
      'It may wait for input, a disk, a lock or another thread, which "strace -f -T" shows. Fetch input a frame ahead, or speed up what it waits for.',
    ],
    aboutNs: ns,
    parts: ['host'],
    describes: true,
  }),
};
