import type { ReactNode } from 'react';
import { cssColour, type Chart } from '~/core/report/chart';
import type { TraceSession } from '~/core/session/schema';
import { formatNs, formatShare } from '~/core/units/format';
import { KeyMarker } from '~/renderer/charts/keys';
import { Panel } from '~/renderer/parts/panel';
import { hostText, paceText } from '~/features/trace/analysis/host/wording';
import { guideOf, isUnlikeMedian, splitOf } from '~/features/trace/report/frames';
import { estimateNotes, estimateSign } from '~/features/trace/report/notes';

/** Below this share of the budget, a bar drawn against it would be too short to read. */
const LEAST_SHARE = 0.25;

function standingText(ns: number, { value, name }: { value: number; name: string }): string {
  const margin = ns > value ? `${formatNs(ns - value)} over` : `${formatShare(ns / value)} of`;
  return `${margin} the ${formatNs(value)} ${name}`;
}

/** One stacked bar, whose key holds the figures. An estimated part is hatched. */
export function FrameSplit({ session: { trace, settings } }: { session: TraceSession }): ReactNode {
  const { frames } = trace;
  const { title, parts, totalNs, hasLoop } = splitOf(trace);
  const guide = guideOf(frames, settings.budgetNs);
  const shown = guide && totalNs >= LEAST_SHARE * guide.value ? guide : null;
  const percent = (ns: number): string => `${(100 * ns) / Math.max(totalNs, shown?.value ?? 1)}%`;
  const timeOf = (part: (typeof parts)[number]): string =>
    estimateSign('window', part.estimated) + formatNs(part.value);

  const isLate = guide !== null && totalNs > guide.value;
  const average = `The middle half of the frames average ${formatNs(totalNs)}${guide ? ', ' : ''}`;
  const standing = guide ? standingText(totalNs, guide) : '';
  const summary = hasLoop && guide && <span className={isLate ? 'hint alarm' : 'hint'}>{standing}</span>;
  const notes = [
    hasLoop && `${average}${standing}.`,
    hostText(frames),
    paceText(frames, settings.budgetNs),
    ...estimateNotes(trace, 'window'),
  ];

  const stacked = parts.map((part) => ({
    name: `${part.name} ${timeOf(part)} (${formatShare(part.share)})`,
    colour: part.name,
    value: part.value,
  }));
  const saved: Chart = {
    type: 'bars',
    label: 'Parts',
    unit: 'ns',
    bars: [{ label: '', parts: stacked, text: formatNs(totalNs) }],
    guide: guide ? { value: guide.value, label: guide.name } : undefined,
  };
  return (
    <Panel
      title={title}
      aside={
        isUnlikeMedian(frames, totalNs) && (
          <span className="hint">The middle half of the frames average {formatNs(totalNs)}</span>
        )
      }
      controls={summary}
      note={notes.filter(Boolean).join(' ')}
      chart={{ charts: () => [saved], detail: hasLoop ? average + standing : undefined }}
    >
      <div className="parts-bar" aria-hidden>
        {parts.map(({ name, value, estimated }) => (
          <i
            key={name}
            className={estimated ? 'estimate' : undefined}
            style={{ width: percent(value), backgroundColor: cssColour(name) }}
          />
        ))}
        {shown && <b style={{ left: percent(shown.value) }} title={`The ${shown.name}`} />}
      </div>
      <ul className="figure-list" aria-label="Parts">
        {parts
          .filter(({ value }) => value > 0)
          .map((part) => (
            <li key={part.name}>
              <KeyMarker colour={part.name} />
              {part.name} <strong>{timeOf(part)}</strong> <span className="soft share">{formatShare(part.share)}</span>
            </li>
          ))}
        {shown && <li className="budget-key soft">{shown.name}</li>}
      </ul>
    </Panel>
  );
}
