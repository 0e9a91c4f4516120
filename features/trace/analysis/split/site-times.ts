// Adds up the usual frames' time by the site of the call that it was spent in, or that it led up to.
import { PARTS } from '~/core/session/trace/summary';
import { NONE, type TraceTables } from '~/core/session/trace/tables';
import { isDisturbed, undisturbedValues, type Disturbed } from '../loop/disturbed';
import { sitesOf } from '../sites';
import { HOST } from './part-totals';

export interface SiteTotals {
  /** These follow PARTS. */
  partsNs: Float64Array;
  /** Of the host's part, all the sleep, and that which waited for neither a thread nor a result. */
  asleepNs: number;
  idleNs: number;
  calls: number;
  /** This row of `calls` had the longest stretch. */
  call: number;
  longestNs: number;
}

/** Marks the frames of the middle half, by length, as the frame's parts are means over them. */
export function usualFrames(edgesNs: Float64Array, loop: Disturbed): Uint8Array {
  const lengthsNs = edgesNs.subarray(1).map((endNs, frame) => endNs - edgesNs[frame]!);
  const sortedNs = undisturbedValues(loop, lengthsNs).slice().sort();
  const cut = Math.floor((sortedNs.length + 1) / 4);
  const [leastNs, mostNs] = [sortedNs[cut]!, sortedNs[sortedNs.length - 1 - cut]!];
  return new Uint8Array(lengthsNs.length).map((_, frame) =>
    Number(lengthsNs[frame]! >= leastNs && lengthsNs[frame]! <= mostNs && !isDisturbed(loop, frame)),
  );
}

export class SiteTimes {
  /** Each site has its index here. The last is for the time that no call with a stack accounts for. */
  readonly totals: SiteTotals[];
  readonly frames: number;
  private readonly isUsual: Uint8Array;
  private readonly siteOfStack: Int32Array;
  private readonly stackOfCall: Int32Array;
  /** These are the present frame, the moment up to which time has been given out, and the frame's parts by then. */
  private frame = -1;
  private atNs = 0;
  private readonly givenNs = new Float64Array(PARTS.length);

  constructor(
    tables: TraceTables,
    private readonly edgesNs: Float64Array,
    loop: Disturbed,
  ) {
    const { sites, siteOfStack } = sitesOf(tables);
    [this.siteOfStack, this.stackOfCall] = [siteOfStack, tables.calls.stack];
    this.totals = [...sites, null].map(() => ({
      partsNs: new Float64Array(PARTS.length),
      asleepNs: 0,
      idleNs: 0,
      calls: 0,
      call: NONE,
      longestNs: -1,
    }));
    this.isUsual = usualFrames(edgesNs, loop);
    this.frames = this.isUsual.reduce((sum, each) => sum + each, 0);
  }

  /** Gives a call the host's time up to a moment, through as many frames as that takes. */
  leadUpTo(call: number, toNs: number): void {
    for (;;) {
      const edgeNs = this.edgesNs[this.frame + 1] ?? Infinity;
      const ns = Math.min(toNs, edgeNs) - this.atNs;
      if (ns > 0 && this.isUsual[this.frame]) this.totalsOf(call, ns).partsNs[HOST]! += ns;
      this.atNs += Math.max(0, ns);
      if (!(toNs >= edgeNs) || edgeNs === Infinity) return;
      this.frame++;
      this.givenNs.fill(0);
    }
  }

  /** Gives a call the gap before it, in which its thread slept for so long. */
  sleepUpTo(call: number, toNs: number, { asleepNs, idleNs }: Pick<SiteTotals, 'asleepNs' | 'idleNs'>): void {
    const gapNs = toNs - this.atNs;
    if (!(gapNs > 0 && asleepNs > 0)) return;
    const totals = this.totalsOf(call, -1);
    const beforeNs = totals.partsNs[HOST]!;
    this.leadUpTo(call, toNs);
    const usualShare = (totals.partsNs[HOST]! - beforeNs) / gapNs;
    totals.asleepNs += usualShare * asleepNs;
    totals.idleNs += usualShare * idleNs;
  }

  /** Takes a paced loop's sleep out of the host's part. */
  leaveOut(sleep: 'asleepNs' | 'idleNs'): void {
    for (const totals of this.totals) totals.partsNs[HOST]! -= totals[sleep];
  }

  /** Gives a call the time up to a moment of the present frame, whose parts have grown to `partsNs` by then. */
  spend(call: number, toNs: number, partsNs: Float64Array): void {
    const ns = toNs - this.atNs;
    this.atNs = toNs;
    if (!this.isUsual[this.frame]) return;
    const totals = this.totalsOf(call, ns);
    totals.partsNs[HOST]! += ns;
    for (let part = HOST + 1; part < PARTS.length; part++) {
      const grownNs = partsNs[part]! - this.givenNs[part]!;
      this.givenNs[part] = partsNs[part]!;
      totals.partsNs[part]! += grownNs;
      totals.partsNs[HOST]! -= grownNs;
    }
  }

  count(call: number): void {
    if (this.isUsual[this.frame]) this.totalsOf(call, 0).calls++;
  }

  private totalsOf(call: number, ns: number): SiteTotals {
    const site = this.siteOfStack[this.stackOfCall[call] ?? NONE] ?? NONE;
    const totals = this.totals[site === NONE ? this.totals.length - 1 : site]!;
    if (ns > totals.longestNs && call < this.stackOfCall.length) {
      totals.call = call;
      totals.longestNs = ns;
    }
    return totals;
  }
}
