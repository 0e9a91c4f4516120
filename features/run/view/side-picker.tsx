import { measuredOf } from '~/core/session/kinds';
import { useMemo, type ReactNode } from 'react';
import { underMode, isComparison } from '~/features/governor/analysis';
import { GOVERNOR_MODES, type GovernorMode, type MeasuredSession } from '~/core/session/schema';
import { useChoice } from '~/renderer/choices';
import { useShared } from '~/renderer/shared-state';
import { Segmented } from '~/renderer/parts/segmented';

const SIDE_NAMES: Record<GovernorMode, string> = { present: 'Present governors', performance: 'Performance' };

/** Gives the session on show, or null for a trace. Of a governor comparison it gives only the side that is picked. */
export function useSide(): { side: GovernorMode; setSide(side: GovernorMode): void; session: MeasuredSession | null } {
  const whole = useShared((state) => measuredOf(state.session));
  const [side, setSide] = useChoice('side', GOVERNOR_MODES, 'present');
  return { side, setSide, session: useMemo(() => whole && underMode(whole, side), [whole, side]) };
}

/** The side that is picked here holds for every view. */
export function SidePicker(): ReactNode {
  const { side, setSide, session } = useSide();
  if (!session || !isComparison(session)) return null;
  return (
    <div className="row" data-for-every-chart>
      <span className="soft side-words">Measured under</span>
      <Segmented label="Side of the comparison" options={SIDE_NAMES} value={side} onChange={setSide} />
    </div>
  );
}
