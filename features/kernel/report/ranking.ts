// A sweep's configurations from the fastest.
import { withControlNames } from '~/core/diagnostics/controls';
import { chart, type Block } from '~/core/report/blocks';
import { figureOf } from '~/core/report/cells';
import type { Bar } from '~/core/report/chart';
import { DOCUMENTS, picked, WINDOW, type Reader } from '~/core/report/reader';
import { INTERVAL_FIELD, resultCell, timeBar, TRUST_FIELDS } from '~/core/report/results';
import { tableOf, type Field } from '~/core/report/table';
import { resultsOf } from '~/core/results/select';
import type { Result, SweepSession } from '~/core/session/schema';
import type { Configuration, Workbench } from '~/core/session/workbench';
import { counted, withCommas } from '~/core/text';
import { formatSpeed } from '~/core/units/ratio';
import { ranked } from '../analysis/answer';
import { FATES, leaderOf, ratioTo, rolesOf } from './standing';

export const RANKED_ROWS = 10;
const WINDOW_ROWS = [100, 400, 1600];

type Row = Configuration & { result: Result | undefined };

export function withResults(
  session: SweepSession,
  configurations: readonly Configuration[],
  label = session.workbench?.label,
): Row[] {
  const own = resultsOf(session, { experiment: 'kernel' }).filter(
    ({ conditions }) => !label || conditions.kernel === label,
  );
  const results = new Map(own.map((result) => [result.variant, result]));
  return configurations.map((each) => ({ ...each, result: results.get(each.variant) }));
}

export function barsOf(rows: readonly Row[]): Bar[] {
  return rows.flatMap(({ variant, fate, result }) =>
    result
      ? timeBar(variant, result, [
          { name: 'time', value: result.medianNs, colour: fate === 'finalist' ? 'compute' : 'rule-strong' },
        ])
      : [],
  );
}

/** The best comes first, and then the other finalists, since only their figures are from the same rounds. */
function bestFirst(workbench: Workbench): Configuration[] {
  const rank = ({ variant, fate }: Configuration): number =>
    variant === workbench.best?.variant ? 0 : fate === 'finalist' ? 1 : 2;
  return ranked(workbench).sort((a, b) => rank(a) - rank(b));
}

export function leaders(workbench: Workbench): Configuration[] {
  return bestFirst(workbench).slice(0, RANKED_ROWS);
}

function fieldsOf(workbench: Workbench): Field<Row>[] {
  const leader = leaderOf(workbench);
  const baselineNs = workbench.configurations.find(({ variant }) => variant === workbench.best?.baseline)?.medianNs;
  const times = (ratio: number | null | undefined): string | null => (ratio ? formatSpeed(ratio) : null);
  const speedUp = ({ variant, fate, medianNs }: Row): string | null => {
    if (variant === workbench.best?.baseline) return 'baseline';
    return fate === 'finalist' ? times(baselineNs && medianNs && medianNs / baselineNs) : null;
  };
  const outcome = (row: Row): string =>
    [rolesOf(workbench, row), row.reason && withControlNames(row.reason)].filter(Boolean).join(': ');
  const ofResult = (field: Field<Result>): Field<Row> => ({
    ...field,
    cell: ({ result }) => result && field.cell(result),
  });
  const globalField: Field<Row> = {
    title: 'global size',
    text: true,
    cell: ({ global = workbench.global }) => global.join('x'),
  };
  return [
    {
      title: 'configuration',
      text: true,
      only: DOCUMENTS,
      cell: ({ variant, result }) => ({ text: variant, marks: result?.marks }),
    },
    { title: 'configuration', text: true, only: WINDOW, cell: ({ variant }) => variant },
    ...(workbench.configurations.some(({ globalChange }) => globalChange) ? [globalField] : []),
    { title: 'outcome', text: true, only: DOCUMENTS, cell: ({ fate }) => (fate === 'finalist' ? fate : FATES[fate]) },
    { title: 'time', cell: ({ medianNs, result }) => resultCell(result, 'strong') ?? figureOf(medianNs, 'ns') },
    {
      title: 'against the best',
      only: WINDOW,
      cell: (row) => (row.variant === leader?.variant ? '' : times(ratioTo(leader, row))),
    },
    // A sweep keeps no first runs.
    ...[INTERVAL_FIELD, ...TRUST_FIELDS.filter(({ title }) => title !== 'first run')].map(ofResult),
    { title: 'speed-up', only: DOCUMENTS, cell: speedUp },
    { title: 'outcome', text: true, only: WINDOW, cell: outcome },
  ];
}

/** Documents show the leaders. The window shows every configuration that was tried. */
export function rankingBlocks(session: SweepSession, workbench: Workbench, reader: Reader): Block[] {
  const measured = bestFirst(workbench);
  if (reader.output !== 'window') {
    const rows = withResults(session, leaders(workbench), workbench.label);
    if (rows.length === 0) return [];
    const grey = rows.some(({ fate }) => fate !== 'finalist') ? '; grey if not a finalist' : '';
    const label = `The fastest configurations, with 95% intervals${grey}`;
    return [
      ...chart(label, { type: 'bars', label, unit: 'ns', bars: barsOf(rows) }),
      tableOf(rows, fieldsOf(workbench), { more: measured.length - rows.length }),
    ];
  }
  const faulty = workbench.configurations.filter(({ fate }) => fate === 'failed' || fate === 'wrong-output');
  const tried = [...measured, ...faulty];
  const untried = workbench.configurations.length - tried.length;
  const limits = [...WINDOW_ROWS.filter((limit) => limit < tried.length), tried.length];
  const limit = picked(reader, {
    name: 'workbench-rows',
    label: 'Rows',
    options: limits.map((each) => [String(each), `${withCommas(each)} of ${withCommas(tried.length)}`]),
    value: String(limits[0]),
  });
  return [
    tableOf(withResults(session, tried.slice(0, Number(limit.value)), workbench.label), fieldsOf(workbench), {
      title: 'Configurations',
      pickers: [limit],
      groupOf: ({ medianNs, fate }) => (medianNs === null ? 2 : Number(fate !== 'finalist')),
      notes: ['A configuration that was dropped early has few samples, so its time is rough.'],
      hint: untried > 0 ? `Not tried: ${counted(untried, 'more configuration')}.` : undefined,
    }),
  ];
}
