// Format 3 gives a session a kind, and only the parts of that kind. It requires the keys that format 2 gained over time.
import { adviceRecordSchema } from '~/core/session/advice';
import { NONE } from '~/core/session/trace/tables';
import { undamaged } from '../file-errors';
import { encodeRounds } from '../rounds';
import { upgradedAdvice } from './format-2-advice';
import { tracksOf } from './format-2-tracks';
import { isObject, withDefaults, type Json, type Upgrader } from './upgrader';

const DEVICE = { commandBuffer: null, deviceEnqueue: null };
const BOARD = { coreKinds: [], throttledBy: [], capped: false };
const HEADER = {
  stoppedBy: null,
  untraced: [],
  window: null,
  damaged: 0,
  loaded: { programs: 0, libraries: 0 },
  profilingRefused: false,
  untimed: [],
  unrecorded: [],
};
const FRAMES = { warmUp: 0, other: null, enqueueNs: null, byEarlierRelease: true };
/** A trace was saved with this budget if none was given, so it is read as none. */
const DEFAULT_BUDGET_NS = 16.7e6;

const KERNEL = {
  ...{ queueDelayNs: null, privateBytes: null, localBytes: null, spills: null },
  ...{ preferredMultiple: null, mostGroupItems: null, requiredLocal: null },
};
/** These were always empty in a trace. */
const RUN_PARTS = ['experiments', 'results', 'skipped', 'comparisons', 'energy', 'kernels'];

/** Format 2 could not tell work from sleep, and so knew no pacing. */
const UNPACED = { hostNs: null, helpedNs: 0, paced: false, pacingNs: 0, periodNs: null, late: null };

function upgradedFrames(frames: unknown): unknown {
  if (!isObject(frames)) return frames;
  const ratePerSecond = frames.loop !== 'none' && Number(frames.medianNs) > 0 ? 1e9 / Number(frames.medianNs) : null;
  return { ...UNPACED, busyNs: frames.medianNs, ratePerSecond, ...FRAMES, ...frames };
}

function upgradedTrace(trace: Json): Json {
  return {
    ...HEADER,
    lines: [],
    sites: [],
    capture: null,
    ...trace,
    devices: withDefaults(trace.devices, DEVICE),
    frames: upgradedFrames(trace.frames),
    ranges: [],
    omitted: isObject(trace.omitted) ? { ranges: 0, ...trace.omitted } : trace.omitted,
    kernels: withDefaults(trace.kernels, KERNEL),
    buffers: withDefaults(trace.buffers, { earlier: false }),
  };
}

/** Format 2 saved a warning as a finished sentence. That stays, but for those that the window words differently. */
function upgradedWarning(warning: unknown): unknown {
  if (!isObject(warning) || typeof warning.message !== 'string') return warning;
  if (warning.code === 'cpu-fallback') {
    const [, gpu, device] =
      /^This machine has a GPU \((.*)\), but OpenCL does not offer it\. (.*) is the CPU, /.exec(warning.message) ?? [];
    return device ? { code: warning.code, device, gpu } : warning;
  }
  if (warning.code !== 'lowest-clock') return warning;
  const [, clocks, offer] =
    /^(.*) stayed at the lowest clock step[^.]*\.( Compare governors .*)?$/.exec(warning.message) ?? [];
  return clocks ? { code: warning.code, clocks, canCompare: offer !== undefined } : warning;
}

function session({ trace, advice = null, workbench, ...json }: Json): Json {
  const { board } = json;
  const settings = isObject(json.settings) ? json.settings : {};
  const shared = {
    title: '',
    ...json,
    warnings: Array.isArray(json.warnings) ? json.warnings.map(upgradedWarning) : json.warnings,
    host: withDefaults(json.host, { remote: null }),
    device: withDefaults(json.device, DEVICE),
    board: isObject(board)
      ? { ...BOARD, ...board, domains: withDefaults(board.domains, { topHz: null }), tracks: tracksOf(board) }
      : board,
  };
  if (trace) {
    return {
      ...Object.fromEntries(Object.entries(shared).filter(([key]) => !RUN_PARTS.includes(key))),
      kind: 'trace',
      settings: {
        budgetNs: settings.budgetNs === DEFAULT_BUDGET_NS ? null : settings.budgetNs,
        governor: settings.governor,
      },
      trace: isObject(trace) ? upgradedTrace(trace) : trace,
      advice: upgradedAdvice(advice),
    };
  }
  const run = { ...shared, kind: 'run', settings: { frameGiven: false, ...settings } };
  const isSweep = workbench || (Array.isArray(settings.experiments) && settings.experiments.includes('kernel'));
  return isSweep ? { ...run, kind: 'sweep', workbench } : run;
}

export const fromFormat2: Upgrader = {
  session,
  traceAdditions: {
    calls: { eventReferences: 0, stack: NONE },
    stacks: null,
    frames: { sleeping: 0, descheduled: 0, pacing: 0, tracer: 0 },
    gaps: null,
    marks: null,
  },
  tables: {
    rounds: ({ json }) =>
      undamaged('session.json', () => {
        const { data } = adviceRecordSchema.safeParse(upgradedAdvice((json as Json).advice));
        if (!data) throw new Error('the rounds of its advice are not lists of numbers');
        return encodeRounds(data.benchmarks);
      }),
  },
};
