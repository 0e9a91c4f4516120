import type { ReactNode } from 'react';
import { comparisonObstacle } from '~/core/ipc';
import { madeFromOf, measuredOf } from '~/core/session/kinds';
import { useShared } from '~/renderer/shared-state';
import { compareGovernors } from '~/features/board/view/pages';

export function CompareButton({ primary }: { primary?: boolean }): ReactNode {
  const obstacle = useShared(comparisonObstacle);
  const hasOwnWork = useShared(
    ({ session }) => measuredOf(session)?.settings.kernel ?? (session && madeFromOf(session)),
  );
  const work = hasOwnWork ? 'what this tab measured' : 'the present settings';
  return (
    <button
      className={primary ? 'primary' : undefined}
      disabled={obstacle !== null}
      title={obstacle ?? `Runs ${work} under the present governors and under performance, in turns`}
      onClick={compareGovernors}
    >
      Compare governors
    </button>
  );
}
