import { answer, chart, only, prose, type Block } from '~/core/report/blocks';
import { figureOf } from '~/core/report/cells';
import type { Headline } from '~/core/report/feature';
import { DOCUMENTS, WINDOW, type Picker, type Reader } from '~/core/report/reader';
import {
  bySize,
  INTERVAL_FIELD,
  intervalNs,
  MEDIAN_FIELD,
  sibling,
  sizePicker,
  timeBar,
  TRUST_FIELDS,
  variantFields,
} from '~/core/report/results';
import { tableOf, type Field } from '~/core/report/table';
import type { MeasuredSession, Result } from '~/core/session/schema';
import { formatNs } from '~/core/units/format';
import { experimentReport } from '~/features/run/report/experiment';
import { cameraPathAnswer, importFacts } from '~/features/transfer/analysis/imports';
import { FRAME_PARTS, frameAnswer, frameBreakdowns, frameLabel, frameSizes, type Breakdown } from './analysis';

const IN_PLACE = '* If your code works in the shared memory.';
const OWNED_FRAMES = 'When a camera or encoder owns the frames, a starred strategy only moves the copy.';

function fastestFirst(session: MeasuredSession, bytes: number): Breakdown[] {
  return frameBreakdowns(session, bytes).sort((a, b) => a.total.medianNs - b.total.medianNs);
}

/** Where each strategy's frame goes, against the budget. The overview shows this too. */
export function frameChart(session: MeasuredSession, bytes: number, pickers?: Picker[]): Block[] {
  const { budgetNs } = session.settings;
  const frames = fastestFirst(session, bytes);
  const bars = frames.map(({ variant, total, partsNs }) => {
    const parts = FRAME_PARTS.map((name) => ({ name, value: partsNs[name] }));
    return timeBar(total.conditions.inPlace ? `${variant}*` : variant, total, parts);
  });
  const guide = { value: budgetNs, label: `${formatNs(budgetNs)} budget` };
  const footnote = frames.some(({ total }) => total.conditions.inPlace) ? IN_PLACE : undefined;
  return chart(
    `Where a ${frameLabel(session, bytes)} frame’s time goes`,
    { type: 'bars', label: 'Frame time by strategy', unit: 'ns', bars, guide, footnote },
    { pickers, notes: ['The thin line is the total’s 95% interval.', ...(footnote ? [OWNED_FRAMES] : [])] },
  );
}

function tables(session: MeasuredSession, bytes: number): Block[] {
  const { budgetNs } = session.settings;
  const totals = fastestFirst(session, bytes).map(({ total }) => total);
  const lead = [...variantFields(session, 'total'), { ...MEDIAN_FIELD, title: 'total' }];
  const parts = FRAME_PARTS.map((part): Field<Result> => ({
    title: part,
    colour: part,
    cell(total) {
      const result = sibling(session, total, part);
      if (!result?.medianNs) return part === 'compute' ? 'too short' : null;
      return figureOf(result.medianNs, 'ns', { interval: intervalNs(result) });
    },
  }));
  const budget: Field<Result> = {
    title: 'budget',
    help: 'The total as a share of the budget',
    cell: ({ medianNs }) => figureOf(medianNs / budgetNs, 'share', medianNs > budgetNs ? { tone: 'problem' } : {}),
  };
  return [
    tableOf(totals, [...lead, INTERVAL_FIELD, ...parts, budget], {
      title: 'Parts of a frame',
      label: 'Frame parts',
      hint: 'Means over the middle half of the frames, so the parts add up to the total.',
    }),
    tableOf(totals, [...lead, ...TRUST_FIELDS], { only: WINDOW, folded: true, title: 'Whole frames', label: 'Frame results' }),
  ];
}

function blocks(session: MeasuredSession, reader: Reader): Block[] {
  const size = sizePicker(reader, 'frame', frameSizes(session));
  const imports = importFacts(session, 'frame') ?? undefined;
  return [
    ...bySize(reader, size, (bytes) => [
      ...answer(frameAnswer(session, bytes)),
      { kind: 'slot', name: 'warnings' },
      ...frameChart(session, bytes, [size]),
      ...tables(session, bytes),
      ...prose(cameraPathAnswer(session, bytes)).map((block) => ({
        ...block,
        title: 'The camera path',
        hint: imports,
      })),
    ]),
    ...only(DOCUMENTS, prose(imports)),
  ];
}

function headline(session: MeasuredSession): Headline | undefined {
  const breakdowns = frameBreakdowns(session);
  const result = (breakdowns.find(({ variant }) => variant === 'copy') ?? breakdowns[0])?.total;
  if (!result) return undefined;
  const caption = `${frameLabel(session, result.bytes)}, ${result.variant}`;
  return { result, caption, colour: 'ink', answer: frameAnswer(session) };
}

export const report = experimentReport({ name: 'frame', title: 'Frame', blocks, headline });
