// The panel on a sweep's winner, with the call that launches it.
import type { ReactNode } from 'react';
import { withControlNames } from '~/core/diagnostics/controls';
import { intervalOf, intervalText } from '~/core/report/cells';
import type { Chart } from '~/core/report/chart';
import type { KernelOptions } from '~/core/session/kernel-options';
import type { Result, SweepSession } from '~/core/session/schema';
import type { Workbench } from '~/core/session/workbench';
import { formatNs } from '~/core/units/format';
import { formatSpeed } from '~/core/units/ratio';
import { withNearEnds } from '~/core/report/reach';
import { Marks } from '~/renderer/parts/marks';
import { Panel } from '~/renderer/parts/panel';
import { speedUpInterval, verdictOfBest } from '../analysis/answer';
import { guessesNote } from '../analysis/guesses';
import { barsOf, withResults } from '../report/ranking';
import { Advice } from './advice';

function whyNoWinner({ status }: SweepSession, { outvoted }: Workbench): string {
  if (status === 'running')
    return 'The finalists are measured again at the end, so that luck does not pick the winner.';
  return outvoted
    ? 'The output that all were checked against is in doubt, so the sweep names no winner.'
    : 'The sweep ended before any finalists were measured again, so it names no winner.';
}

/** A bar from zero, with its interval. The name has a line to itself, since the panel is narrow. */
function Contender({ result, role, longestNs }: { result: Result; role: string; longestNs: number }): ReactNode {
  const interval = intervalOf(result.ciLowNs, result.ciHighNs);
  return (
    <div className="contender">
      <p>
        <span>
          {result.variant} <span className="hint">{role}</span> <Marks marks={result.marks} />
        </span>
        <strong>{formatNs(result.medianNs)}</strong>
      </p>
      <svg viewBox="0 0 1 10" preserveAspectRatio="none" role="img">
        <title>{`95% interval: ${intervalText(interval, 'ns')}`}</title>
        <rect width={result.medianNs / longestNs} height={10} />
        {interval && <path d={`M${interval[0] / longestNs} 5H${Math.min(interval[1] / longestNs, 1)}`} />}
        {interval && interval[1] > longestNs && <path d="M0.98 1L1 5L0.98 9" fill="none" />}
      </svg>
    </div>
  );
}

interface Props {
  session: SweepSession;
  workbench: Workbench;
  swept: KernelOptions | null;
}

export function Verdict({ session, workbench, swept }: Props): ReactNode {
  const { best, configurations, notes } = workbench;
  const { alsoLocal } = swept ?? {};
  const [pick, baseline] = [best?.variant, best?.baseline].map((name) =>
    configurations.find(({ variant }) => variant === name),
  );
  const title = `Best against ${baseline?.local ? baseline.variant : 'the driver’s choice'}`;
  const note = [guessesNote(workbench), ...notes.map(withControlNames)].filter(Boolean).join(' ');
  if (!best || !pick || !baseline) {
    return (
      <Panel title={title} note={note}>
        <p className="soft">{whyNoWinner(session, workbench)}</p>
      </Panel>
    );
  }

  const verdict = verdictOfBest(best);
  const yours = configurations.find(({ local }) => local && local.join('x') === alsoLocal?.trim());
  const roles = [verdict === 'helps' ? 'best' : 'fastest', baseline.local ? 'baseline' : 'driver’s choice', 'yours'];
  const shown = [pick, baseline, ...(yours ? [yours] : [])];
  const roleOf = (variant: string): string => roles.filter((_, at) => shown[at]?.variant === variant).join(', ');
  const rows = withResults(session, [...new Set(shown)]);
  const results = rows.flatMap(({ result }) => result ?? []);
  const common = results[0]?.marks.filter((mark) => results.every(({ marks }) => marks.includes(mark))) ?? [];
  const withOwnMarks = (result: Result): Result => ({
    ...result,
    marks: result.marks.filter((mark) => !common.includes(mark)),
  });
  const [medians, highs] = [results.map(({ medianNs }) => medianNs), results.flatMap(({ ciHighNs }) => ciHighNs ?? [])];
  const longestNs = Math.max(1, ...withNearEnds(medians, highs));
  const bars = barsOf(rows).map((bar) => ({ ...bar, label: `${bar.label} (${roleOf(bar.label)})` }));
  const saved: Chart = { type: 'bars', label: 'Times, with 95% intervals', unit: 'ns', bars };
  const speedUp = pick === baseline ? undefined : formatSpeed(1 / best.speedUp);
  const interval = speedUpInterval(best) ?? 'too few rounds for an interval';
  const detail = speedUp && `${speedUp}, ${interval}`;
  return (
    <Panel title={title} aside={<Marks marks={common} />} note={note} chart={{ charts: () => [saved], detail }}>
      {speedUp && (
        <p className="headline-figure">
          <strong>{speedUp}</strong>
          <span className="hint">{interval}</span>
        </p>
      )}
      {results.map((result) => (
        <Contender
          key={result.variant}
          result={withOwnMarks(result)}
          role={roleOf(result.variant)}
          longestNs={longestNs}
        />
      ))}
      {session.status !== 'running' && <Advice session={session} workbench={workbench} swept={swept} />}
    </Panel>
  );
}
