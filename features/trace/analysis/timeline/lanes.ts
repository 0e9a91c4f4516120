// Answers for any range of a lane in a time that depends on the columns asked for, and not on the spans within them.
import { columnMemory } from '~/core/column-memory';
import { firstWhere } from '../numbers';
import { TONES, type Columns, type LaneSlice, type TimeRange } from './model';
import { endOf, pack, type Packing, type Spans } from './packing';

/** A span of at least this many columns is drawn by itself. */
export const BOX_COLUMNS = 3;

/** Running totals are kept once for this many spans, which costs a little over two bytes a span. */
const BLOCK = 32;

/** The last index below `end` whose value is less than `limit`, given that `first` is one. It looks nearby first. */
function lastBefore(values: Float64Array, first: number, end: number, limit: number): number {
  let step = 1;
  for (; first + step < end && values[first + step]! < limit; step *= 2) first += step;
  while ((step >>= 1) > 0) if (first + step < end && values[first + step]! < limit) first += step;
  return first;
}

export interface LaneIndex {
  tones: Uint8Array;
  packing: Packing;
  /** For each block, the time of each tone in all the blocks before it. */
  totalsNs: Float64Array;
  blockStartNs: Float64Array;
}

function indexOf(spans: Spans): LaneIndex {
  const packing = pack(spans);
  const { rows } = packing;
  const { startNs, tones } = spans;
  const blocks = Math.floor(rows.length / BLOCK) + 1;
  const totalsNs = new Float64Array(columnMemory(blocks * TONES.length * Float64Array.BYTES_PER_ELEMENT));
  const blockStartNs = new Float64Array(blocks);
  const running = new Float64Array(TONES.length);
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at]!;
    if (at % BLOCK === 0) blockStartNs[at / BLOCK] = startNs[row]!;
    running[tones[row]!]! += endOf(spans, row) - startNs[row]!;
    if ((at + 1) % BLOCK === 0) totalsNs.set(running, ((at + 1) / BLOCK) * TONES.length);
  }
  return { tones, packing, totalsNs, blockStartNs };
}

export class Lanes {
  private readonly packing: Packing;

  constructor(
    readonly spans: Spans,
    readonly index = indexOf(spans),
  ) {
    this.packing = index.packing;
  }

  get count(): number {
    return this.packing.laneStarts.length - 1;
  }

  get spanCount(): number {
    return this.packing.rows.length;
  }

  lanesIn(group: number): number {
    return this.packing.groupStarts[group + 1]! - this.packing.groupStarts[group]!;
  }

  /** The lane that holds a row; -1 if it was left out. */
  laneOf(row: number): number {
    const { rows, groupStarts } = this.packing;
    const { startNs, group } = this.spans;
    for (let lane = groupStarts[group(row)] ?? 0; lane < (groupStarts[group(row) + 1] ?? 0); lane++) {
      const [first, end] = this.bounds(lane);
      let at = firstWhere(end, (each) => startNs[rows[each]!]! >= startNs[row]!, first);
      for (; at < end && startNs[rows[at]!] === startNs[row]; at++) if (rows[at] === row) return lane;
    }
    return -1;
  }

  /** The row at a moment, or else the nearest within `reachNs`; -1 if there is none. */
  rowAt(lane: number, timeNs: number, reachNs: number): number {
    const { rows } = this.packing;
    const { startNs } = this.spans;
    const [first, end] = this.bounds(lane);
    const after = firstWhere(end, (at) => startNs[rows[at]!]! > timeNs, first);
    const behindNs = after > first ? timeNs - endOf(this.spans, rows[after - 1]!) : Infinity;
    const aheadNs = after < end ? startNs[rows[after]!]! - timeNs : Infinity;
    if (Math.min(behindNs, aheadNs) > reachNs) return -1;
    return rows[behindNs <= aheadNs ? after - 1 : after]!;
  }

  /** The rows that begin within a range, and the one that reaches into it. */
  rowsWithin(lane: number, { fromNs, toNs }: TimeRange): Int32Array {
    const { rows } = this.packing;
    const { startNs } = this.spans;
    const [first, end] = this.bounds(lane);
    const from = firstWhere(end, (at) => startNs[rows[at]!]! >= fromNs, first);
    const to = firstWhere(end, (at) => startNs[rows[at]!]! >= toNs, from);
    return rows.subarray(from > first && endOf(this.spans, rows[from - 1]!) > fromNs ? from - 1 : from, to);
  }

  firstLaneIn(group: number): number {
    return this.lanesIn(group) > 0 ? this.packing.groupStarts[group]! : -1;
  }

