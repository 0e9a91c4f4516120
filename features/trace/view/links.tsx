// The buttons that lead from a trace's alerts and tables to the timeline and to the workbench.
import type { ReactNode } from 'react';
import type { Trace } from '~/core/session/trace';
import { TuneButton } from '~/features/kernel/view/tune-button';
import { Notice } from '~/renderer/parts/notice';
import type { TableHooks } from '~/renderer/parts/report-table';
import { isTracing, useShared } from '~/renderer/shared-state';
import { traceAlerts, type CallLink } from '../report/notes';
import type { TraceList as TotalsList } from '../report/tables';
import { search, showOnTimeline } from './timeline/store';

type TraceList = TotalsList | 'lines';

function follow({ call, like }: CallLink): void {
  void search(like ? `"${like}"` : '');
  void showOnTimeline({ kind: 'call', row: call });
}

/** `leaks` is false beside a finding that tells of them. */
export function TraceAlerts({ trace, leaks = true }: { trace: Trace; leaks?: boolean }): ReactNode {
  return traceAlerts(trace, useShared(isTracing), leaks).map(({ text, link }) => (
    <Notice key={text} tone="warning" action={link && <button onClick={() => follow(link)}>Show</button>}>
      {text}
    </Notice>
  ));
}

function linkOf(
  { calls, kernels, failures, ...others }: Trace,
  list: Exclude<TraceList, 'ranges'>,
  at: number,
): CallLink {
  if (list === 'calls') return { call: calls[at]!.worstCall, like: calls[at]!.name };
  if (list === 'kernels') return { call: kernels[at]!.call, like: kernels[at]!.name };
  if (list === 'failures') return { call: failures[at]!.call, like: failures[at]!.error.replace(/ \(.*/, '') };
  return others[list][at]!;
}

const HELP: Partial<Record<TraceList, string>> = {
  calls: 'Show the slowest',
  kernels: 'Show a typical launch',
  lines: 'Show its longest call',
};

export function linkedCells(trace: Trace): TableHooks['renderCell'] {
  return (content, { row, column, index }) => {
    const [list, at] = (row.id?.split(' ') ?? []) as [TraceList?, string?];
    const kernel = column === 'Tune' && trace.kernels[Number(at)];
    if (kernel) return <TuneButton object={kernel.object} call={kernel.call} />;
    if (column === 'Launched at') return <span className="clipped-site">{content}</span>;
    if (!list || index > 0) return content;
    if (list === 'ranges') {
      const { mark } = trace.ranges[Number(at)]!;
      const show = (): void => void showOnTimeline({ kind: 'range', row: mark });
      return (
        <button className="link" title="Show the longest" disabled={mark < 0} onClick={show}>
          {content}
        </button>
      );
    }
    const link = linkOf(trace, list, Number(at));
    return (
      <button
        className="link"
        title={HELP[list] ?? 'Show the first'}
        disabled={link.call < 0}
        onClick={() => follow(link)}
      >
        {content}
      </button>
    );
  };
}
