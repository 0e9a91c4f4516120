// Replays a trace's captured frame: checks its output, times it, and gives a session of its own.
import { refusal } from '~/core/diagnostics/refusal';
import { performance } from 'node:perf_hooks';
import { pickDevice, type Device, type Survey } from '~/core/device';
import { DeviceError, InputError } from '~/core/errors';
import type { Progress, Recording } from '~/core/session/events';
import type { GovernorMode, RunSession, RunSettings } from '~/core/session/schema';
import { parseRunOptions } from '~/core/settings';
import { estimateMedian, isPrecise, MIN_ROUNDS } from '~/core/stats/estimate';
import { balancedOrder, Sampler } from '~/core/stats/sampler';
import { printable } from '~/core/text';
import { parseSpan } from '~/core/units/parse';
import type { Engine } from '~/engine/host/client';
import { loadCapture } from '~/engine/session-file/capture';
import { callsByCore, isAlike } from '~/features/advice/measure/after-trace';
import { modesOf } from '~/features/run/measure/governor-switch';
import { isRefusal, type Refusal } from '../analysis/played';
import { EXPERIMENT, figuresOf, replayOf, type Burst } from '../analysis/session';
import { withPlayer, type Player, type Variant } from './player';

export interface ReplayOptions {
  device?: string | null | undefined;
  governor?: string | null | undefined;
  /** How long to time for, as the user typed it. */
  seconds?: string | undefined;
}

/** A burst is long enough for a governor, which polls every 50 or 100 ms, to answer the frame's load. */
const SLICE_NS = 100e6;
/** Timing goes on for the first of these, and up to the second while the figure is not precise. */
const [LEAST_MS, MOST_MS] = [1500, 6000];
/** A frame so slow that it has too few rounds for an interval after this long goes without one. */
const LONGEST_MS = 60_000;

/** Without a choice this is the traced device, if it is here. */
function deviceFor(survey: Survey, traced: Device | null, wanted: string | null): Device {
  return (
    (wanted === null && traced && survey.devices.find((each) => isAlike(traced, each))) || pickDevice(survey, wanted)
  );
}

function failure({ refused, reason }: Refusal, { name }: Device): Error {
  if (refused === 'stopped') return new StoppedError("The replay was stopped before the frame's output was checked.");
  const failed = `Cannot replay the frame on ${printable(name)}. ${reason}`;
  if (refused !== 'hung') return new DeviceError(failed);
  return refusal(
    (inWindow) =>
      `${failed} A kernel may never end there. ${inWindow ? '“Longest wait” in the Doctor' : 'CLGAUGE_HANG_SECONDS'} sets a longer wait.`,
    DeviceError,
    'doctor',
  );
}

/** The user stopped a replay that had nothing to keep yet. */
export class StoppedError extends InputError {}

async function timeRounds(
  player: Player,
  variant: Variant,
  { device, settings, askedMs }: { device: Device; settings: RunSettings; askedMs: number | undefined },
  onProgress: (fraction: number) => void,
): Promise<Burst[]> {
  const bursts: Burst[] = [];
  const modes = modesOf(settings);
  const beganMs = performance.now();
  const spentMs = (): number => performance.now() - beganMs;
  const sampler = new Sampler<GovernorMode | undefined>({
    order: (cells, round) => balancedOrder(cells, round, (mode) => mode),
    isStopped: () => player.isStopped,
    async take(mode, round) {
      if (mode) await player.enter(mode);
      const startNs = spentMs() * 1e6;
      const burst = await player.time(variant, { sliceNs: SLICE_NS });
      if (isRefusal(burst) && burst.refused === 'stopped') return false;
      if (isRefusal(burst)) throw failure(burst, device);
      bursts.push({ ...burst, mode, round, startNs, endNs: spentMs() * 1e6 });
    },
    afterRound: (rounds) => onProgress(Math.min(rounds / (2 * MIN_ROUNDS), 1)),
  });
  const isKnown = (mode: GovernorMode | undefined): boolean =>
    isPrecise(estimateMedian(bursts.filter((burst) => burst.mode === mode).map(({ frameNs }) => frameNs)));
  await sampler.repeat(() => {
    const limitMs =
      sampler.rounds < MIN_ROUNDS
        ? LONGEST_MS
        : (askedMs ?? (modes.every(isKnown) ? LEAST_MS : MOST_MS) * modes.length);
    return spentMs() < limitMs ? modes : [];
  });
  return bursts.filter(({ round }) => round < sampler.rounds);
}

/** Throws an InputError if the recording has no capture, and a DeviceError if the device cannot play it. */
export async function replay(
  engine: Engine,
  recording: Recording,
  options: ReplayOptions,
  onProgress: (progress: Progress) => void = () => {},
): Promise<Recording<RunSession>> {
  const capture = await loadCapture(recording);
  const askedMs = options.seconds === undefined ? undefined : parseSpan(options.seconds, 'time', 1e8, 3600e9) / 1e6;
  const asked = parseRunOptions({ device: options.device ?? undefined, governor: options.governor ?? undefined }, []);
  const {
    device: traced,
    trace,
    settings: { budgetNs },
  } = recording.session;
  const settings = {
    ...asked,
    experiments: [EXPERIMENT.name],
    sizes: [],
    frame: null,
    budgetNs: budgetNs ?? asked.budgetNs,
  };
  // The session's own variables are not used: a file from elsewhere could have them load code of its choosing.
  const survey = await engine.call('survey', null);
  const device = deviceFor(survey, traced, settings.device);
  const isTracedDevice = traced !== null && isAlike(traced, device) && traced.driver === device.driver;
  const setup = {
    capture,
    device,
    access: { library: survey.library ?? '', environment: survey.environment },
    governor: settings.governor,
    callsByCore: isTracedDevice && recording.trace ? callsByCore(recording.trace) : [],
    frameNs: trace?.frames.busyNs ?? 0,
    isForeign: !isTracedDevice,
  };

  const beganMs = performance.now();
  onProgress({ fraction: 0, label: 'building the frame and checking its output' });
  const { start, bursts, ...found } = await withPlayer(engine, setup, async (player) => {
    const variant = player.variant(capture.frame, { adapts: true });
    const prepared = await player.prepare(variant);
    if (isRefusal(prepared)) throw failure(prepared, device);
    const check = await player.check(variant);
    if (isRefusal(check)) throw failure(check, device);
    const tell = (fraction: number): void =>
      onProgress({ fraction: (1 + 3 * fraction) / 4, label: 'timing the frame' });
    tell(0);
    const bursts = await timeRounds(player, variant, { device, settings, askedMs }, tell);
    const status = player.isStopped ? ('stopped' as const) : ('complete' as const);
    return { start: player.session, status, bursts, check, adaptations: prepared.adaptations };
  });

  const { tables, ...figures } = figuresOf(bursts);
  const session: RunSession = {
    kind: 'run',
    ...start,
    status: found.status,
    durationNs: (performance.now() - beganMs) * 1e6,
    host: { ...start.host, remote: engine.address },
    warnings: [...survey.warnings, ...start.warnings],
    device,
    settings,
    experiments: [EXPERIMENT],
    ...figures,
    skipped: [],
    energy: [],
    kernels: [],
    replay: replayOf(recording, capture.frame, {
      ...found,
      isTracedDevice,
      frameNs: figures.results[0]?.medianNs ?? null,
    }),
  };
  return { session, tables };
}
