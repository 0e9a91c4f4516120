import type { ReactNode } from 'react';
import { withoutRerun } from '~/core/results/verdict-text';
import { measuredOf } from '~/core/session/kinds';
import type { MeasuredSession } from '~/core/session/schema';
import { listed } from '~/core/text';
import { bridge } from '~/renderer/bridge';
import { chooseForNextRun, useChoices } from '~/renderer/choices';
import { Answer } from '~/renderer/parts/answer';
import { useShared } from '~/renderer/shared-state';
import { nextEffort } from '../analysis/longer';

/** Measures these experiments of the run on show again, for longer, in a new tab that opens on the same view. */
export function LongerButton({ experiments }: { experiments: readonly string[] }): ReactNode {
  const session = useShared((state) => measuredOf(state.session));
  const isFree = useShared(({ phase, pending }) => phase === 'idle' && !pending);
  if (session?.kind !== 'run' || session.replay || experiments.length === 0) return null;
  if (nextEffort(session.settings) === null)
    return <span className="hint">To find out, run it again on a quieter machine.</span>;
  const names = [...new Set(experiments)];
  const measure = (): void => {
    chooseForNextRun(useChoices.getState());
    void bridge.call('runLonger', { experiments: names });
  };
  return (
    <button
      className="small longer"
      title={`Measures ${listed(names)} again with more rounds, in a new tab`}
      disabled={!isFree}
      onClick={measure}
    >
      Measure longer
    </button>
  );
}

/** An answer about an experiment. Where it would say how to find out, it has the button that does. */
export function RunAnswer(props: { text: string; session: MeasuredSession; experiment?: string }): ReactNode {
  const { text, session, experiment } = props;
  const bare = withoutRerun(text, session);
  if (bare === text || !experiment) return <Answer>{text}</Answer>;
  return (
    <div className="undecided-answer">
      <Answer>{bare}</Answer>
      <LongerButton experiments={[experiment]} />
    </div>
  );
}
