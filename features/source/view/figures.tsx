// How a line's times read, the same beside the text, in a list and in its details.
import type { ReactNode } from 'react';
import { cssColour } from '~/core/report/chart';
import type { Trace } from '~/core/session/trace';
import { PARTS } from '~/core/session/trace/summary';
import { formatNs, formatShare } from '~/core/units/format';
import type { Finding } from '~/features/advice/analysis/finding';
import type { SourceIndex } from '../calls';
import { costsOf, keyOf, LEAST_SHARE, type Costs, type Spot } from '../analysis/costs';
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

export function figuresOf(subject: Subject, { key, perFrameNs, partsNs, isCaller, startUpNs }: Spot): LineFigures {
  const { frameNs, longestNs } = subject.costs;
  const parts = PARTS.filter((part) => partsNs[part] > 0);
  return {
    startUp: startUpText(subject, startUpNs),
    time: perFrameNs > 0 ? formatNs(perFrameNs) : '',
    share: perFrameNs > 0 ? formatShare(perFrameNs / frameNs) : '',
    bar: parts.map((part) => ({ part, width: partsNs[part] / longestNs })),
    isCaller: perFrameNs > 0 && isCaller,
    isSlight: perFrameNs < LEAST_SHARE * frameNs,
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
