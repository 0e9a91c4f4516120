import { counted, printable } from '../../../core/text';
import type { Trace } from '../../../core/trace/trace';
import { commandText } from '../../../core/trace/wording';
import { formatNs, formatShare } from '../../../core/units/format';

const DEVICE_TIMES = { sampled: 'Long commands, and a sample of tiny ones', all: 'Every command', off: 'Off' };

/** As it could be typed again. */
export function commandLine(command: readonly string[]): string {
  return printable(commandText(command));
}

export function callCount({ calls }: Trace): number {
  return calls.reduce((sum, { count }) => sum + count, 0);
}

export function traceFacts(trace: Trace): Record<string, string | null> {
  const { settings, threads, processes, overhead, busy, endNs, dropped, frames } = trace;
  const variables = Object.entries(settings.environment).map(([name, value]) => printable(`${name}=${value}`));
  const where = `${counted(threads.length, 'thread')} of ${counted(processes.length, 'process', 'processes')}`;
  const eachFrame = busy && frames.loop !== 'none' ? `, ${formatNs(busy.perFrameNs)} a frame` : '';
  return {
    Command: commandLine(settings.command),
    Folder: settings.folder,
    Environment: variables.join('\n'),
    Recorded:
      threads.length > 0 ? `${counted(callCount(trace), 'call')} in ${formatNs(endNs)}, from ${where}` : 'No calls',
    Dropped: dropped > 0 ? counted(dropped, 'call') : null,
    'Device times': DEVICE_TIMES[settings.deviceTimes],
    'Device busy': busy && `${busy.estimated ? '≈ ' : ''}${formatNs(busy.totalNs)}${eachFrame}`,
    'The tracer’s cost':
      overhead.totalNs > 0
        ? `${formatNs(overhead.perCallNs)} a call; ${formatNs(overhead.totalNs)} in all, ${formatShare(overhead.totalNs / endNs)} of the run`
        : null,
  };
}
