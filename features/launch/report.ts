import { answerIn, chart, only, prose, type Block } from '~/core/report/blocks';
import type { Bar, Chart } from '~/core/report/chart';
import type { Headline } from '~/core/report/feature';
import { DOCUMENTS, HTML, picked, WINDOW, type Picker, type Reader } from '~/core/report/reader';
import {
  MEDIAN_FIELD,
  metricName,
  rankedResults,
  resultCell,
  rowResults,
  timeBar,
  TRUST_FIELDS,
  variantFields,
} from '~/core/report/results';
import { linearScale, logScale } from '~/core/report/scales';
import { tableOf, type Field } from '~/core/report/table';
import type { Bin } from '~/core/results/histogram';
import { orderedResults, variantsOf } from '~/core/results/select';
import type { MeasuredSession, Result, TimestampVerdict } from '~/core/session/schema';
import { counted, withCommas } from '~/core/text';
import { formatNs } from '~/core/units/format';
import { experimentReport } from '~/features/run/report/experiment';
import { launchAnswers, launchResult, STAMP_SPANS } from './analysis';

/** These are the metrics with their column titles, in the order of a launch. */
const METRICS = {
  first: 'first',
  enqueue: 'enqueue',
  'round-trip': 'round trip',
  'queued-to-submit': 'queued→submit',
  'submit-to-start': 'submit→start',
  'start-to-end': 'start→end',
};

const VERDICTS: Record<TimestampVerdict['verdict'], string> = {
  valid: 'Valid',
  partial: 'Partly invalid',
  invalid: 'Invalid',
  unavailable: 'Unavailable',
};

const STAMPS_TITLE = 'From queued to ended';

export function variantPicker(session: MeasuredSession, reader: Reader): Picker {
  const options = variantsOf(session, 'launch').map((name): [string, string] => [name, name]);
  const value = options[0]?.[0] ?? '';
  return picked(reader, { name: 'launch-variant', label: 'Variant', options, value, buttons: true });
}

export function latencyChart(bins: readonly Bin[], medianNs: number): Chart {
  // A step is drawn around its point, so each bin stands at its middle, with an empty bin at either end.
  const ratio = (bins[0]?.toNs ?? 1) / (bins[0]?.fromNs ?? 1);
  const beside = (bin: Bin, by: number): Bin => ({ fromNs: bin.fromNs * by, toNs: bin.toNs * by, count: 0 });
  const points = [
    ...bins.slice(0, 1).map((bin) => beside(bin, 1 / ratio)),
    ...bins,
    ...bins.slice(-1).map((bin) => beside(bin, ratio)),
  ].map(({ fromNs, toNs, count }) => ({
    x: Math.sqrt(fromNs * toNs),
    y: count,
    label: `${formatNs(fromNs)} – ${formatNs(toNs)}`,
  }));
  return {
    type: 'lines',
    label: 'Launch latency histogram',
    height: 'medium',
    x: { unit: 'ns', log: true, ...logScale(bins.flatMap(({ fromNs, toNs }) => [fromNs, toNs])) },
    y: { unit: 'count', ...linearScale(0, Math.max(4, ...bins.map(({ count }) => count)), 4) },
    series: [{ name: '', colour: 'launch', style: 'histogram', points, detail: 'samples' }],
    xGuides: [{ value: medianNs, label: `median ${formatNs(medianNs)}` }],
  };
}

function stampParts(session: MeasuredSession, variant: string): Bar['parts'] {
  return STAMP_SPANS.flatMap((name) => {
    const result = launchResult(session, variant, name);
    return result && !result.marks.includes('host-timed') ? { name, value: result.medianNs } : [];
  });
}

/** The spans between one variant's stamps, each starting where the one before it ends. */
function waterfall(session: MeasuredSession, variant: string): Block[] {
  const parts = stampParts(session, variant);
  if (parts.length === 0) {
    const unsound = session.skipped.some(
      (skip) => skip.experiment === 'launch' && skip.variant === variant && skip.kind === 'timestamps',
    );
    const why = unsound
      ? 'There are no sound timestamps to draw.'
      : `The launches of ${variant} have no events of their own.`;
    const lines = [`${why} Every figure here comes from the host’s clock.`];
    return [{ kind: 'text', title: STAMPS_TITLE, beside: 'narrow', lines }];
  }
  // With a span missing, nothing says where the next one starts.
  const whole = parts.length === STAMP_SPANS.length;
  const bars = parts.map((part, at) => ({
    label: metricName(part.name),
    start: whole ? parts.slice(0, at).reduce((sum, { value }) => sum + value, 0) : 0,
    parts: [part],
    text: formatNs(part.value),
  }));
  const note = whole
    ? `Medians on the device’s clock for ${variant}, from QUEUED.`
    : 'Only the sound spans are drawn, each from zero.';
  const drawn: Chart = { type: 'bars', label: 'Event stamp waterfall', unit: 'ns', bars, keepsLongest: true };
  return chart(STAMPS_TITLE, drawn, { beside: 'narrow', notes: [note] });
}

