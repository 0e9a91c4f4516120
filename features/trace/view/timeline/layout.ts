// Where things lie on the timeline, in CSS pixels from its top left before scrolling.
import { MAX_SLICE_LANES, type Counter, type LaneGroup, type Outline } from '../../analysis/timeline/model';

export const GUTTER = 148;
export const RULER = 24;
/** A lane is at least this tall, and grows where there is room. */
export const LANE = 22;
const TALLEST_LANE = 64;
const LANE_GAP = 2;
const PADDING = 8;
/** A folded track and the head of the unfolded clocks have this height. */
export const HEAD = 26;
const FOLDED_LANE = 12;
/** Spans take the topmost free lane, so the first few stand for all. */
const MOST_FOLDED_LANES = 8;
/** That does not hold where each lane is another quiet thread. These are a quarter of the lanes that a slice can have. */
const MOST_QUIET_LANES = MAX_SLICE_LANES / 4;
const COUNTER = 38;
const FOLDED_CLOCKS = 52;

export interface Band {
  top: number;
  height: number;
}

export interface LaneBand extends Band {
  lane: number;
  isPinned: boolean;
}

export interface Track extends Band {
  id: string;
  kind: LaneGroup['kind'] | 'clocks';
  name: string;
  detail: string;
  isFolded: boolean;
  /** The user has pinned it. It is `isPinned` only if there is also room to hold it in sight. */
  wantsPin: boolean;
  isPinned: boolean;
  lanes: LaneBand[];
  /** In a folded track, they all have its whole height. */
  counters: (Band & { index: number; counter: Counter })[];
}

export interface TrackChoices {
  /** By a track's id. The clocks and the quiet threads are folded unless this says otherwise. */
  folded: Record<string, boolean>;
  pinned: readonly string[];
}

export interface TimelineLayout {
  /** From the top down, the pinned ones first. */
  tracks: Track[];
  /** By lane number. The lanes of a folded track share one band. */
  lanes: LaneBand[];
  /** Where the part that scrolls begins. */
  pinnedHeight: number;
  height: number;
}

type Group = Pick<Track, 'id' | 'kind' | 'name' | 'detail'> &
  Pick<LaneGroup, 'lanes' | 'thread' | 'isQuiet'> & { first: number };

function startsFolded({ kind, thread, isQuiet = false }: Omit<Group, 'first'>, { mainThread }: Outline): boolean {
  return kind === 'clocks' || (isQuiet && thread !== mainThread);
}

/** What makes the frame comes first, however many other threads there are. A thread's ranges lie just above it. */
function groupsOf({ laneGroups, counters, mainThread }: Outline): Group[] {
  let first = 0;
  const groups: Group[] = laneGroups.map((group) => ({ ...group, first: (first += group.lanes) - group.lanes }));
  const name = counters.some(({ unit }) => unit === 'Hz') ? 'Clocks' : 'Sensors';
  if (counters.length > 0) groups.push({ id: 'clocks', kind: 'clocks', name, detail: '', first, lanes: 0 });
  const rankOf = ({ kind, thread }: Group): number =>
    kind === 'frames' ? -3 : thread === undefined ? -1 : thread === mainThread ? -2 : thread;
  return groups.sort((a, b) => rankOf(a) - rankOf(b));
}

/** Lanes share about half of the window's height. They go by the window, so that nothing moves when a panel opens. */
function laneHeightFor(outline: Outline, windowHeight: number): number {
  const open = outline.laneGroups.filter((group) => !startsFolded(group, outline));
  const lanes = open.reduce((sum, group) => sum + group.lanes, 0);
  const spare =
    0.52 * windowHeight - RULER - (outline.counters.length > 0 ? FOLDED_CLOCKS : 0) - 2 * PADDING * open.length;
  return Math.floor(Math.max(LANE, Math.min(spare / lanes - LANE_GAP, windowHeight / 16, TALLEST_LANE)));
}

export function layoutOf(outline: Outline, { folded, pinned }: TrackChoices, windowHeight: number): TimelineLayout {
  const laneHeight = laneHeightFor(outline, windowHeight);
  const groups = groupsOf(outline);
  const pins = pinned.flatMap((id) => groups.find((group) => group.id === id) ?? []);
  const lanes: LaneBand[] = [];
  let [top, pinnedHeight] = [RULER, RULER];
  const tracks = [...pins, ...groups.filter((group) => !pins.includes(group))].map((group): Track => {
    const isClocks = group.kind === 'clocks';
    const isFolded = folded[group.id] ?? startsFolded(group, outline);
    const [shut, open] = isClocks
      ? [FOLDED_CLOCKS, HEAD + outline.counters.length * COUNTER]
      : [HEAD, 2 * PADDING + group.lanes * (laneHeight + LANE_GAP) - LANE_GAP];
    const height = isFolded ? shut : open;
    const wantsPin = pins.includes(group);
    const isPinned = wantsPin && top === pinnedHeight && top + height <= windowHeight / 3;
    const own = Array.from({ length: group.lanes }, (_, at) => ({
      lane: group.first + at,
      top: top + (isFolded ? (HEAD - FOLDED_LANE) / 2 : PADDING + at * (laneHeight + LANE_GAP)),
      height: isFolded ? FOLDED_LANE : laneHeight,
      isPinned,
    }));
    for (const band of own) lanes[band.lane] = band;
    const counters = (isClocks ? outline.counters : []).map((counter, index) => ({
      ...(isFolded ? { top, height } : { top: top + HEAD + index * COUNTER, height: COUNTER }),
      index,
      counter,
    }));
    top += height;
    if (isPinned) pinnedHeight = top;
    const drawn = isFolded ? own.slice(0, group.isQuiet ? MOST_QUIET_LANES : MOST_FOLDED_LANES) : own;
    return { ...group, top: top - height, height, isFolded, wantsPin, isPinned, lanes: drawn, counters };
  });
  return { tracks, lanes, pinnedHeight, height: top };
}

/** The tracks that reach into a stretch of the canvas's height, each with those of its lanes and counters that do. */
export function tracksBetween(layout: TimelineLayout, scrollTop: number, from: number, to = from): Track[] {
  return layout.tracks.flatMap((track) => {
    const [upper, lower] = track.isPinned
      ? [from, to]
      : [Math.max(from, layout.pinnedHeight) + scrollTop, to + scrollTop];
    const reaches = ({ top, height }: Band): boolean => top + height + LANE_GAP > upper && top <= lower;
    if (upper > lower || track.top + track.height <= upper || track.top > lower) return [];
    return { ...track, lanes: track.lanes.filter(reaches), counters: track.counters.filter(reaches) };
  });
}

/** The lane above or below this one as they are shown. A folded track counts as one. */
export function laneBeside({ tracks, lanes }: TimelineLayout, lane: number, step: -1 | 1): number | undefined {
  const shown = tracks.flatMap((track) => (track.isFolded ? track.lanes.slice(0, 1) : track.lanes));
  return shown[shown.findIndex(({ top }) => top === lanes[lane]?.top) + step]?.lane;
}
