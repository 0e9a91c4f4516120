import type { Block } from '~/core/report/blocks';
import type { ExperimentReport } from '~/core/report/feature';
import type { Reader } from '~/core/report/reader';
import { resultsOf } from '~/core/results/select';
import type { MeasuredSession, Result } from '~/core/session/schema';
import { useShared } from '~/renderer/shared-state';
import { filledIn, runningBlocks } from '../report/provisional';
import { useSide } from './side-picker';

/** Says whether the session on show is a run that is still being measured. */
export function useIsRunning(): boolean {
  return useShared(({ phase, session }) => phase !== 'idle' && session?.kind === 'run' && session.status === 'running');
}

/** Gives the figures so far of the stage under way. Of a governor comparison it gives only the side that is picked. */
export function useProvisional(): Result[] {
  const { side, session } = useSide();
  const all = useShared(({ progress }) => progress?.provisional);
  if (!all || session?.status !== 'running') return [];
  return session.settings.governor === 'compare' ? all.filter(({ conditions }) => conditions.governor === side) : all;
}

/** Gives an experiment's blocks, whose charts have the provisional figures too while the run goes on. */
export function blocksSoFar(
  report: ExperimentReport,
  session: MeasuredSession,
  provisional: readonly Result[],
  reader: Reader,
): Block[] {
  const settled = resultsOf(session, { experiment: report.name }).length > 0 ? report.blocks(session, reader) : [];
  if (session.status !== 'running') return settled;
  const filling = filledIn(
    session,
    provisional.filter(({ experiment }) => experiment === report.name),
  );
  return runningBlocks(settled, filling ? report.blocks(filling, reader) : []);
}

/** Within a run, cells are only ever added; so equal counts mean that the experiment has nothing new. */
export function revisionOf(shown: {
  report: ExperimentReport;
  session: MeasuredSession;
  provisional: Result[];
}): unknown {
  const { report, session, provisional } = shown;
  if (session.status !== 'running') return session;
  const counts = [session.results, session.skipped].map(
    (cells) => cells.filter((cell) => cell.experiment === report.name).length,
  );
  return JSON.stringify([session.startedAt, counts, session.timestamps, provisional.map(({ n }) => n)]);
}
