// What a stretch of the timeline holds, added up.
import type { ReactNode } from 'react';
import { printable, withCommas } from '~/core/text';
import { formatNs, formatShare } from '~/core/units/format';
import { SiteLink } from '~/features/source/view/site-link';
import { Facts } from '~/renderer/parts/facts';
import { useQuery } from '~/renderer/use-query';
import type { TimeRange, Tone, Total, Totals } from '../../analysis/timeline/model';
import { formatMoment } from '../../analysis/timeline/format';
import { isOwn, shortSiteText } from '../../analysis/sites/wording';
import { spanOf } from './range';
import { search, useTimeline } from './store';

export const TONE_NAMES: Partial<Record<Tone, string>> = { wait: 'waiting' };

const PARTIAL = 'Not every command was timed, so the true time may be longer.';

function timeText(ns: number, isPartial = false): string {
  return ns > 0 ? `${isPartial ? '≥ ' : ''}${formatNs(ns)}` : '–';
}

interface TableProps {
  head: string[];
  help: string;
  rows: ReactNode[][];
}

function TotalsTable({ head, help, rows }: TableProps): ReactNode {
  if (rows.length === 0) return null;
  return (
    <table className="totals" aria-label={head[0]}>
      <thead title={help}>
        <tr>
          {head.map((title) => (
            <th key={title}>{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map((cell, column) => (
              <td key={column}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function namedRow({
  name,
  count,
  ns,
  isPartial,
}: Total & { name: string; isPartial?: boolean }): TableProps['rows'][0] {
  const link = (
    <button className="link" title={`Find ${printable(name)}`} onClick={() => void search(`"${name}"`)}>
      {printable(name)}
    </button>
  );
  return [link, withCommas(count), timeText(ns, isPartial)];
}

function Summary({
  range,
  totals: { frames, busy, kinds, outsideNs },
}: {
  range: TimeRange;
  totals: Totals;
}): ReactNode {
  const facts = {
    Start: formatMoment(range.fromNs),
    'Whole frames': frames.count
      ? `${withCommas(frames.count)}, of ${formatNs(frames.ns / frames.count)} on average`
      : null,
    'Outside OpenCL': outsideNs > 0 ? `${formatNs(outsideNs)} (${formatShare(outsideNs / spanOf(range))})` : null,
    'Device busy':
      busy && `${busy.isPartial ? '≥ ' : ''}${formatNs(busy.ns)} (${formatShare(busy.ns / spanOf(range))})`,
  };
  return (
    <>
      <div title="The time outside OpenCL is that of the thread that makes the frames.">
        <h3>Range</h3>
        <Facts facts={facts} />
      </div>
      <TotalsTable
        head={['Kind of cost', 'In calls', 'On the device']}
        help={`Threads are added up, and so are queues. ${busy?.isPartial ? PARTIAL : ''}`}
        rows={kinds.map(({ tone, inCallsNs, onDeviceNs }) => [
          <>
            <i className="swatch" style={{ background: `var(--${tone})` }} />
            {TONE_NAMES[tone] ?? tone}
          </>,
          timeText(inCallsNs),
          timeText(onDeviceNs, busy?.isPartial),
        ])}
      />
    </>
  );
}

/** A frame has a split of its own, and so needs no `summary`. */
export function RangeTotals({ range: { fromNs, toNs }, summary }: { range: TimeRange; summary: boolean }): ReactNode {
  const outline = useTimeline((state) => state.outline);
  const totals = useQuery('timelineTotals', { fromNs, toNs }, outline);
  if (!totals) return summary && <p className="soft">Adding up…</p>;
  const { kernels, calls, lines } = totals;
  const inCalls = 'The time within the calls, waiting included.';
  return (
    <>
      {summary && <Summary range={{ fromNs, toNs }} totals={totals} />}
      <TotalsTable
        head={['Lines', 'Calls', 'Before', 'Within']}
        help={`The main thread’s time outside OpenCL before a line’s calls. ${inCalls}`}
        rows={lines.map(({ site, count, beforeNs, ns }) => [
          <SiteLink site={site}>{isOwn(site) ? shortSiteText({ ...site, library: null }) : site.entry}</SiteLink>,
          withCommas(count),
          timeText(beforeNs),
          timeText(ns),
        ])}
      />
      <TotalsTable
        head={['Kernels', 'Count', 'On the device']}
        help={kernels.some(({ isPartial }) => isPartial) ? PARTIAL : ''}
        rows={kernels.map(namedRow)}
      />
      <TotalsTable head={['Calls', 'Count', 'Time']} help={inCalls} rows={calls.map(namedRow)} />
    </>
  );
}
