import type { CapturedFrame } from '~/core/session/captured';
import type { StepOf } from '~/core/session/captured/steps';
import { alignmentOf } from './objects';

type Host = StepOf<'write'>['host'];

/** Joins the transfers whose host memory overlaps or touches into arrays, so that no address is kept. */
export class HostArrays {
  private readonly ranges: { start: bigint; end: bigint; host: Host }[] = [];

  /** Its array and its offset are filled in by `settle`. */
  host(start: bigint, bytes: number, { rowPitch, slicePitch }: Pick<Host, 'rowPitch' | 'slicePitch'>): Host {
    const host = { array: 0, offset: 0, rowPitch, slicePitch };
    this.ranges.push({ start, end: start + BigInt(bytes), host });
    return host;
  }

  settle(): CapturedFrame['hostArrays'] {
    const arrays: { start: bigint; end: bigint }[] = [];
    for (const { start, end, host } of this.ranges.sort((a, b) => Number(a.start - b.start))) {
      if (start > (arrays.at(-1)?.end ?? -1n)) arrays.push({ start, end });
      const array = arrays.at(-1)!;
      if (end > array.end) array.end = end;
      Object.assign(host, { array: arrays.length - 1, offset: Number(start - array.start) });
    }
    return arrays.map(({ start, end }) => ({ bytes: Number(end - start), alignment: alignmentOf(start) }));
  }
}
