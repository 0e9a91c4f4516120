// The client's side of a trace: it makes the request, follows the program, and has the advice measured afterwards.
import type { EngineMessage, TraceMessage } from '~/core/protocol/messages';
import type { Recording } from '~/core/session/events';
import type { ProgramExit, TracePlan } from '~/core/session/trace/launch';
import { debugLog, markIfLogged } from '~/engine/debug-log/client-log';
import type { Engine } from '~/engine/host/client';
import { ownedName } from '~/engine/session-file/owner';
import { adviseAfterTrace } from '~/features/advice/measure/after-trace';
import { tuneForAdvice } from '~/features/tune/measure/advice';
import { roomToRead, roomToRecord } from '../disk';
import { TraceFollower, type TraceObserver } from '../trace-follower';
import { TracedProgram } from './traced-program';

/**
 * Rejects only if the program could not start. After that it gives the trace so far, whatever happens; or null if the
 * program is paused, or ended before its delay was over. The program may still be running then: see `onProgramEnd`.
 */
export async function requestTrace(
  engine: Engine,
  plan: TracePlan,
  observer: TraceObserver = {},
): Promise<Recording | null> {
  const { keeping } = observer;
  const isRemote = engine.address !== null;
  const room = roomToRecord(keeping?.destination);
  const follower = new TraceFollower(plan, observer, () => ({
    ...roomToRead(keeping?.destination),
    memoryBytes: room.memoryBytes,
  }));
  const receive = (message: EngineMessage): void => {
    markIfLogged(message);
    follower.receive(message as TraceMessage); // It ignores the other kinds.
    if (message.type === 'records' && follower.backlog) engine.pauseUntil(follower.backlog);
  };
  debugLog?.maskSecretsOf(plan.settings);
  let programEnd: Promise<ProgramExit | null> = Promise.resolve(null);
  const recording = await engine.job(receive, async () => {
    const program = new TracedProgram(engine, observer);
    const reply = engine.call('trace', {
      plan,
      room,
      // Taking in a captured frame's data would keep a core busy, and slow the frames that follow it.
      pace: observer.onRecording && !plan.settings.capture ? 'live' : isRemote ? 'trickle' : 'afterwards',
      local: isRemote ? null : { ...keeping, owner: ownedName() },
      clientStarts: observer.start !== undefined,
      carriesStreams: observer.stdio !== undefined,
    });
    programEnd = program.end(reply);
    observer.onProgramEnd?.(programEnd);
    const loss = await Promise.race([program.recorded, reply]).catch((error: unknown) => error);
    // With no supervisor the ring still takes a program's calls, until it is full.
    const exit = loss && plan.durationNs === undefined ? await programEnd : null;
    if (exit) follower.receive({ type: 'exit', exit });
    await follower.readRest(Boolean(loss));
    const traced = await follower.finish(loss, loss ? undefined : engine);
    if (!traced && loss) throw loss;
    if (!keeping) engine.tell('discardRecords', null);
    if (!traced) return null;
    // The supervisor takes no other work until it has replied.
    if (traced.session.trace.exit || plan.pid !== undefined) await programEnd;
    return traced;
  });
  if (observer.endsProgram) {
    engine.tell('stop', null);
    await programEnd;
  }
  if (!recording) return null;
  return adviseAfterTrace(recording, {
    plan,
    hasEnded: observer.endsProgram,
    known: follower.find(recording.session.device),
    isSkipped: () => engine.skipsRest,
    onAdvising: observer.onAdvising,
    findPatterns: observer.findPatterns,
    measure: (args) => engine.job(receive, () => engine.call('measureAdvice', args)),
    tune: (whole, request) => tuneForAdvice(engine, whole, request),
  });
}
