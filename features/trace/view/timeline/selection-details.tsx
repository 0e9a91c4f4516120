import type { ReactNode } from 'react';
import type { Details, Link } from '../../analysis/timeline/model';
import { Facts } from '~/renderer/parts/facts';
import { TuneButton } from '~/features/kernel/view/tune-button';
import { clearSelection, fitSelection, showOnTimeline } from './store';

const RELATIONS: Record<Link['relation'], string> = {
  command: 'Its command',
  call: 'Enqueued by',
  awaited: 'Waited for',
  creation: 'Made by',
};

export function SelectionDetails({ details }: { details: Details }): ReactNode {
  const { title, tone, sections, links, kernel, stack = [], item: selected } = details;
  return (
    <div className="selection" role="group" aria-label="Selection">
      <div className="row">
        <h3 aria-live="polite">
          <i className="swatch" style={{ background: `var(--${tone})` }} />
          {title}
        </h3>
        {links.map(({ relation, item, title: other }, at) => (
          <button key={at} className="link" onClick={() => void showOnTimeline(item)}>
            <span className="soft">{RELATIONS[relation]}</span> {other}
          </button>
        ))}
        <span className="spacer" />
        {kernel !== null && <TuneButton object={kernel} call={selected.row} />}
        <button title="F" onClick={fitSelection}>
          Zoom to it
        </button>
        <button title="Esc" onClick={clearSelection}>
          Clear
        </button>
      </div>
      <div className="selection-facts">
        {sections.map(({ title: heading, facts }) => (
          <div key={heading}>
            <h4>{heading}</h4>
            <Facts facts={facts} />
          </div>
        ))}
      </div>
      {stack.length > 1 && (
        <details className="call-stack">
          <summary>Stack</summary>
          <ol>
            {stack.map(({ text, isOwn }, at) => (
              <li key={at} className={isOwn ? undefined : 'soft'}>
                {text}
              </li>
            ))}
          </ol>
        </details>
      )}
    </div>
  );
}
