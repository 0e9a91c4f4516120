// What a trace says of how its program was started.
import { withoutSecrets } from '~/core/secrets';
import type { TraceSession } from '~/core/session/schema';
import type { TraceOptions, TracePlan, WindowOptions } from '~/core/session/trace/launch';
import { printable } from '~/core/text';
import { TRACE_DEFAULTS, parseTraceOptions } from './options';

/** Asks the page for a form that is filled in. What it then starts is compared with the trace in the tab `against`. */
export interface Relaunch {
  against: number;
  /** These sentences say what the user must check or supply first. */
  missing: string[];
  options: TraceOptions;
}

/** The same for a paused program. */
export interface Rerecord {
  against: number;
  pid: number;
  options: WindowOptions;
}

function limitText(bytes: number): string | undefined {
  if (bytes === parseTraceOptions({ command: ['any'], limit: TRACE_DEFAULTS.limit }).settings.limitBytes) return;
  return bytes % 2 ** 20 === 0 ? `${bytes / 2 ** 20}M` : `${Math.round(bytes)}`;
}

/** A script that was named by a relative path gives its folder away, since its lines have the whole path. */
function folderOf({ settings, sites, lines }: TraceSession['trace']): string | null {
  if (settings.folder !== null) return settings.folder;
  const places = [...lines, ...sites].flatMap(({ site }) => (site ? [site, ...site.callers] : []));
  const scripts = places.flatMap(({ module, file }) => (module === null && file?.startsWith('/') ? file : []));
  for (const word of settings.command.filter((each) => !each.startsWith('/'))) {
    const end = `/${word.replace(/^\.\//, '')}`;
    const folders = new Set(scripts.filter((file) => file.endsWith(end)).map((file) => file.slice(0, -end.length)));
    if (folders.size === 1) return [...folders][0]!.replace(/\/\.$/, '') || '/';
  }
  return null;
}

/** `known` is the true plan, where this window started the program. A session's own settings have their secrets masked. */
export function optionsFrom({ trace, settings }: TraceSession, known?: TracePlan): TraceOptions {
  const { command, environment, deviceTimes, autoDeviceTimes, limitBytes, capture } =
    known?.settings ?? withoutSecrets(trace.settings);
  const folder = known ? known.settings.folder : folderOf(trace);
  // A file may hold characters that a form would not show.
  const shown = known ? (text: string): string => text : printable;
  return {
    command: trace.anonymous ? [''] : command.map(shown),
    folder: folder === null ? undefined : shown(folder),
    environment: Object.entries(environment).map(([name, value]) => shown(`${name}=${value}`)),
    deviceTimes: autoDeviceTimes ? 'auto' : deviceTimes,
    frameKernel: trace.settings.frameKernel ?? undefined,
    limit: limitText(limitBytes),
    budget: settings.budgetNs === null ? undefined : `${Number((settings.budgetNs / 1e6).toFixed(6))}ms`,
    ...(known?.delayNs !== undefined && { delay: `${known.delayNs / 1e9}s` }),
    ...(known?.durationNs !== undefined && { duration: `${known.durationNs / 1e9}s` }),
    advice: known?.advice ?? true,
    capture,
  };
}

/** Adds a NAME=VALUE, in place of any earlier value. */
export function withVariable(options: TraceOptions, variable: string | undefined): TraceOptions {
  if (variable === undefined) return options;
  const name = variable.slice(0, variable.indexOf('=') + 1);
  return {
    ...options,
    environment: [...(options.environment ?? []).filter((line) => !line.startsWith(name)), variable],
  };
}

/** What a session lacks for its program to be started in the same way. `machine` names the one that is measured now. */
export function missingFrom(
  { trace, host, settings }: TraceSession,
  machine: { name: string; remote: string | null },
): string[] {
  if (trace.anonymous) return ['This copy is anonymous, so it names no program.'];
  const isElsewhere = host.remote !== machine.remote || (host.remote === null && host.name !== machine.name);
  const folder = folderOf(trace);
  const sentences = [
    isElsewhere &&
      `It ran on ${printable(host.remote ?? host.name)}, and will now run on ${machine.remote ?? 'this computer'}.`,
    `A trace does not keep ${folder === null ? 'the folder that it ran in, nor ' : ''}the variables that it inherited.`,
    trace.window && 'It recorded only a stretch of the run.',
    settings.governor && 'Its clocks were pinned, as the Performance switch does.',
  ];
  return sentences.filter((sentence) => typeof sentence === 'string');
}
