// The panel beside or below the timeline, which is open while something is selected.
import type { ReactNode } from 'react';
import { formatNs } from '~/core/units/format';
import { TuneButton } from '~/features/kernel/view/tune-button';
import { detailsSplitter } from '~/renderer/parts/details-splitter';
import { spanOf } from './range';
import { RangeTotals } from './range-totals';
import { OwnLine, SelectionDetails } from './selection-details';
import { clearSelection, fitSelection, useTimeline } from './store';
import { isTall, type WindowSize } from '~/renderer/window-size';
import { Icon } from '~/renderer/parts/icon';

const useSplitter = detailsSplitter({ right: 0.32, below: 0.3 }, { right: 220, below: 100 });

function close(): void {
  clearSelection();
  useTimeline.setState({ summoned: true });
}

export function DetailsPanel({ window }: { window: WindowSize }): ReactNode {
  const selection = useTimeline((state) => state.selection);
  const marked = useTimeline((state) => state.marked);
  const { splitter, size } = useSplitter(isTall(window.height) ? 'below' : 'right');
  if (!selection && !marked) return null;
  const kind = selection?.item.kind;
  const stretch = kind === 'frame' || kind === 'range' ? selection!.place : marked;
  return (
    <>
      {splitter}
      <div
        className="selection"
        role="group"
        aria-label="Selection"
        style={{ flexBasis: size }}
        onKeyDown={({ key }) => key === 'Escape' && !document.querySelector(':popover-open') && close()}
      >
        <div className="selection-head">
          <h2 aria-live="polite">
            {selection && <i className="swatch" style={{ background: `var(--${selection.tone})` }} />}
            <span>{selection?.title ?? `${formatNs(spanOf(marked!))} selected`}</span>
          </h2>
          {selection && kind !== 'frame' && <OwnLine site={selection.site} ns={spanOf(selection.place)} />}
          <span className="selection-buttons">
            {selection && selection.kernel !== null && (
              <TuneButton object={selection.kernel} call={selection.item.row} />
            )}
            <button className="icon" aria-label="Zoom to it" title="Zoom to it (F)" onClick={fitSelection}>
              <Icon path="M5 1.2a3.8 3.8 0 1 0 .01 0M7.8 7.8 11 11M3.2 5h3.6M5 3.2v3.6" />
            </button>
            <button className="icon" aria-label="Close the details" title="Close (Esc)" onClick={close}>
              <Icon path="m2 2 8 8m0-8-8 8" />
            </button>
          </span>
        </div>
        <div className="selection-body" tabIndex={0}>
          {selection && <SelectionDetails details={selection} />}
          {stretch && <RangeTotals range={stretch} summary={kind !== 'frame'} />}
        </div>
      </div>
    </>
  );
}
