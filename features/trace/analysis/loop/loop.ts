import type { TraceSummary } from '~/core/session/trace/summary';

/** A program's frames, and how they were found. */
export interface Loop {
  how: 'found' | 'named' | 'marked' | 'none';
  /** Each frame's start, and then the last one's end, in whole nanoseconds. */
  edgesNs: Float64Array;
  /** The threads whose calls make the frames. */
  threads: number[];
  /** Threads that launch kernels in loops of their own meanwhile. */
  otherLoopThreads: number[];
  /** So many frames came before these, and are part of start-up. */
  warmUp?: number;
  disturbed?: TraceSummary['frames']['disturbed'];
  other?: TraceSummary['frames']['other'];
  /** Where the host runs ahead, `edgesNs` are the device's. These are then the edges and the median of the frames' calls. */
  enqueued?: { edgesNs: Float64Array; medianNs: number };
}
