import { PARTS, type Part } from '~/core/session/trace/summary';

/** These are places in PARTS. */
export const [HOST, ALLOCATE, TRANSFER, LAUNCH, COMPUTE] = [0, 1, 2, 3, 4];

/** The reasons why time may be attributed on other grounds than a command's own timestamps. */
export const Doubt = {
  /** The command is taken to last as long as a sample of its kind. */
  sampled: 0,
  /** The time comes from host times alone. */
  guessed: 1,
  /** The time was moved from its part to allocation. */
  deferred: 2,
  /** The time lies in a first use whose deferred cost the trace cannot tell. */
  unknownFirstUse: 3,
  /** The time lies in a pause outside OpenCL that is taken for a wait. */
  callback: 4,
} as const;

/** A doubt matters if it touches this share of the time of this share of the frames. */
const SHARE_OF_FRAME = 0.01;
const SHARE_OF_FRAMES = 0.25;

/** Adds up the time of each part, for start-up, for the frames or for shut-down. */
export class PartTotals {
  /** The present frame's time in each part. Host time is whatever is left, and need not be added. */
  readonly partsNs = new Float64Array(PARTS.length);
  /** The compute time of each kernel, over all frames. */
  readonly kernelsNs: Float64Array;
  /** Compute that cannot be put down to one kernel. */
  sharedNs = 0;
  buildNs = 0;
  /** The time of all parts but the host, over all frames. */
  claimedNs = 0;
  /** The time spent waiting for user events and semaphores. */
  externalWaitNs = 0;
  private readonly doubtsNs = new Float64Array(Object.keys(Doubt).length * PARTS.length);
  private readonly doubtedFrames = new Int32Array(this.doubtsNs.length);
  private frames = 0;

  constructor(kernels: number) {
    this.kernelsNs = new Float64Array(kernels);
  }

  doubt(doubt: number, part: number, ns: number): void {
    this.doubtsNs[doubt * PARTS.length + part]! += ns;
  }

  /** Adds time to a part, except for a share that is deferred allocation. */
  add(part: number, ns: number, deferredShare = 0): void {
    this.partsNs[part]! += ns * (1 - deferredShare);
    if (part !== HOST) this.claimedNs += ns;
    if (deferredShare === 0) return;
    this.partsNs[ALLOCATE]! += ns * deferredShare;
    this.doubt(Doubt.deferred, part, ns * deferredShare);
  }

  endFrame(lengthNs: number): void {
    this.frames++;
    for (let part = 0; part < PARTS.length; part++) this.partsNs[part] = 0;
    for (let at = 0; at < this.doubtsNs.length; at++) {
      if (this.doubtsNs[at]! > SHARE_OF_FRAME * lengthNs) this.doubtedFrames[at]!++;
      this.doubtsNs[at] = 0;
    }
  }

  doubtedParts(doubt: number): Part[] {
    return PARTS.filter((_, part) => this.doubtedFrames[doubt * PARTS.length + part]! > SHARE_OF_FRAMES * this.frames);
  }
}
