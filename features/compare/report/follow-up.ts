// What became of the earlier trace's findings, and the kernels and lines that changed.
import { only, type Block } from '~/core/report/blocks';
import { figureOf, type Cell, type Tone } from '~/core/report/cells';
import { WINDOW } from '~/core/report/reader';
import { tableOf, type Field } from '~/core/report/table';
import { printable } from '~/core/text';
import { formatNs } from '~/core/units/format';
import { formatSpeed } from '~/core/units/ratio';
import { ruleTitle } from '~/features/advice/analysis/titles';
import {
  FINDING_VERDICTS,
  type FindingVerdict,
  type FollowUp,
  type NamedFinding,
  type SessionComparison,
} from '../analysis/types';
import { changesBySize, formatInterval } from '../analysis/wording';

const TONES: Partial<Record<FindingVerdict, Tone>> = {
  'came-true': 'ok',
  helped: 'ok',
  partly: 'warning',
  'did-not': 'problem',
};

const FINDING: Field<NamedFinding>[] = [
  { title: 'finding', text: true, cell: ({ rule }) => ({ text: ruleTitle(rule), tone: 'strong' }) },
  { title: 'where', text: true, cell: ({ kernel, place }) => (kernel === null ? place : printable(kernel)) },
  {
    title: 'predicted',
    cell: ({ predictedNs, boundNs }) =>
      boundNs === null
        ? figureOf(predictedNs, 'ns')
        : { text: `at most ${formatNs(boundNs)}`, tone: 'soft', help: 'An upper bound, and no prediction' },
  },
];

const TAKES: Field<NamedFinding> = { title: 'takes', cell: ({ aboutNs }) => figureOf(aboutNs, 'ns') };

function titled<Item>(
  title: string,
  items: readonly Item[],
  fields: Field<Item>[],
  more: Parameters<typeof tableOf<Item>>[2] = {},
): Block[] {
  return items.length > 0 ? [tableOf(items, fields, { title, caption: `${title}:`, ...more })] : [];
}

function findingBlocks({ findings }: FollowUp): Block[] {
  const hint =
    'Times are per frame. Each finding is judged by the parts of the frame or the kernel that it is about, and no ' +
    'saving counts twice. Three quarters of a prediction have to be saved for it to come true.';
  const why: Field<(typeof findings)[number]> = {
    title: 'note',
    text: true,
    cell: ({ reason }) => ({ text: reason ?? '', tone: 'soft' }),
  };
  return titled<(typeof findings)[number]>(
    'Earlier findings',
    findings,
    [
      ...FINDING,
      { title: 'saved', cell: ({ savedNs }) => figureOf(savedNs, 'ns', { tone: 'strong' }) },
      {
        title: 'verdict',
        text: true,
        cell: ({ verdict }) => ({ text: FINDING_VERDICTS[verdict], tone: TONES[verdict] ?? 'soft', badge: true }),
      },
      ...(findings.some(({ reason }) => reason) ? [why] : []),
    ],
    { hint },
  );
}

interface Timed {
  name: string;
  beforeNs: number | null;
  afterNs: number | null;
  help?: string;
  /** This is where a line is now. */
  place?: string | null;
}

function changeCell({ beforeNs, afterNs, help }: Timed): Cell {
  if (!beforeNs || !afterNs) return { text: beforeNs ? 'gone' : 'new', tone: 'soft' };
  return { text: formatSpeed(afterNs / beforeNs), tone: afterNs < beforeNs ? 'ok' : 'problem', help };
}

function timeFields(subject: string): Field<Timed>[] {
  return [
    { title: subject, text: true, cell: ({ name }) => name },
    { title: 'before', cell: ({ beforeNs }) => figureOf(beforeNs, 'ns') },
    { title: 'after', cell: ({ afterNs }) => figureOf(afterNs, 'ns') },
    { title: 'change', cell: changeCell },
  ];
}

function changedKernels({ cells, unmatched }: SessionComparison): Timed[] {
  const isKernel = ({ variant }: { variant: string }): boolean => variant === 'kernel';
  return [
    ...changesBySize(cells.filter(isKernel)).map((result) => ({
      ...{ name: result.metric, beforeNs: result.before.medianNs, afterNs: result.after.medianNs },
      help: formatInterval(result) ?? undefined,
    })),
    ...unmatched.filter(isKernel).map(({ metric, side, figure: { medianNs } }) => ({
      name: metric,
      beforeNs: side === 'before' ? medianNs : null,
      afterNs: side === 'after' ? medianNs : null,
    })),
  ];
}

export function followUpBlocks(comparison: SessionComparison, followUp: FollowUp): Block[] {
  const lines = followUp.lines.map(({ before, after, beforeNs, afterNs }) => ({
    name: before && after && before !== after ? `${after} (was ${before})` : (after ?? before ?? ''),
    place: after,
    beforeNs: before === null ? null : beforeNs,
    afterNs: after === null ? null : afterNs,
  }));
  const hint = 'Lines are matched by their function, their order and their work, since an edit moves them.';
  const { newFindings } = followUp;
  const hasSavings = newFindings.some(({ predictedNs, boundNs }) => (predictedNs ?? boundNs) !== null);
  const hasTimes = newFindings.some(({ aboutNs }) => aboutNs !== null);
  const fields = [...FINDING.slice(0, 2), ...(hasTimes ? [TAKES] : []), ...(hasSavings ? FINDING.slice(2) : [])];
  const kernels = changedKernels(comparison);
  const beside = kernels.length + newFindings.length > 0;
  return [
    ...findingBlocks(followUp),
    ...titled('New findings', newFindings, fields, { idOf: ({ rule }) => rule }),
    // A document has the kernels among its changes.
    ...only(WINDOW, titled('Kernels that changed', kernels, timeFields('kernel'))),
    ...titled<Timed>('Lines that changed', lines, timeFields('line'), {
      hint,
      beside,
      idOf: ({ place }) => place ?? '',
    }),
  ];
}