  /** The empty stretch between two spans that holds a moment, with the row that ends it. */
  gapAt(lane: number, timeNs: number): (TimeRange & { next: number }) | null {
    const { rows } = this.packing;
    const { startNs } = this.spans;
    const [first, end] = this.bounds(lane);
    const after = firstWhere(end, (at) => startNs[rows[at]!]! >= timeNs, first);
    if (after === first || after === end) return null;
    const fromNs = endOf(this.spans, rows[after - 1]!);
    return fromNs < timeNs ? { fromNs, toNs: startNs[rows[after]!]!, next: rows[after]! } : null;
  }

  /** The row before or after this one in its lane; -1 at either end. */
  beside(row: number, step: -1 | 1): number {
    const { rows } = this.packing;
    const { startNs } = this.spans;
    const [first, end] = this.bounds(this.laneOf(row));
    const from = firstWhere(end, (each) => startNs[rows[each]!]! >= startNs[row]!, first);
    const at = rows.indexOf(row, from) + step;
    return at >= first && at < end ? rows[at]! : -1;
  }

  slice(lane: number, { fromNs, nsPerColumn, columns }: Columns): LaneSlice {
    const { spans } = this;
    const { totalsNs, blockStartNs } = this.index;
    const { rows } = this.packing;
    const { startNs, tones } = spans;
    const [first, end] = this.bounds(lane);
    const blocks = Math.ceil(end / BLOCK);
    const [busy, tone] = [new Uint8Array(columns), new Uint8Array(columns)];
    const boxed: number[] = [];
    const sumsNs = new Float64Array(TONES.length);

    let at = firstWhere(end, (each) => startNs[rows[each]!]! >= fromNs, first);
    if (at > first && endOf(spans, rows[at - 1]!) > fromNs) at--;
    const passedNs = this.totalsBefore(at);
    for (let column = 0; column < columns && at < end; column++) {
      const leftNs = fromNs + column * nsPerColumn;
      const rightNs = fromNs + (column + 1) * nsPerColumn;
      let seen = -1;
      let maySkip = true;
      sumsNs.fill(0);
      while (at < end && startNs[rows[at]!]! < rightNs) {
        const row = rows[at]!;
        const beginNs = startNs[row]!;
        const untilNs = endOf(spans, row);
        if (untilNs - beginNs >= BOX_COLUMNS * nsPerColumn) {
          if (boxed.at(-1) !== row) boxed.push(row);
        } else {
          seen = tones[row]!;
          sumsNs[seen]! += Math.min(untilNs, rightNs) - Math.max(beginNs, leftNs);
        }
        if (untilNs > rightNs) break;
        passedNs[tones[row]!]! += untilNs - beginNs;
        at++;
        if (!maySkip) continue;

        // All the spans from here to the last block that begins in this column lie wholly within it.
        maySkip = false;
        const next = Math.floor(at / BLOCK) + 1;
        if (next >= blocks || blockStartNs[next]! >= rightNs) continue;
        const block = lastBefore(blockStartNs, next, blocks, rightNs);
        seen = tones[rows[at]!]!;
        at = block * BLOCK;
        for (let each = 0; each < TONES.length; each++) {
          const totalNs = totalsNs[block * TONES.length + each]!;
          sumsNs[each]! += totalNs - passedNs[each]!;
          passedNs[each] = totalNs;
        }
      }
      if (seen < 0) continue;
      let filledNs = 0;
      for (let each = 0; each < TONES.length; each++) {
        filledNs += sumsNs[each]!;
        if (sumsNs[each]! > sumsNs[seen]!) seen = each;
      }
      busy[column] = Math.max(1, Math.min(255, Math.round((255 * filledNs) / nsPerColumn)));
      tone[column] = seen;
    }
    const boxes = {
      startNs: Float64Array.from(boxed, (row) => startNs[row]!),
      endNs: Float64Array.from(boxed, (row) => endOf(spans, row)),
      tone: Uint8Array.from(boxed, (row) => tones[row]!),
      label: boxed.map((row) => spans.label(row)),
    };
    return { boxes, busy, tone };
  }

  /** The time of each tone in all the spans before a place. */
  private totalsBefore(place: number): Float64Array {
    const { spans } = this;
    const block = Math.floor(place / BLOCK);
    const totalsNs = this.index.totalsNs.slice(block * TONES.length, (block + 1) * TONES.length);
    for (const row of this.packing.rows.subarray(block * BLOCK, place)) {
      totalsNs[spans.tones[row]!]! += endOf(spans, row) - spans.startNs[row]!;
    }
    return totalsNs;
  }

  private bounds(lane: number): [first: number, end: number] {
    const { laneStarts } = this.packing;
    return lane >= 0 && lane < this.count ? [laneStarts[lane]!, laneStarts[lane + 1]!] : [0, 0];
  }
}
