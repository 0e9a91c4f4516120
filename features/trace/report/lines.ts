// A frame's time by line of the user's code, and the column that says where a table's row is in that code.
import type { Block } from '~/core/report/blocks';
import { figureOf, type Cell } from '~/core/report/cells';
import { WINDOW, type Reader } from '~/core/report/reader';
import { tableOf, type Field } from '~/core/report/table';
import type { Trace } from '~/core/session/trace';
import { keptSite, type Site } from '~/core/session/trace/sites';
import { PARTS } from '~/core/session/trace/summary';
import { capitalised } from '~/core/results/verdict-text';
import { formatNs } from '~/core/units/format';
import { functionOf, isOwn, lineText, shortSiteText, siteText } from '../analysis/sites/wording';
import { isUnlikeMedian } from './frames';

type Line = Trace['lines'][number];

/** A trace without stacks has no such column. */
export function whereField(trace: Trace, title: string): Field<{ call: number }>[] {
  const cell = ({ call }: { call: number }): Cell => {
    const site = keptSite(trace, call);
    return site && { text: shortSiteText(site), help: siteText(site) };
  };
  return trace.sites.length > 0 ? [{ title, text: true, cell }] : [];
}

/** Documents have no room for a line's function, nor for the one that it called. */
function placeFields(isWindow: boolean): Field<Line>[] {
  const field = (title: string, textOf: (site: Site) => string | null, otherwise: Cell = null): Field<Line> => ({
    title,
    text: true,
    cell: ({ site }) => (site ? textOf(site) : otherwise),
  });
  if (!isWindow) return [field('Line', (site) => (isOwn(site) ? shortSiteText(site) : siteText(site)), 'elsewhere')];
  return [
    field(
      'Line',
      (site) => (isOwn(site) ? [site, ...site.callers].map(lineText).join(' from ') : shortSiteText(site)),
      'elsewhere',
    ),
    field('Function', functionOf),
  ];
}

/** It comes last, since a library's long names would push the figures out of a narrow window. */
const INSIDE: Field<Line> = {
  title: 'Inside',
  text: true,
  only: WINDOW,
  cell: ({ site }) => (site?.entry ? `${site.library} (${site.entry})` : (site?.library ?? null)),
};

function frameNsOf({ lines }: Trace): number {
  return lines.reduce((sum, { perFrameNs }) => sum + perFrameNs, 0);
}

function lineFields(trace: Trace, isWindow: boolean): Field<Line>[] {
  const { frames, lines } = trace;
  const frameNs = frameNsOf(trace);
  const [time, calls] = frames.loop === 'none' ? ['Time', 'Calls'] : ['Time/frame', 'Calls/frame'];
  return [
    ...placeFields(isWindow).filter((field) => lines.some((line) => field.cell(line) !== null)),
    { title: time, cell: ({ perFrameNs }) => figureOf(perFrameNs, 'ns') },
    { title: 'Share', cell: ({ perFrameNs }) => figureOf(perFrameNs / frameNs, 'share') },
    ...PARTS.filter((part) => frames.partsNs[part] > 0).map((part) => ({
      title: capitalised(part),
      cell: ({ partsNs }: Line) =>
        figureOf(partsNs[part] || null, 'ns', { estimated: frames.estimates.some((each) => each.part === part) }),
    })),
    { title: calls, only: WINDOW, cell: ({ countPerFrame }) => figureOf(countPerFrame, 'count') },
    ...(lines.some((line) => INSIDE.cell(line) !== null) ? [INSIDE] : []),
  ];
}

function lineNotes({ lines }: Trace): string[] {
  const lacksLines = lines.some(({ site }) => site && isOwn(site) && site.line === null);
  return [
    'A line has the time in its calls, and the host’s time before them. A kernel counts where it is waited for.',
    ...(lacksLines
      ? ['For lines in place of offsets, build with -g and do not strip the program. That does not slow it.']
      : []),
  ];
}

export function lineBlocks(trace: Trace, { output }: Reader, rows = Infinity): Block[] {
  const { lines, frames } = trace;
  if (lines.length === 0) return [];
  const frameNs = frameNsOf(trace);
  const table = tableOf(lines.slice(0, rows), lineFields(trace, output === 'window'), {
    title:
      output === 'window' && isUnlikeMedian(frames, frameNs)
        ? `By line, of the ${formatNs(frameNs)} that the middle half of the frames average`
        : 'By line',
    caption: `${frames.loop === 'none' ? 'The run' : frames.paced ? 'A frame’s busy time' : 'A frame'}, by line:`,
    more: Math.max(0, lines.length - rows),
    idOf: (line) => `lines ${lines.indexOf(line)}`,
    notes: lineNotes(trace),
    sortable: true,
  });
  return [table];
}
