import { useEffect, useRef, type ReactNode } from 'react';
import { START_TAB, type TabEntry } from '~/core/ipc';
import { COMMANDS } from '~/core/menus';
import { bridge } from '../bridge';
import { useIsMeasuring, useShared } from '../shared-state';
import { useFocusHeir } from './focus-heir';
import { arrowKeys } from './roving';

const START: TabEntry = { id: START_TAB, name: 'Start', unsaved: false };

/** Showing a tab reads its tables, so the arrows only move the focus. */
const onKeyDown = arrowKeys('ArrowLeft', 'ArrowRight', { isFollowed: false });

function SessionTab({ id, name, unsaved }: TabEntry): ReactNode {
  const isShown = useShared(({ tab }) => tab === id);
  const isLocked = useIsMeasuring() && !isShown;
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => void (isShown && button.current?.scrollIntoView({ block: 'nearest' })), [isShown]);
  useFocusHeir(button, '.tab-strip [aria-selected=true]');
  const close = (): void => void bridge.call('closeTab', { id });
  return (
    <button
      ref={button}
      role="tab"
      aria-selected={isShown}
      aria-disabled={isLocked}
      aria-label={unsaved ? `${name} (unsaved)` : name}
      aria-keyshortcuts={id === START_TAB ? undefined : 'Delete'}
      title={isLocked ? `${name}. Showing it now would disturb the measurement.` : name}
      tabIndex={isShown ? 0 : -1}
      onClick={() => void (isLocked || bridge.call('showTab', { id }))}
      onAuxClick={({ button: pressed }) => pressed === 1 && close()}
      onKeyDown={({ key }) => key === 'Delete' && close()}
    >
      <span className="tab-name">{name}</span>
      {unsaved && <span className="tab-unsaved" title="Unsaved" />}
      {id !== START_TAB && (
        <span
          className="tab-close"
          title={`Close (${COMMANDS['close-tab'].keys})`}
          onClick={(event) => {
            event.stopPropagation();
            close();
          }}
        />
      )}
    </button>
  );
}

/** The open sessions. With none, there is only the start page, and no strip. */
export function TabStrip(): ReactNode {
  const tabs = useShared((state) => state.tabs);
  return (
    <nav className="tab-strip" aria-label="Open sessions">
      {tabs.length > 0 && (
        <div role="tablist" aria-label="Sessions" onKeyDown={onKeyDown}>
          {[START, ...tabs].map((tab) => (
            <SessionTab key={tab.id} {...tab} />
          ))}
        </div>
      )}
    </nav>
  );
}
