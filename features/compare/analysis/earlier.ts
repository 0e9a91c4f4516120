// Packs a trace's digest for the trace that repeats it, and unpacks it again.
import CRC32 from 'crc-32';
import { keptSeriesSchema, type KeptSeries, type KernelIdentity } from '~/core/session/earlier';
import type { EarlierTrace } from '~/core/session/schema';
import type { Digest } from './digest';
import { traceResult, type ResultSeries } from './series';

/** So many of a source's lines tell its likeness to another to about 5%, which is 0.5 / √100. */
const SKETCH_LINES = 100;

function checksum(text: string): string {
  return (CRC32.str(text) >>> 0).toString(36);
}

/** The checksum of the whole, then the lowest of its lines' checksums. Like sources share most of those: Broder's sketch. */
function sketchOf(code: string | null): string | null {
  if (code === null) return null;
  const lines = new Set(code.split('\n').flatMap((line) => (line.trim() ? checksum(line) : [])));
  return [checksum(code), ...[...lines].sort().slice(0, SKETCH_LINES)].join('\n');
}

/** Kernels pair as they did, but nothing of their sources or build options is left. */
export function sketched(digest: Digest): Digest {
  const hidden = (kernel: KernelIdentity): KernelIdentity => ({
    ...kernel,
    code: sketchOf(kernel.code),
    fetchedDigest: sketchOf(kernel.fetchedDigest),
    options: checksum(kernel.options),
  });
  const cells = digest.cells.map((series) => (series.kernel ? { ...series, kernel: hidden(series.kernel) } : series));
  return { ...digest, cells };
}

/** A damaged trace may have a figure that no session can hold. */
function packed(all: readonly ResultSeries[]): KeptSeries[] {
  return all.flatMap(({ key: { variant, metric }, figure: { medianNs, countPerFrame }, roundsNs, ...rest }) => {
    const kept = { variant, metric, medianNs, blocksNs: roundsNs, countPerFrame, ...rest };
    return keptSeriesSchema.safeParse(kept).data ?? [];
  });
}

function unpacked({ variant, metric, medianNs, blocksNs, countPerFrame, ...rest }: KeptSeries): ResultSeries {
  return { ...traceResult(variant, metric, medianNs, blocksNs, countPerFrame), ...rest };
}

/** Gives null if there is nothing to compare with. */
export function earlierOf(digest: Digest): EarlierTrace | null {
  const { session, cells, wholeFrames, peakCelsius, throttled, frames } = sketched(digest);
  if (!session.trace?.calls.length) return null;
  const summary = { ...session };
  delete summary.earlier;
  return {
    session: summary,
    series: packed(cells),
    ...(wholeFrames && { wholeFrames: packed(wholeFrames) }),
    ...{ peakCelsius, throttled, frames },
  };
}

/** The digest is `sketched`, so the one that it is set against must be too. */
export function digestOfEarlier({ series, wholeFrames, ...rest }: EarlierTrace): Digest {
  return {
    ...rest,
    kind: 'trace',
    cells: series.map(unpacked),
    wholeFrames: wholeFrames?.map(unpacked),
    referenceNs: null,
  };
}
