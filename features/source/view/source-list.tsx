// The files and the kernels, each by its time.
import type { ReactNode } from 'react';
import { printable } from '~/core/text';
import { formatNs } from '~/core/units/format';
import { arrowKeys } from '~/renderer/shell/roving';
import type { LaunchedKernel } from '../analysis/call-groups';
import { FindingMark, findingsAt, startUpText, type Subject } from './figures';
import { deviceTime, findingsOfKernel } from './kernel-pane';
import { keepInSight } from './spot-list';
import { showSource, type SourceTarget } from './store';

interface Entry {
  name: string;
  time: string;
  hasFinding: boolean;
  isShown: boolean;
  target: SourceTarget;
}

/** The kernels that the trace's summary lists, the costliest first, with their device time over all their work sizes. */
export function kernelsByTime({ trace, index }: Subject): { kernel: LaunchedKernel; ns: number; estimated: boolean }[] {
  const all = index.kernels.flatMap((kernel) => {
    const rows = kernel.rows.flatMap((row) => trace.kernels[row] ?? []);
    const ns = rows.reduce(
      (sum, row) => sum + ((trace.frames.loop === 'none' ? row.deviceNs : row.perFrameNs) ?? 0),
      0,
    );
    return rows.length > 0 ? { kernel, ns, estimated: rows.some(({ estimated }) => estimated) } : [];
  });
  return all.sort((a, b) => b.ns - a.ns || a.kernel.rows[0]! - b.kernel.rows[0]!);
}

function Group({ title, unit, entries }: { title: string; unit: string; entries: Entry[] }): ReactNode {
  if (entries.length === 0) return null;
  const stop = entries.find(({ isShown }) => isShown) ?? entries[0];
  return (
    <>
      <p className="hint">
        <b>{title}</b> {unit}
      </p>
      <div
        role="tablist"
        aria-label={title}
        aria-orientation="vertical"
        onKeyDown={arrowKeys('ArrowUp', 'ArrowDown', { isFollowed: true })}
      >
        {entries.map((entry, at) => (
          <button
            key={at}
            role="tab"
            aria-selected={entry.isShown}
            tabIndex={entry === stop ? 0 : -1}
            title={printable(entry.name)}
            ref={entry.isShown ? keepInSight : undefined}
            onClick={() => entry.isShown || showSource(entry.target)}
          >
            <span>{printable(entry.name)}</span>
            {entry.hasFinding && <FindingMark />}
            <small>{entry.time}</small>
          </button>
        ))}
      </div>
    </>
  );
}

/** `shown` is a file's path, null for the code without lines, or a kernel. */
export function SourceList({
  subject,
  shown,
}: {
  subject: Subject;
  shown?: string | null | LaunchedKernel;
}): ReactNode {
  const files = subject.costs.files.map(({ path, name, perFrameNs, startUpNs, spots }): Entry => {
    const time = perFrameNs > 0 ? formatNs(perFrameNs) : startUpText(subject, startUpNs) && 'start-up';
    const hasFinding = spots.some(({ key }) => findingsAt(subject, key).length > 0);
    const first = spots.find(({ isCaller }) => !isCaller) ?? spots[0]!;
    return { name, time, hasFinding, isShown: path === shown, target: first.place };
  });
  const kernels = kernelsByTime(subject).map(({ kernel, ns, estimated }): Entry => {
    const hasFinding = findingsOfKernel(subject, kernel).length > 0;
    const target = { kernel: kernel.object };
    return { name: kernel.label, time: deviceTime(ns, estimated), hasFinding, isShown: kernel === shown, target };
  });
  const unit = subject.trace.frames.loop === 'none' ? 'time' : 'per frame';
  return (
    <div className="source-list">
      <Group title="Files" unit={unit} entries={files.filter((each) => each.time || each.hasFinding || each.isShown)} />
      <Group title="Kernels" unit={`device ${unit}`} entries={kernels} />
    </div>
  );
}
