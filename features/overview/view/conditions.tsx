import type { ReactNode } from 'react';
import type { Session } from '~/core/session/schema';
import { Blocks } from '~/renderer/parts/blocks';
import { Fold } from '~/renderer/parts/fold';
import { conditionBlocks } from '../report';

/** What was measured, on what and when. */
export function Conditions({ session }: { session: Session }): ReactNode {
  return (
    <Fold title={session.trace ? 'Program, device and conditions' : 'Device and conditions'}>
      <div className="side-by-side always">
        <Blocks blocks={conditionBlocks(session)} />
      </div>
    </Fold>
  );
}
