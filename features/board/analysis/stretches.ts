import type { Row } from '~/core/session/tables';

/** When an experiment ran, from the start of the run. */
export interface ExperimentSpan {
  experiment: string;
  fromNs: number;
  toNs: number;
}

/** Experiments run one after another, so each has the time from its first burst to its last. */
export function experimentSpans(
  bursts: readonly Pick<Row<'bursts'>, 'experiment' | 'startNs' | 'endNs'>[],
): ExperimentSpan[] {
  const spans = new Map<string, ExperimentSpan>();
  for (const { experiment, startNs, endNs } of bursts) {
    const span = spans.get(experiment);
    if (span) span.toNs = Math.max(span.toNs, endNs);
    else spans.set(experiment, { experiment, fromNs: startNs, toNs: endNs });
  }
  return [...spans.values()];
}
