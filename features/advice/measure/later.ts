// Measures the fixes of a saved trace, on the device that its program used.
import { hasRounds } from '~/core/session/advice';
import { isAskedFor, withAdvice, withEarlierFigures, withPatterns } from '../analysis/record';
import { DeviceError } from '~/core/errors';
import { countFigures, DISTURBED, wasDisturbed } from '../analysis/measure-fixes';
import type { Progress, Recording } from '~/core/session/events';
import { listed, printable } from '~/core/text';
import type { Engine } from '~/engine/host/client';
import { mayTune, tuneForAdvice } from '~/features/tune/measure/advice';
import { isAlike, measuredAndTuned, type Measuring } from './after-trace';

export interface Asking extends Pick<Measuring, 'findPatterns'> {
  /** The most time to measure for, if not the usual. */
  seconds: number | undefined;
  onProgress(progress: Progress): void;
  /** Whether the user has asked to stop. */
  isStopped(): boolean;
}

const VARIABLES = 'If the program chose its driver through variables, set them for clgauge too.';

/** Gives the same object if there is nothing to measure. A fix that gets no new figures keeps those that it had. */
export async function adviseLater(saved: Recording, engine: Engine, asking: Asking): Promise<Recording> {
  const { device, settings, advice } = saved.session;
  const { recording, requests } = await (asking.findPatterns ?? withPatterns)(withAdvice(saved, { benchmarks: [] }));
  const isIdle = requests.length === 0 && !mayTune(recording.session);
  if (isIdle || !device || !recording.session.advice || !saved.trace) return saved;

  // The session's own variables are not used: a file from elsewhere could have them load code of its choosing.
  const [found, paused] = await Promise.all([engine.call('survey', null), engine.call('pausedPrograms', null)]);
  const known = found.devices.find((each) => isAlike(device, each));
  if (!known) {
    const here = found.failure ?? `This machine has ${listed(found.devices.map(({ name }) => name))}.`;
    throw new DeviceError(`The program ran on ${device.name}, which is not here. ${here} ${VARIABLES}`);
  }
  const access = { library: found.library ?? '', environment: found.environment };
  // The figures must hold for the clocks that the program was traced under.
  const governor = settings.governor === 'performance' ? settings.governor : null;
  const args = { requests, device: known, access, governor, seconds: asking.seconds };
  const fresh = await measuredAndTuned({ ...recording, session: recording.session, trace: saved.trace }, args, {
    measure: (whole) =>
      engine.job(
        (message) => message.type === 'progress' && asking.onProgress(message.progress),
        () => engine.call('measureAdvice', whole),
      ),
    tune: (whole, request) =>
      tuneForAdvice(engine, whole, {
        ...request,
        onKernel: (label, fraction) =>
          asking.onProgress({ fraction, activity: 'tuning', label: `tuning ${printable(label)}` }),
      }),
    isSkipped: asking.isStopped,
  });
  const record = withEarlierFigures({ ...recording.session.advice, ...fresh }, advice);
  const benchmarks = record.benchmarks.filter(({ id }) => isAskedFor(record, id));
  const unmeasured = benchmarks.some(hasRounds) ? null : fresh.unmeasured;
  const after = withAdvice(recording, { ...record, benchmarks, unmeasured });
  const figures = countFigures(saved.session, after.session);
  const isDisturbed = (paused.length > 0 && figures.fresh > 0) || (wasDisturbed(saved.session) && figures.kept > 0);
  const others = saved.session.warnings.filter(({ code }) => code !== DISTURBED.code);
  return { ...after, session: { ...after.session, warnings: isDisturbed ? [...others, DISTURBED] : others } };
}
