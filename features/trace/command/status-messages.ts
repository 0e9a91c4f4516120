// What clgauge says on stderr around a traced program, and never while that runs.
import type { Warning } from '~/core/diagnostics/warnings';
import type { TraceObserver } from '../measure/trace-follower';
import { note, warn } from '~/cli/output';
import { ProgressDisplay } from '~/cli/progress';
import type { ProgramEvents } from './program-signals';

/** A wait that takes longer than this is explained. */
const LONG_WAIT_MS = 2500;

/** The summary itself says that the device is a CPU, where the program's output cannot bury that. */
export function warnBeforeSummary(warning: Warning): void {
  if (warning.code !== 'cpu-device') warn(warning);
}

export class StatusMessages implements ProgramEvents {
  /** It is true from the program's end until its records have been read. */
  isReading = false;
  hasStarted = false;
  private isClosed = false;
  private timer: NodeJS.Timeout | undefined;
  private readonly progress = new ProgressDisplay();

  observer(): TraceObserver {
    this.explainSoon('trying the devices before the program starts.');
    return {
      onProgress: ({ fraction, label, activity }) => {
        // Before the start, a password may be asked for next.
        if (this.hasStarted || fraction > 0) clearTimeout(this.timer);
        if (this.hasStarted) this.progress.show({ fraction, activity, label: `${label} (Ctrl-C skips this)` });
      },
      onWarning: warnBeforeSummary,
      onAdvising: async () => void (this.isReading = false),
    };
  }

  readonly started = (): void => void (this.hasStarted = true);

  readonly ended = (): void => {
    if (this.isClosed) return;
    this.isReading = true;
    this.explainSoon('reading the trace.');
  };

  close(): void {
    [this.isClosed, this.isReading] = [true, false];
    clearTimeout(this.timer);
    this.progress.clear();
  }

  private explainSoon(text: string): void {
    this.timer = setTimeout(() => note(`clgauge: ${text}`), LONG_WAIT_MS);
  }
}
