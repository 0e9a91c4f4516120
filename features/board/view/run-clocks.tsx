import { useState, type ReactNode } from 'react';
import type { LineChart } from '~/core/report/chart';
import { measuredOf } from '~/core/session/kinds';
import type { MeasuredSession } from '~/core/session/schema';
import { PlainChart } from '~/renderer/charts/chart';
import { Panel } from '~/renderer/parts/panel';
import { useShared } from '~/renderer/shared-state';
import { useQuery } from '~/renderer/use-query';
import { SHADED_NOTE, throttledSpans } from '../report/charts';
import { runClocksChart, stretchesOf } from '../report/run-clocks';

const BUCKETS = 200;
/** A run that outgrows its axis gets this much more than it needs, so that the axis seldom moves. */
const HEADROOM = 1.2;

interface Props {
  height?: LineChart['height'];
}

/** Holds the end of the time axis while the expected end of the run wanders. */
function useAxisEnd(expectedNs: number): number {
  const [heldNs, hold] = useState(0);
  const fits = expectedNs <= heldNs && expectedNs * HEADROOM ** 3 >= heldNs;
  if (!fits) hold(expectedNs * HEADROOM);
  return heldNs;
}

function Clocks({ session, height }: Required<Props> & { session: MeasuredSession }): ReactNode {
  const outlook = useShared(({ progress }) => (session.status === 'running' ? progress?.outlook : undefined));
  const recorded = useQuery('runClocks', { buckets: BUCKETS }, outlook ?? session);
  const stretches = stretchesOf(recorded?.spans ?? [], outlook);
  const endNs = useAxisEnd(outlook ? (stretches.at(-1)?.to ?? 0) : 0);
  if (!recorded) return null;
  const clocks = recorded.series.filter(({ track }) => track.quantity === 'hz');
  if (clocks.length + stretches.length === 0) return null;
  const shaded = throttledSpans(recorded.series);
  const chart = { ...runClocksChart(session, clocks, stretches, endNs), shaded, height };
  const lacksClocks = session.board.domains.length === 0;
  return (
    <Panel
      title={lacksClocks ? 'Experiments' : 'Clocks and governors'}
      controls={lacksClocks && <span className="hint">No clocks to show</span>}
      note={shaded.length > 0 ? SHADED_NOTE : undefined}
      chart={{ charts: () => [chart] }}
    >
      <PlainChart chart={chart} />
    </Panel>
  );
}

/** The clocks of the run on show, with each experiment's stretch. It is drawn anew in each of the run's pauses. */
export function RunClocks({ height = 'short' }: Props): ReactNode {
  const session = useShared((state) => measuredOf(state.session));
  return session && <Clocks session={session} height={height} />;
}
