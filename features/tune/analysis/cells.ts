// A captured kernel's samples, as a sweep's results and tables hold them.
import { OPENINGS } from '~/core/diagnostics/openings';
import type { Result, RunSettings, Skipped } from '~/core/session/schema';
import type { Tables } from '~/core/session/tables';
import type { Configuration, Workbench } from '~/core/session/workbench';
import { estimateMedian, isPrecise } from '~/core/stats/estimate';

/** It adds the samples to `tables`. A replay does not count a burst's page faults or its CPU time. */
export function cellsOf(
  { kernel, label, global }: Workbench,
  entries: readonly (Configuration & { rounds: number[][] })[],
  tables: Tables,
  governor: RunSettings['governor'],
): { results: Result[]; skipped: Skipped[] } {
  const key = { experiment: 'kernel', bytes: 0 };
  const conditions = { kernel: label ?? kernel, global: global.join('x'), ...(governor && { governor }) };
  const results = entries.flatMap(({ variant, medianNs, rounds }): Result[] => {
    if (medianNs === null || rounds.length === 0) return [];
    rounds.forEach((samples, round) => {
      const burst = tables.bursts.length;
      tables.bursts.push({
        ...{ burst, ...key, variant, governor: governor ?? '', local: '', round, worker: 0, runs: samples.length },
        ...{ startNs: 0, endNs: 0, cpu: -1, referenceNs: 0, pageFaults: 0, systemNs: 0, userNs: 0 },
      });
      tables.samples.push(...samples.map((ns) => ({ burst, metric: 'compute', phase: 'warm', ns })));
    });
    const estimate = estimateMedian(rounds);
    return [
      {
        ...{ ...key, variant, metric: 'compute', conditions, n: rounds.flat().length, ...estimate },
        ...{ estimator: 'median', rounds: rounds.length, firstNs: null, bindingNs: 0 },
        ...{ pageFaults: 0, systemNs: null, userNs: null },
        marks: isPrecise(estimate) ? ['host-timed'] : ['noisy', 'host-timed'],
      },
    ];
  });
  const skipped = entries.flatMap(({ variant, fate, reason }): Skipped[] => {
    const opening = fate === 'wrong-output' ? `${OPENINGS.output}: ` : '';
    return reason === null ? [] : [{ ...key, variant, kind: 'failed', reason: opening + reason }];
  });
  return { results, skipped };
}
