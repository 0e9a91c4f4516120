import type { ReactNode } from 'react';
import { bridge } from '~/renderer/bridge';
import { Panel } from '~/renderer/parts/panel';
import { useShared } from '~/renderer/shared-state';

function forget(index: number | null): void {
  void bridge.call('forgetRecent', { index });
}

export function RecentFiles(): ReactNode {
  const recent = useShared((state) => state.recent);
  if (recent.length === 0) return null;
  return (
    <Panel title="Recent sessions" controls={<button onClick={() => forget(null)}>Clear the list</button>}>
      <ul className="recent">
        {recent.map(({ name, folder, subject, missing }, index) => (
          <li key={`${folder}/${name}`}>
            <button title={`${folder}/${name}`} onClick={() => void bridge.call('openRecent', { index })}>
              <strong className={missing ? 'soft' : undefined}>{name}</strong>
              <span className="soft">{missing ? <span className="mark failed">missing</span> : subject}</span>
            </button>
            <button
              aria-label={`Remove ${name} from the list`}
              title="Remove from the list"
              onClick={() => forget(index)}
            >
              ×
            </button>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
