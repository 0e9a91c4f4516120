// How a line's times read, the same beside the text, in a list and in its details.
import type { ReactNode } from 'react';
import { cssColour } from '~/core/report/chart';
import type { Trace } from '~/core/session/trace';
import { PARTS } from '~/core/session/trace/summary';
import { counted, printable, shortName } from '~/core/text';
import { formatNs, formatShare } from '~/core/units/format';
import type { Finding } from '~/features/advice/analysis/finding';
import type { SourceIndex } from '../calls';
import { costsOf, keyOf, launchedAt, LEAST_SHARE, type Costs, type Spot } from '../analysis/costs';
import type { LineFigures } from './margin';

/** All that the view knows of the trace on show. */
export interface Subject {
  tab: number;
  trace: Trace;
  index: SourceIndex;
  costs: Costs;
  findings: readonly Finding[];
  findingsByKey: ReadonlyMap<string, Finding[]>;
}

export function timeTitle({ frames }: Trace): string {
  return frames.loop === 'none' ? 'Time' : 'Per frame';
}

export function findingsAt({ findingsByKey }: Subject, key: string): Finding[] {
  return findingsByKey.get(key) ?? [];
}

export function subjectOf(tab: number, trace: Trace, index: SourceIndex, findings: readonly Finding[]): Subject {
  const findingsByKey = new Map<string, Finding[]>();
  for (const finding of findings) {
    for (const key of new Set(finding.sites.map(keyOf)))
      findingsByKey.set(key, [...(findingsByKey.get(key) ?? []), finding]);
  }
  return { tab, trace, index, costs: costsOf(trace, index.groups), findings, findingsByKey };
}

/** Most lines of start-up take next to nothing, and would only clutter the margin. */
export function startUpText({ trace: { startUp } }: Subject, ns: number): string {
  return startUp && ns > 0 && ns >= LEAST_SHARE * (startUp.endNs - startUp.startNs) ? formatNs(ns) : '';
}

function launchText({ trace, index, costs }: Subject, spot: Spot): string {
  const launched = launchedAt(spot, costs.frameNs);
  const kernels = launched.map(([kernel]) => index.kernels[kernel]!);
  if (!kernels[0]) return '';
  const about = kernels.some(({ rows }) => rows.some((row) => trace.kernels[row]?.estimated)) ? '~' : '';
  const time = about + formatNs(launched.reduce((sum, [, ns]) => sum + ns, 0));
  const what = kernels.length > 1 ? counted(kernels.length, 'kernel') : shortName(printable(kernels[0].label));
  return `${what}: ${time}${trace.frames.loop === 'none' ? '' : ' a frame'} on the device`;
}

export function figuresOf(subject: Subject, spot: Spot): LineFigures {
  const { key, perFrameNs, partsNs, isCaller, startUpNs } = spot;
  const { frameNs, longestNs } = subject.costs;
  const parts = PARTS.filter((part) => partsNs[part] > 0);
  return {
    startUp: startUpText(subject, startUpNs),
    time: perFrameNs > 0 ? formatNs(perFrameNs) : '',
    share: perFrameNs > 0 ? formatShare(perFrameNs / frameNs) : '',
    bar: parts.map((part) => ({ part, width: partsNs[part] / longestNs })),
    isCaller: perFrameNs > 0 && isCaller,
    isSlight: perFrameNs < LEAST_SHARE * frameNs,
    launches: launchText(subject, spot),
    hasFinding: findingsAt(subject, key).length > 0,
  };
}

export function Bar({ bar }: Pick<LineFigures, 'bar'>): ReactNode {
  return (
    <span className="source-bar" aria-hidden>
      {bar.map(({ part, width }) => (
        <i key={part} style={{ width: `${100 * width}%`, background: cssColour(part) }} />
      ))}
    </span>
  );
}

export function FindingMark(): ReactNode {
  return <i className="source-finding" role="img" aria-label="Has a finding" />;
}
