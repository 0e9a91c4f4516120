// Figures from benchmarks, and sums on them. A figure that is missing carries its reason through every step.
import { mean, median, sampleStandardDeviation } from 'simple-statistics';
import { intervalAtLook } from '~/core/stats/estimate';
import type { Saving } from './finding';
import type { Benchmark } from '~/core/session/advice';

/** `missing` is a sentence; null where the benchmark was never run, which the session explains. */
interface Missing {
  missing: string | null;
  /** The device cannot run it, so more measuring gives no figure. */
  isUnsupported?: boolean;
}

export type Measured = Saving | Missing;

/** Student's t at 95%, for rounds too few for an interval that assumes no distribution. */
const STUDENT: Record<number, number> = { 3: 4.303, 4: 3.182, 5: 2.776 };

/** The median of some values, with its 95% interval. Fewer than three give none. */
export function medianOf(values: readonly number[], looks = 1): Measured {
  if (values.length < 3) return { missing: 'There was time for too few rounds to tell.' };
  const ns = median([...values]);
  const interval = intervalAtLook(values, looks);
  if (interval) return { ns, lowNs: interval[0], highNs: interval[1] };
  const half = ((STUDENT[values.length] ?? 0) * sampleStandardDeviation([...values])) / Math.sqrt(values.length);
  const middle = mean([...values]);
  return { ns, lowNs: Math.min(middle - half, ...values), highNs: Math.max(middle + half, ...values) };
}

/** The median of what traced frames spent. Each is a measurement in itself, so a few give the range between them. */
export function tracedMedian(valuesNs: readonly number[]): Saving {
  const sorted = [...valuesNs].sort((a, b) => a - b);
  const [lowNs, highNs] = intervalAtLook(sorted) ?? [sorted[0] ?? 0, sorted.at(-1) ?? 0];
  return { ns: sorted.length > 0 ? median(sorted) : 0, lowNs, highNs };
}

/** A round's time for a variant and a metric, which is `total` unless it is named. */
export type Round = (variant: string, metric?: string) => number;

/** Any figure that is worked out round by round, such as a ratio. It `needs` every variant, or only those named. */
export function roundFigure(
  benchmark: Benchmark | undefined,
  figure: (round: Round) => number,
  needs?: readonly string[],
): Measured {
  if (!benchmark) return { missing: null };
  const { rounds, lacks, unsupported, looks } = benchmark;
  const lacking = (needs ?? Object.keys(lacks)).find((variant) => lacks[variant] !== undefined);
  if (lacking !== undefined)
    return { missing: lacks[lacking]!, ...(unsupported?.[lacking] && { isUnsupported: true }) };
  const counts = (needs ?? Object.keys(rounds)).map((variant) => rounds[variant]?.total?.length ?? 0);
  const values = Array.from({ length: counts.length && Math.min(...counts) }, (_, at) =>
    figure((variant, metric = 'total') => rounds[variant]?.[metric]?.[at] ?? NaN),
  );
  return medianOf(values.filter(Number.isFinite), looks);
}

/** Gives the time of one run of a variant. */
export function variantCost(benchmark: Benchmark | undefined, variant: string, metric = 'total'): Measured {
  return roundFigure(benchmark, (round) => round(variant, metric), [variant]);
}

/** Gives what one run of the alternative saves. The variants are compared within each round, so drift cancels. */
export function variantSaving(benchmark: Benchmark | undefined, present: string, alternative: string): Measured {
  return roundFigure(benchmark, (round) => round(present) - round(alternative), [present, alternative]);
}

/** Whether each variant's saving over the first is known to this share of itself, or to `ofCost` of the first one's time. */
export function isPrecise(
  benchmark: Benchmark,
  [present, ...others]: readonly string[],
  ofSaving: number,
  ofCost: number,
): boolean {
  const cost = variantCost(benchmark, present ?? '');
  if (!present || 'missing' in cost) return true;
  const figures = others.length > 0 ? others.map((other) => variantSaving(benchmark, present, other)) : [cost];
  return figures.every(
    (figure) =>
      'missing' in figure ||
      (figure.highNs - figure.lowNs) / 2 <= Math.max(ofSaving * Math.abs(figure.ns), ofCost * cost.ns),
  );
}

/** Passes a figure and both ends of its range through a function that only rises, or only falls. */
export function mapped(figure: Measured, change: (ns: number) => number): Measured {
  if ('missing' in figure) return figure;
  const ends = [change(figure.lowNs), change(figure.highNs)];
  return { ns: change(figure.ns), lowNs: Math.min(...ends), highNs: Math.max(...ends) };
}

/** Stretches the range to hold other answers to the same question, such as the trace's beside the proxy's. */
export function widened(figure: Measured, ...othersNs: number[]): Measured {
  if ('missing' in figure) return figure;
  return { ...figure, lowNs: Math.min(figure.lowNs, ...othersNs), highNs: Math.max(figure.highNs, ...othersNs) };
}

/** The sum is missing if any of its figures is. */
export function summed(figures: readonly Measured[]): Measured {
  const sum = { ns: 0, lowNs: 0, highNs: 0 };
  for (const figure of figures) {
    if ('missing' in figure) return figure;
    for (const key of ['ns', 'lowNs', 'highNs'] as const) sum[key] += figure[key];
  }
  return sum;
}

/** The same work on two objects differs by up to this share, depending on where they lie in memory. */
const PLACEMENT_NOISE = 0.15;

/** Gives what the second time saves of the first, or 0 if placement in memory alone may be the cause. */
export function beyondPlacementNs(beforeNs: number, afterNs: number): number {
  return Math.abs(beforeNs - afterNs) > PLACEMENT_NOISE * beforeNs ? beforeNs - afterNs : 0;
}

/** Gives the central value of each figure that is not missing. */
export function pointValues(...figures: Measured[]): number[] {
  return figures.flatMap((figure) => ('missing' in figure ? [] : [figure.ns]));
}

/** Adds the noise of the traced frames, whose middle went into the figure, to its range. */
export function withSpread(figure: Measured, tracedNs: readonly number[]): Measured {
  const traced = medianOf(tracedNs);
  if ('missing' in figure || 'missing' in traced) return figure;
  return {
    ns: figure.ns,
    lowNs: figure.lowNs - (traced.ns - traced.lowNs),
    highNs: figure.highNs + (traced.highNs - traced.ns),
  };
}
