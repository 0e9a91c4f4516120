// What advice says. It is worked out from a session each time, and is never saved.
import type { Site } from '~/core/session/trace/sites';
import type { Part } from '~/core/session/trace/summary';

/** A saving and its range are in nanoseconds a frame. */
export interface Saving {
  ns: number;
  lowNs: number;
  highNs: number;
}

export interface Evidence {
  text: string;
  /** A click selects this on the timeline: a row of `calls`, or a stretch of time. */
  call?: number;
  span?: { startNs: number; endNs: number };
}

export interface FindingSite extends Site {
  /** It is one of the `callers` of an earlier site. */
  isCaller?: true;
}

export interface Finding {
  rule: string;
  /** The verdict is one sentence. */
  verdict: string;
  evidence: Evidence[];
  /** The name of the kernel that it is about. */
  kernel?: string;
  /** Where the evidence's calls are in the user's code, the chief place first, and then the places that led there. */
  sites: FindingSite[];
  /** The saving is for this fix alone. An estimate comes from measurement; a bound is only a ceiling. */
  savingNsPerFrame?: number;
  savingKind?: 'estimate' | 'bound';
  savingRangeNs?: [low: number, high: number];
  /** A second figure under another assumption, such as "if the program must still copy". Null where that gains nothing. */
  alternative?: { condition: string; saving: Saving | null };
  /** The time in a frame that it accounts for, which gives its place in the order. Without this, that is its saving. */
  aboutNs?: number;
  /** It says where time goes, and not why. A fix or a cause for the same time then comes before it. */
  describes?: boolean;
  /** It says how far the figures can be trusted, and is no fault of the program's. The summary gives it one line. */
  isCaveat?: boolean;
  /** A library makes the calls, and offers its user no way to change them. It then has no saving, and comes last. */
  isOutOfReach?: true;
  /** The parts of the frame that the saving, or the time that it is about, comes out of. */
  parts?: Part[];
  /** The code before and after the fix has a few lines each. */
  before?: string;
  after?: string;
  /** This is the next step. `kernel` is a row of `objects`, and `call` its launch; `page` is one of the Board or Kernels view. */
  next?:
    | { to: 'workbench'; kernel: number; call: number }
    | { to: 'governor-comparison' }
    | { to: 'doctor' }
    | { to: 'trace-again'; variable: string }
    | { to: 'view'; id: string; page?: string };
}

/** A fix that was looked at, and does not help here or could not be judged. */
export interface Checked {
  rule: string;
  reason: string;
  /** The verdict is "cannot tell". Without this it is "does not help". */
  unjudged?: boolean;
  /** Why it cannot be told, if more measuring may cure that: it has no figure yet, or its interval is too wide. */
  cause?: 'unmeasured' | 'noise';
  /** This step would settle it, where more measuring cannot. */
  next?: Finding['next'];
  /** A verdict may rest on this range of what a traced frame saves. A loss is negative. */
  savingRangeNs?: [low: number, high: number];
}

export interface LargePart {
  part: Part;
  /** These are the part's time in a frame, and its share of the frame. */
  ns: number;
  share: number;
  /** It is not wholly measured. */
  estimated: boolean;
  kernels: { kernel: string; ns: number }[];
  /** Where no kernel is named, these are the places in the user's code that have the most of it. */
  lines: { site: Site; ns: number }[];
}

export interface Advice {
  /** A rule has one finding at most, and the one that accounts for most of the frame comes first. */
  findings: Finding[];
  checked: Checked[];
  /** The frame that the savings are shares of, if there are any. It leaves out the tracer's own work. */
  savingsFrameNs?: number;
  /** All the estimates together, with no overlap counted twice. */
  combinedSavingNsPerFrame?: number;
  /** These show where a trace's frame goes, if no fix has an estimate. */
  largestParts?: LargePart[];
}
