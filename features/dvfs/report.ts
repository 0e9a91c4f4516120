import { answer, chart, type Block } from '~/core/report/blocks';
import type { Cell } from '~/core/report/cells';
import { DOCUMENTS, WINDOW, type Reader } from '~/core/report/reader';
import { resultCell, rowResults, TRUST_FIELDS, variantFields } from '~/core/report/results';
import { tableOf, type Field } from '~/core/report/table';
import { variantsOf } from '~/core/results/select';
import type { MeasuredSession, Result } from '~/core/session/schema';
import type { Tables } from '~/core/session/tables';
import { experimentReport } from '~/features/run/report/experiment';
import { dvfsAnswer, dvfsEpisodes, dvfsResult } from './analysis';

/** These say what each metric is the time of, in the order of the tables. */
const METRICS: Record<string, string> = {
  first: 'the first launch',
  early: 'the launches just after it',
  settled: 'a launch once the speed holds',
  ramp: 'the work it takes to settle',
  best: 'a launch in the fastest stretch',
  late: 'a launch at the end',
};

const MOST_ROUNDS = 6;

function timeCell(result: Result | undefined, tone?: 'strong'): Cell {
  return result?.medianNs === 0 ? { text: 'none', tone } : resultCell(result, tone);
}

/** Each variant's launches, with its first rounds laid over each other. */
function roundCharts(session: MeasuredSession, tables: Tables): Block[] {
  return variantsOf(session, 'dvfs').flatMap((variant) => {
    const settled = dvfsResult(session, variant, 'settled');
    const series = (settled ? dvfsEpisodes(tables, settled).slice(0, MOST_ROUNDS) : []).map(({ launches }) => ({
      name: '',
      colour: 'compute',
      points: launches.map(({ timeNs, ns }) => ({ x: timeNs, y: ns })),
    }));
    const rounds = series.length > 1 ? `, in ${series.length} rounds` : '';
    const label = `${variant}: each launch's time, from the first launch${rounds}`;
    return chart(label, { type: 'lines', label, height: 'medium', x: { unit: 'ns' }, y: { unit: 'ns' }, series });
  });
}

function blocks(session: MeasuredSession, { recording }: Reader): Block[] {
  const metrics = Object.keys(METRICS);
  const byMetric = metrics.map((metric): Field<Result> => ({
    title: metric,
    cell: ({ variant }) => timeCell(dvfsResult(session, variant, metric)),
  }));
  const results = variantsOf(session, 'dvfs').flatMap((variant) =>
    metrics.flatMap((metric) => dvfsResult(session, variant, metric) ?? []),
  );
  const details: Field<Result>[] = [
    { title: 'time of', text: true, cell: ({ metric }) => METRICS[metric] },
    { title: 'median', cell: (result) => timeCell(result, 'strong') },
    // Here the first launch is a metric of its own.
    ...TRUST_FIELDS.filter(({ title }) => title !== 'first run'),
  ];
  return [
    ...answer(dvfsAnswer(session)),
    { kind: 'slot', name: 'launches' },
    ...(recording ? roundCharts(session, recording.tables) : []),
    tableOf(rowResults(session, 'dvfs'), [...variantFields(session, 'settled'), ...byMetric], { only: DOCUMENTS }),
    tableOf(results, [...variantFields(session), ...details], {
      only: WINDOW,
      title: 'Per launch',
      folded: true,
      label: 'DVFS results',
      groupOf: ({ variant }) => variant,
    }),
  ];
}

export const report = experimentReport({ name: 'dvfs', title: 'DVFS', embedded: true, blocks });
