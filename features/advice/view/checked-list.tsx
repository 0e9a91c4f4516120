// The fixes that were looked at and are no findings, and the way to settle those that cannot be told.
import type { ReactNode } from 'react';
import { withControlNames } from '~/core/diagnostics/controls';
import type { Session } from '~/core/session/schema';
import { LongerButton } from '~/features/run/view/longer-button';
import { Fold } from '~/renderer/parts/fold';
import { experimentsBehind } from '../analysis/brief';
import type { Advice, Checked } from '../analysis/finding';
import { lacksFigures } from '../analysis/measure-fixes';
import { ruleTitle } from '../analysis/titles';
import { MeasureButton } from './measure-button';
import { NextStep } from './next-step';

export function CheckedFold(props: { title: string; items: readonly Checked[]; action?: ReactNode }): ReactNode {
  const { title, items, action } = props;
  if (items.length === 0) return null;
  return (
    <Fold title={title} count={items.length} action={action}>
      <dl className="facts checked">
        {items.map(({ rule, reason, next }) => (
          <div key={rule} data-rule={rule}>
            <dt>{ruleTitle(rule)}</dt>
            <dd>
              {withControlNames(reason)} {next && <NextStep next={next} />}
            </dd>
          </div>
        ))}
      </dl>
    </Fold>
  );
}

/** An item without a cause is one that no measuring can settle, and its reason says what will. */
export function FindOut({ advice, session }: { advice: Advice; session: Session }): ReactNode {
  const curable = advice.checked.filter(({ cause }) => cause);
  if (session.kind !== 'trace' && curable.length > 0)
    return <LongerButton experiments={curable.flatMap(({ rule }) => experimentsBehind(rule, session))} />;
  if (session.trace && session.trace.frames.loop !== 'none' && lacksFigures(session, advice)) return <MeasureButton />;
  const way =
    curable.length > 0 ? 'To find out, trace more frames.' : 'Measuring longer would not tell. Each says what will.';
  return <span className="hint">{way}</span>;
}
