// What the tracer adds to a trace under --capture. Calls and objects are rows of the trace's tables.

/** What the tables lack of one call. */
export interface CapturedCall {
  /** The tracer's own time just before the call began, and just after it returned. Both lie in the thread's gaps. */
  ownBeforeNs: number;
  ownAfterNs: number;
  /** What a write, or the unmap of a map for writing, left in its region. It has no padding. */
  given?: Uint8Array;
  /** What a read or a map gave the host. It has no padding, and a map that invalidates its region has none. */
  got?: Uint8Array;
  /**
   * The pitches of a call for rectangles or images, as the program gave them, so that 0 is the default. `memory` is the
   * call's `object`, and `other` is a copy's source. The host's pitches of a mapped image are the driver's answer.
   */
  pitches?: Record<'memory' | 'other' | 'host', [row: number, slice: number]> & {
    hostOrigin: [number, number, number];
  };
}

/** All of a buffer, an image or an allocation of shared virtual memory, with no padding. */
export interface Snapshot {
  /** It is never a sub-buffer or an image with a parent, but the memory behind that. */
  object: number;
  call: number;
  bytes: Uint8Array;
}

/** Why a stretch was given up. */
export const CAPTURE_FAILURES = ['limit', 'memory', 'protected', 'unreadable', 'unfinished'] as const;
export type CaptureFailure = (typeof CAPTURE_FAILURES)[number];

/** A run of one process's calls, of all its threads, for which contents were taken. */
export interface Stretch {
  /** An `opening` stretch runs from the program's start until a loop shows, and so holds all of a run that has none. */
  kind: 'opening' | 'loop';
  /** An index into the trace's `processes`. */
  process: number;
  /** Every call of that process that began in this time is in `calls`, but for queries and kernel arguments. */
  startNs: number;
  endNs: number;
  /** They are in ascending order. */
  calls: Map<number, CapturedCall>;
  /**
   * What memory held just before `call`, its first use in the stretch. There is none if that use overwrites all of it, or
   * if it was made in the stretch with no contents. Memory that the host shares has another after each wait.
   */
  before: Snapshot[];
  /** What memory held once the commands up to `call` had run, if kernels may have written it and the host has not read it. */
  after: Snapshot[];
  /** If this is set, contents are missing from `call` on. What came before is whole. */
  failure: { cause: CaptureFailure; call: number } | null;
}

export interface CapturedRecords {
  limitBytes: number;
  /** They are in order of time. */
  stretches: Stretch[];
  /** The code of each launched program that was not made from source. A linked program has its binary. */
  programs: Map<number, { origin: 'binary' | 'il'; code: Uint8Array }>;
  samplers: Map<number, { normalized: boolean; addressing: number; filter: number }>;
  /** `type` is OpenCL's constant. The pitches are 0 unless the image lies in a buffer or in the host's memory. */
  images: Map<number, { type: number; rowPitch: number; slicePitch: number }>;
}
