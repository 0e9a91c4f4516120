// One section of the text report for each experiment: its answer, then the table behind it.
import { ALLOC_STEPS, allocAnswer, systemShare } from '../../core/analysis/alloc';
import { dvfsAnswer, dvfsResult } from '../../core/analysis/dvfs';
import { FRAME_PARTS, frameAnswer, frameBreakdowns, frameSizes } from '../../core/analysis/frame';
import { cameraPathAnswer, importFacts } from '../../core/analysis/imports';
import { launchAnswer, launchResult, STAMP_SPANS } from '../../core/analysis/launch';
import { resultOf, resultsOf, sizesOf, variantsOf } from '../../core/analysis/select';
import { bytesPerSecond, DIRECTIONS, transferAnswer } from '../../core/analysis/transfer';
import type { Result, Session } from '../../core/session/schema';
import { formatBytes, formatRate, formatShare } from '../../core/units/format';
import { figure, interval, marked, MISSING, time } from './figures';
import { fillBlocks, imageBlocks } from './fill-and-image';
import { paragraph, table } from './layout';

/** Gives the section's blocks, for a session that has results of its experiment. */
type Section = (session: Session) => (string | null)[];

const sentence = (text: string | null | undefined): string | null => (text ? paragraph(text) : null);

/** A row for each variant at each size, with the size on the first of them. */
function rowsBySize(
  session: Session,
  experiment: string,
  cells: (find: (metric: string) => Result | undefined) => string[],
): string[][] {
  const variants = variantsOf(session, experiment);
  return sizesOf(resultsOf(session, { experiment })).flatMap((bytes) =>
    variants
      .map((variant) => ({ variant, results: resultsOf(session, { experiment, variant, bytes }) }))
      .filter(({ results }) => results.length > 0)
      .map(({ variant, results }, at) => [
        at === 0 ? formatBytes(bytes) : '',
        marked(variant, ...results),
        ...cells((metric) => resultOf(session, { experiment, variant, metric, bytes })),
      ]),
  );
}

const allocation: Section = (session) => [
  sentence(allocAnswer(session)),
  table(
    ['size', 'variant', 'create', 'first use', 'release', 'total', 'faults', 'system', 'cold', 'faults'],
    rowsBySize(session, 'alloc', (find) => {
      const [total, cold] = [find('total'), find('cold')];
      const faults = (result?: Result): string => (result ? String(Math.round(result.pageFaults)) : MISSING);
      const share = total ? systemShare(total) : null;
      return [
        ...[...ALLOC_STEPS, 'total'].map((metric) => figure(find(metric))),
        faults(total),
        share === null ? MISSING : formatShare(share),
        figure(cold),
        faults(cold),
      ];
    }),
    2,
  ),
];

const transfer: Section = (session) => [
  DIRECTIONS.flatMap((direction) => sentence(transferAnswer(session, direction)) ?? []).join('\n'),
  table(
    ['size', 'variant', 'to device', 'bandwidth', 'to host', 'bandwidth'],
    rowsBySize(session, 'transfer', (find) =>
      DIRECTIONS.map(find).flatMap((result) => [figure(result), result ? formatRate(bytesPerSecond(result)) : MISSING]),
    ),
    2,
  ),
  sentence(importFacts(session, 'transfer')),
];

const frame: Section = (session) => [
  ...frameSizes(session).flatMap((bytes) => [
    sentence(frameAnswer(session, bytes)),
    table(
      ['variant', 'total', '95% interval', ...FRAME_PARTS, 'budget'],
      frameBreakdowns(session, bytes).map(({ variant, total, partsNs }) => [
        marked(variant, total),
        figure(total),
        interval(total),
        ...FRAME_PARTS.map((part) =>
          partsNs[part] > 0 ? time(partsNs[part]) : part === 'compute' ? 'too short' : MISSING,
        ),
        formatShare(total.medianNs / session.settings.budgetNs),
      ]),
    ),
    sentence(cameraPathAnswer(session, bytes)),
  ]),
  sentence(importFacts(session, 'frame')),
];

const launch: Section = (session) => [
  sentence(launchAnswer(session)),
  table(
    ['variant', 'first', 'enqueue', 'round trip', 'queued→submit', 'submit→start', 'start→end'],
    variantsOf(session, 'launch').map((variant) => [
      marked(variant, ...resultsOf(session, { experiment: 'launch', variant })),
      ...['first', 'enqueue', 'round-trip', ...STAMP_SPANS].map((metric) =>
        figure(launchResult(session, variant, metric)),
      ),
    ]),
  ),
  sentence(session.timestamps?.reason),
];

const dvfs: Section = (session) => [
  sentence(dvfsAnswer(session)),
  table(
    ['variant', 'first', 'early', 'settled', 'ramp', 'best', 'late'],
    variantsOf(session, 'dvfs').map((variant) => [
      marked(variant, dvfsResult(session, variant, 'settled')),
      ...['first', 'early', 'settled', 'ramp', 'best', 'late'].map((metric) => {
        const result = dvfsResult(session, variant, metric);
        return result?.medianNs === 0 ? 'none' : figure(result);
      }),
    ]),
  ),
];

export const SECTIONS: readonly { experiment: string; title: string; blocks: Section }[] = [
  { experiment: 'alloc', title: 'Allocation', blocks: allocation },
  { experiment: 'transfer', title: 'Transfer', blocks: transfer },
  { experiment: 'frame', title: 'Frame', blocks: frame },
  { experiment: 'launch', title: 'Launch', blocks: launch },
  { experiment: 'fill', title: 'Fill', blocks: fillBlocks },
  { experiment: 'image', title: 'Image', blocks: imageBlocks },
  { experiment: 'dvfs', title: 'DVFS', blocks: dvfs },
];
