// A trace's figures that fit no table.
import type { Block, Fact } from '~/core/report/blocks';
import type { Output } from '~/core/report/reader';
import type { TraceSession } from '~/core/session/schema';
import { callCount, type Trace } from '~/core/session/trace';
import { untimedCauses } from '~/core/session/trace/header';
import { PARTS } from '~/core/session/trace/summary';
import { counted, printable, withCommas } from '~/core/text';
import { formatBytes, formatNs, formatShare } from '~/core/units/format';
import { budgetText, paceText } from '../analysis/host/wording';
import { commandLine, runName } from '../analysis/wording';
import { captureText } from './capture';
import { estimateSign } from './notes';

type Facts = Record<string, string | null | false>;

const DEVICE_TIMES = { sampled: 'Long commands, and a sample of tiny ones', all: 'Every command', off: 'Off' };

/** A service may have run for months. */
function formatAge(ns: number): string {
  const [unit, unitNs] =
    Object.entries({ days: 86_400e9, h: 3600e9, min: 60e9 }).find(([, each]) => ns >= 2 * each) ?? [];
  return unitNs ? `${Math.round(ns / unitNs)} ${unit}` : formatNs(ns);
}

/** How the trace was recorded. Documents say what they need of this in their heading and their notes. */
function recordingFacts(trace: Trace): Facts {
  const { settings, threads, processes, busy, endNs, dropped, window, untraced } = trace;
  const variables = Object.entries(settings.environment).map(([name, value]) => printable(`${name}=${value}`));
  const where = `${counted(threads.length, 'thread')} of ${counted(processes.length, 'process', 'processes')}`;
  return {
    Command: commandLine(settings.command),
    Folder: settings.folder,
    Environment: variables.join('\n'),
    Recorded:
      threads.length > 0 ? `${counted(callCount(trace), 'call')} in ${formatNs(endNs)}, from ${where}` : 'No calls',
    Began:
      window && (window.delayNs > 0 ? `${formatAge(window.delayNs)} after the program started` : 'With the program'),
    'Not traced': untraced.map(({ pid, name }) => `${printable(name)} (pid ${pid})`).join('\n'),
    Dropped: dropped > 0 && counted(dropped, 'call'),
    'Device times': untimedCauses(trace).length > 0 && !busy ? 'None' : DEVICE_TIMES[settings.deviceTimes],
  };
}

function frameTimes({ frames, settings }: Trace, budgetNs: number | null): string {
  const { count, medianNs, p90Ns, p99Ns, worstNs, worstFrame, loop, warmUp } = frames;
  const standing = budgetText(frames, budgetNs);
  const marker =
    loop === 'named'
      ? `, marked by kernel ${settings.frameKernel}`
      : loop === 'marked'
        ? ', marked by the program'
        : '';
  return (
    `${withCommas(count)}${marker}${warmUp > 0 ? `, with ${withCommas(warmUp)} of warm-up in start-up` : ''}. Median ${formatNs(medianNs)}, 90% within ${formatNs(p90Ns)}, 99% within ` +
    `${formatNs(p99Ns)}, worst ${formatNs(worstNs)} (frame ${warmUp + worstFrame + 1}).` +
    (standing ? ` ${standing}` : '')
  );
}

function phase({ startNs, endNs, partsNs, buildNs }: NonNullable<Trace['startUp']>): string {
  const parts = PARTS.filter((part) => partsNs[part] >= (endNs - startNs) / 100 && partsNs[part] > 0).map((part) => {
    const building = part === 'host' && buildNs > 0 ? ` (${formatNs(buildNs)} of it building programs)` : '';
    return `${part} ${formatNs(partsNs[part])}${building}`;
  });
  return `${formatNs(endNs - startNs)}${parts.length > 0 ? `: ${parts.join(', ')}` : ''}.`;
}

function busyTime({ busy, frames, endNs }: Trace, output: Output): string | null {
  if (!busy) return null;
  const time = (ns: number): string => estimateSign(output, busy.estimated) + formatNs(ns);
  if (frames.loop === 'none') return `Busy for ${time(busy.totalNs)} of ${formatNs(endNs)}.`;
  return `Busy for ${time(busy.perFrameNs)} of a mean frame${output === 'window' ? `, and ${time(busy.totalNs)} in all` : ''}.`;
}

export function memoryPeak({ memory: { peakBytes, peakAtNs } }: Trace): string {
  return `At most ${formatBytes(peakBytes)}, ${peakAtNs > 0 ? `after ${formatNs(peakAtNs)}` : 'from the start'}.`;
}

function tracerCost(trace: Trace, isBrief: boolean): string {
  const { perCallNs, totalNs } = trace.overhead;
  const share = formatShare(totalNs / (trace.endNs || 1));
  const cost = `${formatNs(perCallNs)} a call and ${formatNs(totalNs)} in all, ${share} of the ${runName(trace)}.`;
  return isBrief ? cost : `Its own work took ${cost} What its events cost inside the driver is not part of that.`;
}

/** The window leaves out what its panels on frame times and memory say, and what its timeline shows. */
export function factsBlock({ trace, settings }: TraceSession, output: Output): Block {
  const { frames, startUp, shutDown, memory } = trace;
  const isWindow = output === 'window';
  const lines: Facts = {
    ...(isWindow && recordingFacts(trace)),
    Frames: !isWindow && frames.loop !== 'none' && frameTimes(trace, settings.budgetNs),
    Pace: !isWindow && paceText(frames, settings.budgetNs),
    'Start-up': startUp && phase(startUp),
    Ending: !isWindow && shutDown && shutDown.endNs > shutDown.startNs && phase(shutDown),
    Device: busyTime(trace, output),
    Memory: !isWindow && memory.peakBytes > 0 && memoryPeak(trace),
    Capture: captureText(trace.capture, output),
    [isWindow ? 'The tracer’s cost' : 'Tracer']: trace.calls.length > 0 && tracerCost(trace, isWindow),
  };
  const facts = Object.entries(lines).flatMap(([label, text]): Fact[] => (text ? [[label, text]] : []));
  return { kind: 'facts', title: 'This trace', beside: true, facts };
}
