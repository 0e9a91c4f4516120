import type { ReactNode } from 'react';
import { comparisonObstacle } from '~/core/ipc';
import { hasOwnMeasurement } from '~/features/kernel/view/actions';
import { useShared } from '~/renderer/shared-state';
import { compareGovernors } from '~/features/board/view/pages';

export function CompareButton({ primary }: { primary?: boolean }): ReactNode {
  const obstacle = useShared(comparisonObstacle);
  const hasOwnWork = useShared(hasOwnMeasurement);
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
