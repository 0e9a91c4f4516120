import { answer, list, prose, type Block, type Fact } from '~/core/report/blocks';
import type { FeatureReport } from '~/core/report/feature';
import type { MeasuredSession, Session } from '~/core/session/schema';
import type { Replay } from '~/core/session/replay';
import { formatNs } from '~/core/units/format';
import { commandText } from '~/features/trace/analysis/wording';
import { caveatsOf, outputTexts, timeText } from './analysis/wording';

const TITLE = 'Replay';

function replayIn(session: Session): Replay | undefined {
  return session.kind === 'run' ? session.replay : undefined;
}

function answers(session: Session): Block[] {
  const replay = replayIn(session);
  if (!replay || session.trace) return [];
  const { ciLowNs = null, ciHighNs = null, n } = session.results[0] ?? {};
  const interval =
    ciLowNs !== null &&
    ciHighNs !== null &&
    `The 95% interval is ${formatNs(ciLowNs)} to ${formatNs(ciHighNs)}, from ${n} samples.`;
  const [verdict, ...details] = outputTexts(replay);
  return [...answer(timeText(replay), verdict), ...prose(...details, ...(interval ? [interval] : []))];
}

function blocks(session: MeasuredSession): Block[] {
  const replay = replayIn(session);
  return replay ? [...answers(session), ...list(caveatsOf(replay))] : [];
}

export const report: FeatureReport = {
  place: 'lead',
  experiment: { name: 'replay', title: TITLE, embedded: true, blocks },
  section: (session) => (!session.trace && replayIn(session) ? { title: TITLE, blocks: blocks(session) } : null),
  summary(session, { file, trace = 'TRACE.clgauge' }) {
    const replay = replayIn(session);
    if (!replay) return {};
    const next: Fact[] = [
      replay.output === 'different'
        ? [commandText(['clgauge', 'report', trace, '--format', 'c', '-o', 'frame']), 'the frame as a C program']
        : [commandText(['clgauge', 'kernel', trace]), 'tune its kernels on their real data'],
    ];
    if (file) next.unshift([commandText(['clgauge', 'compare', trace, file]), 'judge it against the trace']);
    return { answers: answers(session), caveats: caveatsOf(replay), next };
  },
};
