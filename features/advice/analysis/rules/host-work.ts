import * as z from 'zod';
import type { TraceSession } from '~/core/session/schema';
import type { TraceData } from '~/core/session/trace';
import { keptSite } from '~/core/session/trace/sites';
import { NONE } from '~/core/session/trace/tables';
import { printable } from '~/core/text';
import { formatBytes, formatNs, formatShare } from '~/core/units/format';
import { Role } from '~/features/trace/analysis/meanings';
import { siteOf } from '~/features/trace/analysis/sites';
import { isOwn } from '~/features/trace/analysis/sites/wording';
import { ofFrame } from '../gate';
import { isTelling, LARGE_SHARE, LONG_NS, placeEvidence, placeSchema, placesOf, sidesOf } from '../host/places';
import { helperCalls, typicalStretches, type Stretch } from '../host/stretches';
import { tracerNs } from '../program-frame';
import { advice, type Draft, type PatternRule } from '../rule';
import { medianBy, sumOf } from '../steps';
import { wholeTrace } from '../walk';

const schema = z.object({
  ns: z.number(),
  /** The thread also waited this long for a core during that work. */
  descheduledNs: z.number(),
  /** A place has `map` if memory is mapped there. With `byLibrary`, one call into a library maps it and does the work. */
  places: z.array(
    placeSchema.extend({ map: z.object({ call: z.number(), bytes: z.number(), byLibrary: z.boolean() }).nullable() }),
  ),
  /** The device ran for this share of the first place. */
  overlap: z.number(),
});

type HostWork = z.infer<typeof schema>;

const MOST_PLACES = 3;
/** A further place is named from this share of the work up. */
const NAMED_SHARE = 0.15;
/** A CPU clock that goes in ticks of 10 ms reads one stretch to within a standard error of half a tick. */
const TICK_ERROR_NS = 5e6;
/** Linux lets a thread run for about this long before another has its turn. */
const TIME_SLICE_NS = 3e6;

/** A user's own work may lie under a library's map too, as after getMat, but then the library is entered twice. */
function isOneLibraryCall(data: TraceData, first: number, second: number): boolean {
  const [one, other] = [siteOf(data, first), siteOf(data, second)];
  if (!one?.entry || !other) return false;
  return (
    one.entry === other.entry && one.file === other.file && one.line === other.line && one.address === other.address
  );
}

function find(data: TraceData, session: TraceSession): HostWork | null {
  const { frames, kernels, scheduling } = session.trace;
  if (kernels.length === 0 && frames.loop === 'none') return null;
  const { calls } = wholeTrace(data, session);
  // Work is what is left of a stretch beside its sleep, so it may be all error.
  const errorNs = scheduling === 'coarse' ? (2 * TICK_ERROR_NS) / Math.sqrt(frames.count) : 0;
  const workOf = ({ before, after, workNs, sleepNs, busyNs }: Stretch): number => {
    const isPolling = calls.roles[before] === Role.poll && calls.roles[after] === Role.poll;
    return workNs - (isPolling ? busyNs : 0) - (sleepNs > 0 ? errorNs : 0);
  };
  const stretches = typicalStretches(data, session);
  const found = placesOf(data, session, stretches, workOf);
  // The wait for a core during long work is the machine's, and would make that work look like a small share.
  const stolenOf = (stretch: Stretch): number => (stretch.workNs >= TIME_SLICE_NS ? stretch.descheduledNs : 0);
  const descheduledNs = medianBy(stretches, (own) => sumOf(own, stolenOf));
  const frameNs = frames.busyNs - descheduledNs;
  const places = found.map(({ stretch, ...place }, rank) => {
    const { map, after } = stretch;
    const helper = rank < MOST_PLACES ? helperCalls(data, session, stretch) : null;
    return {
      ...place,
      ...(helper && sidesOf(data, session, helper)),
      map: map === NONE ? null : { call: map, bytes: calls.bytes(map), byLibrary: isOneLibraryCall(data, map, after) },
    };
  });
  // Another thread's calls may fill a stretch, which is then no host time.
  const mostNs = (frames.hostNs?.working ?? frames.partsNs.host) - tracerNs(session.trace);
  const ns = Math.min(
    mostNs,
    frames.busyNs,
    sumOf(places, (place) => place.ns),
  );
  const fallbackNs = Math.min(
    ns,
    sumOf(places, (place) => (place.map?.byLibrary ? place.ns : 0)),
  );
  const isFallback = frames.loop !== 'none' && fallbackNs >= LARGE_SHARE * frameNs;
  // A busy machine stretches the calls too, so long work is also weighed with its own wait against the whole frame.
  const isHeldUp = frames.loop !== 'none' && ns >= LONG_NS && isTelling(ns + descheduledNs, session);
  if (!found[0] || !(isTelling(ns, session, frameNs) || isFallback || isHeldUp)) return null;
  const { busyNs, startNs, endNs } = found[0].stretch;
  return {
    ns,
    descheduledNs,
    places: places
      .filter((place, rank) => rank === 0 || (rank < MOST_PLACES && place.ns >= NAMED_SHARE * ns))
      .map((place) => ({ ...place, ns: Math.min(place.ns, ns) })),
    overlap: busyNs / (endNs - startNs),
  };
}

