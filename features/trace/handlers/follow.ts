// Shows a trace as it grows.
import { InputError, messageOf } from '~/core/errors';
import type { RecordRequest } from '~/core/ipc';
import type { Progress, Recording } from '~/core/session/events';
import type { EarlierTrace } from '~/core/session/schema';
import type { TraceOptions, TracePlan } from '~/core/session/trace/launch';
import { formatSpan } from '~/core/units/format';
import type { WindowContext } from '~/electron/context';
import type { Tab } from '~/electron/tabs/tab';
import type { Engine } from '~/engine/host/client';
import { patternFinder } from '~/features/advice/handlers';
import { Spool } from '~/features/recovery/measure/spool';
import { parseTraceOptions, parseWindowOptions } from '../analysis/options';
import type { TraceObserver } from '../measure/trace-follower';
import { NO_OUTPUT, withOutput } from './output-tail';
import { ThreadDecoder } from './thread-decoder';

/** Each change of the output or the progress is a repaint, on the board that the program runs on. */
const TICK_MS = 500;

/** Names a program to start, which may take its time, as building an example does; or else a paused one to record. */
export type PrepareTrace = ((engine: Engine) => Promise<TraceOptions>) | RecordRequest;

function recordingProgress(elapsedNs: number, durationNs: number): Progress {
  return { fraction: Math.min(elapsedNs / durationNs, 1), label: `Recording ${formatSpan(durationNs)}` };
}

interface Following {
  /** The new trace is to be compared with this one. */
  earlier: EarlierTrace | null;
  /** Gives the plan that is carried out. */
  settle(asked: TracePlan): TracePlan;
}

export async function follow(
  context: WindowContext,
  tab: Tab,
  prepare: PrepareTrace,
  { earlier, settle }: Following,
): Promise<void> {
  const { feed, analysis, machine, recorder, tabs } = context;
  const engine = machine.engine();
  const asked =
    typeof prepare === 'function'
      ? parseTraceOptions(await prepare(engine))
      : parseWindowOptions(prepare.program, prepare.options);
  const plan = settle(asked);
  const spool = new Spool({ warn: tabs.warn });
  // A paused program's output goes where it always did.
  let output = plan.pid === undefined ? NO_OUTPUT : null;
  let startedMs: number | null = null;
  const tick = (): void => {
    if (startedMs === null) return;
    if (output !== feed.state.output) tab.set({ output });
    if (plan.durationNs)
      feed.set({ progress: recordingProgress((performance.now() - startedMs) * 1e6, plan.durationNs) });
  };
  const show = (recording: Recording): void => {
    if (startedMs === null && plan.delayNs) feed.set({ progress: null });
    startedMs ??= performance.now();
    tabs.showRecorded(tab, recording, spool);
    tick();
  };
  const timer = setInterval(tick, TICK_MS);
  const decoder = new ThreadDecoder(analysis);
  try {
    await decoder.ready;
    if (!recorder.handOver(engine)) return;
    const observer: TraceObserver = {
      newDecoder: (options) => decoder.begin(options),
      findPatterns: patternFinder(context),
      endsProgram: plan.pid === undefined && (plan.delayNs ?? plan.durationNs) !== undefined,
      onMessage({ type }) {
        if (type === 'launched' && plan.delayNs)
          feed.set({ progress: { fraction: 0, label: `Recording after ${formatSpan(plan.delayNs)}` } });
      },
      onRecording: show,
      onProgress: (progress) => feed.set({ progress }),
      async onAdvising(recording) {
        feed.set({ phase: 'advising', progress: null });
        show(recording);
        await feed.paint();
        await analysis.endIfIdle();
      },
      onOutput: (stream, text) => (output = withOutput(output ?? NO_OUTPUT, stream, text)),
    };
    const recording = await spool.trace(engine, plan, observer, earlier);
    if (!recording) throw new InputError('It ended before the recording began. Lower “Start after”.');
    show(recording);
  } catch (error) {
    if (decoder.hasFailed) {
      // What is on show is only a part, so saving or dropping it must not take the records away.
      await spool.release();
      await context.workspace.findLost();
      const reason = messageOf(error).replace(/\.$/, '');
      throw new Error(`${reason}. Only a part of the trace is shown. “Recover” tries again for all of it.`, {
        cause: error,
      });
    }
    // Being stopped before it began is no failure of the program's.
    if (feed.state.phase !== 'stopping') throw error;
  } finally {
    clearInterval(timer);
    await decoder.close();
  }
}