/** Every variant's spans at once, for a reader who cannot pick one. A bar has no figure, since medians do not add up. */
function allStamps(session: MeasuredSession): Block[] {
  const bars = rowResults(session, 'launch', 'round-trip')
    .map(({ variant }) => ({ label: variant, parts: stampParts(session, variant), text: '' }))
    .filter(({ parts }) => parts.length === STAMP_SPANS.length);
  return chart(STAMPS_TITLE, { type: 'bars', label: STAMPS_TITLE, unit: 'ns', bars });
}

function timestampBlocks({ verdict, reason, checked, invalid, examples }: TimestampVerdict): Block[] {
  const title = 'Can the driver’s timestamps be trusted?';
  const tally = `${counted(checked, 'launch', 'launches')} checked, ${withCommas(invalid)} invalid.`;
  const fields: Field<TimestampVerdict['examples'][number]>[] = [
    ...(['queued', 'submit', 'start', 'end'] as const).map((stamp) => ({
      title: stamp.toUpperCase(),
      cell: (example: TimestampVerdict['examples'][number]) => example[stamp] ?? 'not written',
    })),
    { title: 'check', text: true, cell: ({ fault }) => (fault ? { text: fault, tone: 'problem' } : 'sound') },
  ];
  const hint = `Raw stamps in nanoseconds, as the driver gave them. ${tally}`;
  return [
    // Only bad news is worth room of its own.
    {
      kind: 'notice',
      title,
      folded: verdict === 'valid',
      tone: verdict === 'valid' ? 'ok' : 'warning',
      heading: VERDICTS[verdict],
      text: reason,
    },
    ...(examples.length > 0 ? [tableOf(examples, fields, { title, label: 'Raw timestamps', hint })] : []),
  ];
}

function blocks(session: MeasuredSession, reader: Reader): Block[] {
  const { timestamps } = session;
  const bars = rankedResults(session, 'launch', 'round-trip').map((total) => timeBar(total.variant, total, 'launch'));
  const costs = chart(
    'Cost per launch',
    { type: 'bars', label: 'Cost per launch by variant', unit: 'ns', bars, keepsLongest: true },
    { notes: ['From the enqueue call until clFinish returns. The thin line is the 95% interval.'] },
  );
  const metrics = Object.entries(METRICS).map(([metric, title]): Field<Result> => ({
    title,
    cell: ({ variant }) => resultCell(launchResult(session, variant, metric)),
  }));
  const results = ['round-trip', 'enqueue', 'first', ...STAMP_SPANS].flatMap((metric) =>
    rankedResults(session, 'launch', metric),
  );
  const metric: Field<Result> = { title: 'step', text: true, cell: (result) => metricName(result.metric) };
  return [
    ...answerIn(reader.output, launchAnswers(session)),
    ...(bars.length > 1 || reader.output !== 'window' ? costs : []),
    ...only(HTML, allStamps(session)),
    ...only(DOCUMENTS, [
      tableOf(rowResults(session, 'launch', 'round-trip'), [...variantFields(session), ...metrics]),
      ...prose(timestamps?.reason),
    ]),
    ...only(WINDOW, [
      { kind: 'slot', name: 'variant' },
      { kind: 'slot', name: 'latency' },
      ...waterfall(session, variantPicker(session, reader).value),
      ...(timestamps ? timestampBlocks(timestamps) : []),
      tableOf(results, [metric, ...variantFields(session), MEDIAN_FIELD, ...TRUST_FIELDS], {
        title: 'Per launch',
        folded: true,
        label: 'Launch results',
        groupOf: (result) => result.metric,
      }),
    ]),
  ];
}

function headline(session: MeasuredSession): Headline | undefined {
  const [result] = orderedResults(session, 'launch', 'round-trip');
  return (
    result && {
      result,
      caption: `a launch, ${result.variant}`,
      colour: 'launch',
      answer: launchAnswers(session)?.brief ?? null,
    }
  );
}

export const report = experimentReport({ name: 'launch', title: 'Launch', blocks, headline });
