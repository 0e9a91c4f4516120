import type { ReactNode } from 'react';
import type { BuildMessage } from '../../analysis/inspection';
import { counted } from '~/core/text';
import { bridge } from '~/renderer/bridge';
import { Panel } from '~/renderer/parts/panel';
import { useCanRun } from '~/renderer/settings/store';
import { useIsMeasuring } from '~/renderer/shared-state';
import { openKernelFile } from '../actions';
import { build, useBuilds } from '../build';
import { useDrafts } from '../draft';
import { goTo, mountEditor } from './editor';

/** Only so many messages are listed, and the log has the rest. */
const MAX_LISTED = 50;

function useStatus(): { text: string; failed?: boolean } {
  const { building, last } = useBuilds();
  const isCurrent = useDrafts(({ draft }) => draft.source === last?.source);
  if (building) return { text: 'Building…' };
  if (!last || !isCurrent) return { text: 'Not built' };
  const { built, diagnostics } = last.inspection;
  const count = diagnostics.filter(({ severity }) => severity === (built ? 'warning' : 'error')).length;
  if (built) return { text: count > 0 ? `Built, with ${counted(count, 'warning')}` : 'Built' };
  return { text: count > 0 ? counted(count, 'error') : 'Does not build', failed: true };
}

function Message({ diagnostic }: { diagnostic: BuildMessage }): ReactNode {
  const { severity, message, file, line } = diagnostic;
  return (
    <li>
      <span className={`mark ${severity}`}>{severity}</span>
      <p>
        {file === null && line !== null ? (
          <button onClick={() => goTo(diagnostic)}>Line {line}</button>
        ) : (
          file !== null && <span className="soft">{line === null ? file : `${file}:${line}`}</span>
        )}{' '}
        {message}
      </p>
    </li>
  );
}

/** The children are the buttons that measure it. A notice goes under the editor, so that the text stays put. */
export function SourcePanel({ notice, children }: { notice: ReactNode; children: ReactNode }): ReactNode {
  const path = useDrafts(({ draft }) => draft.path);
  const inspection = useBuilds(({ last }) => last?.inspection);
  const { text, failed } = useStatus();
  const measuring = useIsMeasuring();
  const controls = (
    <div className="row">
      <span className="hint source-name" title={path}>
        {path?.split('/').at(-1)}
      </span>
      <button className="small" disabled={measuring} title="Open a .cl file" onClick={openKernelFile}>
        Open…
      </button>
      <button
        className="small"
        disabled={measuring}
        title="Save the source as a .cl file"
        onClick={() => void bridge.call('saveKernelFile', useDrafts.getState().draft)}
      >
        Save as…
      </button>
    </div>
  );
  return (
    <Panel title="Source" controls={controls}>
      <div className="editor" ref={mountEditor} />
      {inspection && inspection.diagnostics.length > 0 && (
        <ul className="diagnostics" aria-label="Build messages">
          {inspection.diagnostics.slice(0, MAX_LISTED).map((diagnostic, index) => (
            <Message key={index} diagnostic={diagnostic} />
          ))}
        </ul>
      )}
      {inspection?.log.trim() && (
        <details open={!inspection.built && inspection.diagnostics.length === 0}>
          <summary>Build log</summary>
          <pre className="listing" tabIndex={0}>
            {inspection.log}
          </pre>
        </details>
      )}
      {notice}
      <div className="row bench-buttons">
        <button disabled={!useCanRun()} onClick={() => void build({ again: true })}>
          Build
        </button>
        <span className={failed ? 'mark error' : 'hint'} role="status" aria-label="Build status">
          {text}
        </span>
        <span className="spacer" />
        {children}
      </div>
    </Panel>
  );
}
