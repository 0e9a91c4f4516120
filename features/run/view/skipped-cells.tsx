import type { ReactNode } from 'react';
import { skipNotes } from '~/core/results/skipped';
import type { Skipped } from '~/core/session/schema';
import { Panel } from '~/renderer/parts/panel';

const KINDS: Record<Skipped['kind'], string> = {
  failed: 'failed',
  unsupported: 'unsupported',
  limit: 'too large',
  timestamps: 'timestamps',
};

export function SkippedCells({ skipped }: { skipped: readonly Skipped[] }): ReactNode {
  if (skipped.length === 0) return null;
  return (
    <Panel title="Not measured" folded={skipped.every(({ kind }) => kind !== 'failed')}>
      <ul className="skipped">
        {skipNotes(skipped).map(({ cells, kind, reason }, index) => (
          <li key={index}>
            <span className={`mark ${kind}`}>{KINDS[kind]}</span>
            <p>
              <strong>{cells}:</strong> {reason}
            </p>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
