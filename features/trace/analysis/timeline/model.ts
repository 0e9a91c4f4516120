// What the window may ask of a trace's timeline, and what it is told. It never holds the trace itself.
import type { OwnPlace, Site } from '~/core/session/trace/sites';

/** A span's colour: a kind of cost, a call that only waits, or a frame that is usual, or late or slow. */
export const TONES = ['host', 'allocate', 'transfer', 'launch', 'compute', 'wait', 'frame', 'late'] as const;
export type Tone = (typeof TONES)[number];

export interface TimeRange {
  fromNs: number;
  toNs: number;
}

/** The frames, a thread's ranges, a thread or a queue. Spans that overlap lie in separate lanes, which are numbered through all groups. */
export interface LaneGroup {
  /** It stays the same while a trace grows. */
  id: string;
  kind: 'frames' | 'ranges' | 'thread' | 'queue';
  name: string;
  detail: string;
  lanes: number;
  /** A thread and its ranges have its index into the trace's `threads`. */
  thread?: number;
  /** The thread enqueues nothing and is hardly ever in a call, as one that runs a driver's callbacks. */
  isQuiet?: boolean;
}

/** A track of the board, with the range of its readings. */
export interface Counter {
  name: string;
  unit: string;
  low: number;
  high: number;
}

export interface FrameOutline {
  /** Three frames in a row that are near the median. */
  typical: TimeRange;
  /** Frames are late against a budget or a paced loop's period. With neither, the outliers are flagged as slow. */
  flagged: { why: 'budget' | 'period' | 'outlier'; limitNs: number; count: number };
  /** Each bar covers some frames, and has the row and the busy time of the slowest. */
  bars: (TimeRange & { frame: number; busyNs: number; isFlagged: boolean })[];
}

export interface Outline {
  endNs: number;
  /** It is null without a loop. */
  frames: FrameOutline | null;
  /** From the first command's call to the end of the last work, or the whole trace if there is none. */
  work: TimeRange;
  /** From the first frame's start to the last one's end; null without a loop. */
  loop: TimeRange | null;
  /** What the time before and after the loop is called. */
  outside: { before: string; after: string };
  /** The thread whose calls mark the frames, or else the one that enqueued the first command. */
  mainThread: number;
  laneGroups: LaneGroup[];
  counters: Counter[];
  /** Commands that were enqueued, and how many of them the queues' lanes show. */
  commands: { enqueued: number; shown: number };
  /** When the first command with no times was enqueued, and whether none after it has any, as when a program is ended. */
  untimed: { fromNs: number; isTail: boolean } | null;
}

/** A row of equal columns of time. */
export interface Columns {
  fromNs: number;
  nsPerColumn: number;
  columns: number;
}

/** One slice holds at most so many columns and lanes. */
export const MAX_COLUMNS = 8192;
export const MAX_SLICE_LANES = 256;

export interface SliceRequest extends Columns {
  lanes: number[];
  counters: number[];
  search: string;
}

export interface LaneSlice {
  /** The spans wide enough to be drawn singly, in order. `tone` is an index into TONES. */
  boxes: { startNs: Float64Array; endNs: Float64Array; tone: Uint8Array; label: string[] };
  /** For each column, the share of it that the narrower spans fill: 0 with none, else 1 to 255. */
  busy: Uint8Array;
  /** For each column, the tone that takes most of that time. */
  tone: Uint8Array;
}

/** The least and greatest reading in force during each column; NaN where there is none. */
export interface CounterSlice {
  low: Float64Array;
  high: Float64Array;
}

/** A stretch that the main thread spent outside OpenCL, with the line of the call that ended it, if that is known. */
export interface Pause extends TimeRange {
  line: string | null;
}

export interface Slice {
  lanes: LaneSlice[];
  /** The pauses that are wide enough for a label, and the lane that they lie in. */
  pauses: { lane: number; list: Pause[] };
  counters: CounterSlice[];
  /** For each column, 1 if a failed call, or one that the search finds, begins in it. */
  failed: Uint8Array;
  found: Uint8Array;
}

/** What can be selected. A command goes by the row of the call that enqueued it. */
export interface Item {
  kind: 'call' | 'command' | 'frame' | 'range';
  row: number;
}

/** An item or its neighbour in its lane, whatever is nearest to a point, or the late or slow frame beside a moment. */
export type Target =
  | { item: Item; step?: -1 | 1 }
  | { lane: number; timeNs: number; reachNs: number }
  | { flaggedFromNs: number; step: -1 | 1 };

export interface Place extends TimeRange {
  lane: number;
}

export interface Located {
  item: Item;
  title: string;
  place: Place;
}

export interface Link extends Located {
  relation: 'command' | 'call' | 'awaited' | 'creation';
}

/** Names and values under a heading. */
export interface Section {
  title: string;
  facts: Record<string, string | null>;
  /** The declared types of the facts that are a kernel's parameters. */
  types?: Record<string, string>;
  note?: string;
}

export interface Details extends Located {
  tone: Tone;
  sections: Section[];
  /** Where in the program a call was made. */
  site?: Site | null;
  /** A call's stack, the innermost function first. */
  stack?: { place: OwnPlace; isOwn: boolean }[];
  /** For a launch, its kernel's row of `objects`. */
  kernel: number | null;
  links: Link[];
}

export interface Total {
  count: number;
  ns: number;
}

/** What lies in a stretch of time. Each list has the costliest few. A partial time leaves out commands that were not timed. */
export interface Totals {
  /** The frames that lie wholly within it. */
  frames: Total;
  /** The time in which any command ran. It is null without device times. */
  busy: { ns: number; isPartial: boolean } | null;
  /** The main thread's time between its calls. */
  outsideNs: number;
  /** These are sums over all threads, and over all queues. */
  kinds: { tone: Tone; inCallsNs: number; onDeviceNs: number }[];
  calls: (Total & { name: string })[];
  kernels: (Total & { name: string; isPartial: boolean })[];
  /** `beforeNs` is the main thread's time outside OpenCL that led up to the line's calls. */
  lines: (Total & { site: Site; beforeNs: number })[];
}

export interface SearchRequest {
  text: string;
  from: { call: number } | { timeNs: number };
  step: -1 | 1;
}

export interface Found {
  count: number;
  /** The call reached, and its place among those found, from 1. */
  match: { call: number; position: number } | null;
}

/** Frame times, thinned for drawing. Each bar stands for `framesPerBar` frames, and shows the slowest of them. */
export interface FrameBars {
  framesPerBar: number;
  bars: { frame: number; totalNs: number; partsNs: number[] }[];
}
