// Runs a measurement for a command, and prints and saves what it gives.
import type { Command } from 'commander';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { skipNotes } from '~/core/results/skipped';
import type { Warning } from '~/core/diagnostics/warnings';
import type { Caption } from '~/core/session/caption';
import type { Recording, SessionEvent } from '~/core/session/events';
import type { MeasuredSession, RunSettings } from '~/core/session/schema';
import { printable } from '~/core/text';
import type { Engine } from '~/engine/host/client';
import { requestRun, type RunObserver } from '../measure/client';
import type { Spool } from '~/features/recovery/measure/spool';
import { checkWritable } from '~/engine/session-file/output-file';
import { parseCaption } from '~/cli/caption';
import { withEngine } from '~/cli/engine';
import { EXIT } from '~/cli/exit-status';
import { closingReport, type ReportOptions } from '~/cli/formats';
import { note, print, warn } from '~/cli/output';
import { ProgressDisplay } from '~/cli/progress';
import { saveSession } from '~/cli/save';
import { savedOrKept, spoolFor } from '~/features/recovery/command/recovery-file';

export type OutputOptions = Partial<Caption> & ReportOptions;

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Gives the warnings that the user should see at once. A sweep's failures come only with its report. */
function news(event: SessionEvent): Warning[] {
  if (event.type === 'started') return event.session.warnings;
  if (event.type === 'warning') return [event.warning];
  if (event.type !== 'cells') return [];
  const failures = skipNotes(
    event.skipped.filter(({ kind, experiment }) => kind === 'failed' && experiment !== 'kernel'),
  );
  return failures.map(({ cells, reason }) => ({ code: 'cell-failed', message: `${cells}: ${reason}` }));
}

type Measure = (engine: Engine, observer: RunObserver) => Promise<Recording<MeasuredSession>>;

async function measure(engine: Engine, work: Measure): Promise<Recording<MeasuredSession>> {
  const progress = new ProgressDisplay();
  // The handlers stay until exit: a second Ctrl-C, which npm sends for every first, must not cut the saving short.
  for (const signal of STOP_SIGNALS) {
    process.on(signal, () => {
      process.exitCode = EXIT.signal + constants.signals[signal];
      void engine.stop();
    });
  }
  try {
    const observer: RunObserver = {
      onProgress: (update) => progress.show(update),
      onPause: async () => {},
      onEvent(event) {
        for (const warning of news(event)) {
          progress.clear();
          warn(warning);
        }
      },
    };
    return await work(engine, observer);
  } finally {
    progress.clear();
  }
}

async function save(path: string, recording: Recording<MeasuredSession>): Promise<void> {
  const { status, results } = recording.session;
  if (status !== 'complete' && results.length === 0 && existsSync(path)) {
    return note(`Nothing was measured, so ${printable(path)} is left as it was.`);
  }
  await saveSession(path, recording);
}

export async function measureAndReport(settings: RunSettings, options: OutputOptions, command: Command): Promise<void> {
  const caption = parseCaption(options);
  if (options.output !== undefined) await checkWritable(options.output);
  const spool = await spoolFor(options.output, caption);
  const work: Measure = (engine, observer) =>
    spool ? spool.run(engine, settings, observer) : requestRun(engine, settings, observer);
  await reportMeasured(work, options, command, spool);
}

/** Measures with `work`, and prints and saves what it gives. */
export async function reportMeasured(
  work: Measure,
  options: OutputOptions,
  command: Command,
  spool: Spool | null = null,
): Promise<void> {
  const { output } = options;
  const caption = parseCaption(options);
  const recording = await withEngine(command, (engine) => measure(engine, work));
  const session = Object.assign(recording.session, caption);
  try {
    const full = options.full || (session.kind === 'sweep' && options.trace === undefined);
    print(closingReport(session, { ...options, full }));
  } finally {
    if (output !== undefined) await savedOrKept(spool, () => save(output, recording));
  }
  const allFailed = session.results.length === 0 && session.skipped.some(({ kind }) => kind === 'failed');
  if (session.status === 'failed' || allFailed) process.exitCode = EXIT.device;
}
