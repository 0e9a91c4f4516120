// Joins a trace and its analysis to a session.
import { withPatterns } from '~/features/advice/analysis/record';
import { InputError } from '~/core/errors';
import { withoutSecrets } from '~/core/secrets';
import { afterMarking } from '~/core/session/captured/recording';
import type { Recording } from '~/core/session/events';
import { analyseTrace } from '.';
import { countLate } from './host/late';
import { headerSchema, type RecordedTrace } from '~/core/session/trace/header';
import type { FrameLoop } from '~/core/session/trace/launch';
import type { Trace, TraceData } from '~/core/session/trace';

export function analysed(
  { settings, exit }: Pick<Trace, 'settings' | 'exit'>,
  recorded: RecordedTrace,
): { trace: Trace; data: TraceData } {
  const { summary, frames } = analyseTrace(recorded, settings);
  return {
    trace: { settings: withoutSecrets(settings), exit, ...recorded.header, ...summary, capture: null },
    data: { ...recorded.tables, frames },
  };
}

/** The same trace, with its late frames counted against a budget, or with null against its pace if it has one. */
export function withBudget<Of extends Recording>(recording: Of, budgetNs: number | null): Of {
  const { session, trace: tables } = recording;
  if (!session.trace || !tables) throw new InputError('Only a trace has frames that a budget could be set for.');
  const frames = { ...session.trace.frames, late: countLate(tables.frames, session.trace.frames, budgetNs) };
  const settings = { ...session.settings, budgetNs };
  return { ...recording, session: { ...session, settings, trace: { ...session.trace, frames } } };
}

/** The same trace, with its frames marked by another kernel, or with null by its own loop: the one chosen, or else as before. */
export function withFrameKernel(recording: Recording, frameKernel: string | null, frameLoop?: FrameLoop): Recording {
  const { session, trace: tables } = recording;
  if (!session.trace || !tables) throw new InputError('Only a trace has frames that a kernel could mark.');
  const { settings, exit } = session.trace;
  const recorded = { header: headerSchema.parse(session.trace), tables };
  const { trace, data } = analysed(
    { settings: { ...settings, frameKernel, ...(frameLoop && { frameLoop }) }, exit },
    recorded,
  );
  const marked = { ...session, trace: { ...trace, capture: afterMarking(session.trace, trace.frames.count) } };
  const anew = withBudget({ ...recording, session: marked, trace: data }, session.settings.budgetNs);
  return withPatterns(anew, tables).recording;
}
