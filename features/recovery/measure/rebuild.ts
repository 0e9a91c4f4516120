// Builds a recording again from a spool's pieces, by the same steps that built it the first time.
import { withPatterns, withAdvice } from '~/features/advice/analysis/record';
import { applyRunEvent, type Recording } from '~/core/session/events';
import { sessionSchema, type EarlierTrace, type MeasuredSession } from '~/core/session/schema';
import { appendRows, emptyTables } from '~/core/session/tables';
import type { TracePlan } from '~/core/session/trace/launch';
import { withFrameKernel } from '~/features/trace/analysis/recording';
import { revised } from '~/features/trace/analysis/revise';
import { TraceFollower } from '~/features/trace/measure/trace-follower';
import type { Engine } from '~/engine/host/client';
import { readSession } from '~/engine/session-file/read';
import { upgradeAdvice, upgradeJson } from '~/engine/session-file/upgrade';
import { roomToRead } from '~/features/trace/measure/disk';
import type { Head, Piece } from './pieces';

/** `isPartial` says that the spool holds more than this machine had room for. */
export interface Rebuilt {
  recording: Recording;
  isPartial: boolean;
}

type Pieces = Iterable<Exclude<Piece, { type: 'head' | 'edit' | 'earlier' }>>;

const NOTHING_KEPT = 'it ends before anything was measured';

function cutShort(recording: Recording, kind: string): Recording {
  const { session } = recording;
  const warnings = [...session.warnings, { code: 'recovered', kind } as const];
  return { ...recording, session: { ...session, status: 'failed', warnings } };
}

function rebuildRun(pieces: Pieces): Recording {
  let session: MeasuredSession | null = null;
  const tables = emptyTables();
  for (const piece of pieces) {
    if (piece.type === 'session') session = applyRunEvent(session, piece.event);
    if (piece.type === 'rows') appendRows(tables, piece.rows);
  }
  if (!session) throw new Error(NOTHING_KEPT);
  return session.status === 'running' ? cutShort({ session, tables }, 'run') : { session, tables };
}

/** Finishes a follower that has had all of a lost trace's messages. `outcome` is what its first client added to them. */
export async function recoveredTrace(
  follower: TraceFollower,
  outcome?: Extract<Piece, { type: 'outcome' }>,
  board?: Engine,
): Promise<Rebuilt> {
  const traced = await follower.finish(null, board);
  if (!traced) throw new Error(NOTHING_KEPT);
  const { session } = traced;
  const isPartial = follower.overflowed;
  const isCut = !outcome && session.status === 'running';
  if (isCut || outcome?.complete === false) session.trace.complete = false;
  // What was measured for a shorter or a longer trace than this one does not hold for it.
  if (outcome && !isPartial && !outcome.isPartial) {
    const { status, durationNs, warnings, advice } = outcome;
    return { recording: { ...traced, session: { ...session, status, durationNs, warnings, advice } }, isPartial };
  }
  const { recording, requests } = withPatterns(session.status === 'running' ? cutShort(traced, 'trace') : traced);
  const unmeasured = 'This trace was recovered before its fixes had been measured.';
  return { recording: requests.length > 0 ? withAdvice(recording, { unmeasured }) : recording, isPartial };
}

function rebuildTrace(pieces: Pieces, order: TracePlan, destination: string | undefined): Promise<Rebuilt> {
  const follower = new TraceFollower(order, {}, () => roomToRead(destination));
  let outcome: Extract<Piece, { type: 'outcome' }> | undefined;
  for (const piece of pieces) {
    if (piece.type === 'outcome') outcome = piece;
    else follower.receive(piece);
  }
  return recoveredTrace(follower, outcome);
}

async function reopen(pieces: Pieces, path: string, startedAt: string): Promise<Recording> {
  for (const piece of pieces) throw new Error(`a piece of type "${piece.type}" is out of place`);
  const recording = await readSession(path);
  if (recording.session.startedAt !== startedAt) throw new Error(`${path}, which it edits, now holds another session`);
  // The edits were made to the trace as the window shows it.
  return revised(recording);
}

/** A spool keeps the patterns, and not the sites of their calls. */
function withPatternSites(recording: Recording): Recording {
  const { advice } = recording.session;
  return advice ? withAdvice(recording, { patterns: advice.patterns }) : recording;
}

/** `all` are the pieces after the head. */
export async function rebuild(
  { source, startedAt }: Head,
  all: Iterable<Piece>,
  destination?: string,
): Promise<Rebuilt> {
  let edit = null as Extract<Piece, { type: 'edit' }> | null;
  let earlier = null as EarlierTrace | null;
  function* measured(): Pieces {
    for (const piece of all) {
      if (piece.type === 'edit') edit = piece;
      else if (piece.type === 'earlier') ({ earlier } = piece);
      else if (piece.type !== 'head') yield piece;
    }
  }
  let recording: Recording;
  let isPartial = false;
  if (source.kind === 'run') recording = rebuildRun(measured());
  else if (source.kind === 'trace')
    ({ recording, isPartial } = await rebuildTrace(measured(), source.order, destination));
  else recording = await reopen(measured(), source.path, startedAt);

  // An earlier release may have written the spool.
  recording = {
    ...recording,
    session: sessionSchema.parse(upgradeJson({ ...recording.session, ...(earlier && { earlier }) })),
  };
  if (!edit) return { recording: withPatternSites(recording), isPartial };
  const { title, notes, frameKernel, frameLoop, draft } = edit;
  const { trace } = recording.session;
  if (trace && (trace.settings.frameKernel !== frameKernel || (frameLoop && trace.settings.frameLoop !== frameLoop)))
    recording = withFrameKernel(recording, frameKernel, frameLoop);
  const { session } = recording;
  const figures = edit.measured && { ...edit.measured, advice: upgradeAdvice(edit.measured.advice) };
  const edited = session.trace && !isPartial ? { ...session, ...figures } : session;
  return { recording: withPatternSites({ ...recording, session: { ...edited, title, notes, draft } }), isPartial };
}
