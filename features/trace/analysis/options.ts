import { InputError } from '~/core/errors';
import { listed, quoted } from '~/core/text';
import { formatBytes } from '~/core/units/format';
import { parseBudget, parseSize, parseSpan } from '~/core/units/parse';
import {
  DEVICE_TIMES_CHOICES,
  type PausedProgram,
  type TraceOptions,
  type TracePlan,
  type TraceSettings,
  type WindowOptions,
} from '~/core/session/trace/launch';

export const TRACE_DEFAULTS = { deviceTimes: 'auto', limit: '1G' } as const;

const MIN_LIMIT_BYTES = 1024 ** 2;
const MIN_DURATION_NS = 10e6;

function parseDeviceTimes(text: string): Pick<TraceSettings, 'deviceTimes' | 'autoDeviceTimes'> {
  const found = DEVICE_TIMES_CHOICES.find((name) => name === text.trim().toLowerCase());
  if (found) return found === 'auto' ? { deviceTimes: 'sampled', autoDeviceTimes: true } : { deviceTimes: found };
  throw new InputError(`Unknown choice of device times ${quoted(text)}. Choose ${listed(DEVICE_TIMES_CHOICES, 'or')}.`);
}

function parseLimit(text: string): number {
  const bytes = parseSize(text);
  if (bytes >= MIN_LIMIT_BYTES) return bytes;
  throw new InputError(`The limit ${quoted(text)} is too small: it must be ${formatBytes(MIN_LIMIT_BYTES)} or more.`);
}

export function parseDuration(text: string): number {
  return parseSpan(text, 'duration', MIN_DURATION_NS);
}

function parseVariable(text: string): [name: string, value: string] {
  const [, name, value = ''] = /^\s*([^=\s]+)=(.*)$/s.exec(text) ?? [];
  if (name) return [name, value];
  throw new InputError(`Cannot read the variable ${quoted(text)}. Write it like NAME=VALUE.`);
}

function parseGovernor(text: string | undefined): TracePlan['governor'] {
  const name = text?.trim().toLowerCase() ?? null;
  if (name === null || name === 'performance') return name;
  if (name !== 'compare') throw new InputError(`Unknown governor option ${quoted(name)}. A trace takes performance.`);
  throw new InputError(
    'A trace cannot compare governors, because it runs your program only once. Trace it with and without ' +
      '--governor performance, or let "clgauge run --governor compare" alternate them.',
  );
}

/** Checks the options and fills in the defaults. Throws an InputError that names what is wrong. */
export function parseTraceOptions(options: TraceOptions): TracePlan {
  const { command, folder, environment = [] } = options;
  if (!command[0]) throw new InputError('Name the program to trace.');
  const withNul = [...command, ...environment, folder ?? ''].find((text) => text.includes('\0'));
  if (withNul) throw new InputError(`A program cannot be given ${quoted(withNul)}: it holds a NUL character.`);
  const { delay, duration, paused } = options;
  if (paused && (delay ?? duration ?? options.governor) !== undefined) {
    throw new InputError(
      'A paused trace records nothing by itself, so it takes no --delay, --duration or --governor. ' +
        'Ask for each window with "clgauge record".',
    );
  }
  if (paused && options.capture)
    throw new InputError('A paused trace captures nothing by itself. Give --capture to "clgauge record".');
  return {
    ...(delay !== undefined && { delayNs: parseSpan(delay, 'delay', 0) }),
    ...(duration !== undefined && { durationNs: parseDuration(duration) }),
    ...(paused && { paused }),
    settings: {
      command: [...command],
      folder: folder || null,
      environment: Object.fromEntries(environment.filter((line) => line.trim() !== '').map(parseVariable)),
      ...parseDeviceTimes(options.deviceTimes ?? TRACE_DEFAULTS.deviceTimes),
      frameKernel: options.frameKernel?.trim() || null,
      ...(options.frameLoop && { frameLoop: options.frameLoop }),
      limitBytes: parseLimit(options.limit ?? TRACE_DEFAULTS.limit),
      ...(options.capture && { capture: true }),
    },
    budgetNs: options.budget === undefined ? null : parseBudget(options.budget),
    governor: parseGovernor(options.governor),
    advice: options.advice !== false,
  };
}

/** What the options leave out is as "trace --paused" was given it. Without a duration, the window lasts until it is stopped. */
export function parseWindowOptions({ pid, settings, budgetNs }: PausedProgram, options: WindowOptions): TracePlan {
  const { frameKernel, limit, budget, duration } = options;
  return {
    pid,
    ...(duration !== undefined && { durationNs: parseDuration(duration) }),
    settings: {
      ...settings,
      frameKernel: frameKernel?.trim() || settings.frameKernel,
      ...(options.frameLoop && { frameLoop: options.frameLoop }),
      limitBytes: limit === undefined ? settings.limitBytes : parseLimit(limit),
      ...(options.capture && { capture: true }),
    },
    budgetNs: budget === undefined ? budgetNs : parseBudget(budget),
    governor: parseGovernor(options.governor),
    advice: true,
  };
}