function evidenceOf(place: HostWork['places'][number], doing: string): Draft['evidence'] {
  if (!place.map) return placeEvidence(place, doing);
  const { call, bytes } = place.map;
  return [{ text: `${formatNs(place.ns)} ${doing} lies between a map of ${formatBytes(bytes)} and its unmap.`, call }];
}

export const hostWork: PatternRule<HostWork> = {
  name: 'host-work',
  pattern: schema,
  find,
  judge({ ns, descheduledNs, places, overlap }, _, session) {
    const { trace } = session;
    const { hostNs, helpedNs, loop, medianNs } = trace.frames;
    const map = places[0]?.map;
    const { library = null, entry = null } = keptSite(trace, map?.call) ?? {};
    const amount =
      loop === 'none' ? `${formatNs(ns)} of the run (${formatShare(ns / medianNs)})` : ofFrame(ns, session);
    const isHelped = helpedNs >= ns / 2;
    const isFallback = Boolean(map?.byLibrary);
    const fault = isFallback
      ? `The host works for ${amount}, chiefly on memory that ${printable(library || 'a library')} has mapped: ${printable(entry || 'that call')} seems to fall back to the CPU`
      : `The host ${hostNs ? 'works' : 'works or sleeps'} outside OpenCL for ${amount}`;
    const site = keptSite(trace, places[0]?.before.call);
    // Work between two calls into a library is the user's own, unless no code is.
    const isLibrarys = isFallback || (site !== null && !isOwn(site));
    return {
      verdict: `${fault}.`,
      ...(isLibrarys && { fault, traced: { variant: isFallback ? 'fallback' : 'work' } }),
      evidence: [
        ...places.flatMap((place) => evidenceOf(place, hostNs ? 'of work' : 'on the host')),
        descheduledNs >= NAMED_SHARE * ns &&
          `On this busy machine it also waits ${formatNs(descheduledNs)} for a core there.`,
        !hostNs && 'This trace cannot tell work from sleep.',
        isHelped && 'Other threads do most of that work, while the frame’s thread waits for them.',
        advice(
          isFallback
            ? 'A library does that where it has no kernel for an operation, or for its type, size or parameters. Try others, or write that step as a kernel.'
            : `Profile the code there, as with "perf record -g". Make it faster${isHelped ? ', share it among more threads, or move it into a kernel' : overlap < 0.5 ? ', move it into a kernel, or let it run while the device works' : ' or move it into a kernel, since the device already works beside it'}.`,
        ),
      ],
      aboutNs: ns,
      parts: ['host'],
      describes: !isFallback,
    };
  },
};
