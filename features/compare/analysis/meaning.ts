// Whether two results of one name measure the same thing.
import { REMEDIES } from '~/core/diagnostics/remedies';
import type { Session } from '~/core/session/schema';
import type { Trace } from '~/core/session/trace';
import { timesWholeFrames, type ResultSeries } from './series';

/** These conditions say what was measured, and not how: their difference is what the user came to see. */
const SUBJECTS = ['governor', 'svm', 'heap', 'extension', 'version', 'queueBytes', 'kernel', 'global', 'configuration'];
/** The metrics that the driver's timestamps decide, where there are any. */
const STAMPED = ['compute', 'launch', 'transfer'];

export interface Measured {
  session: Session;
  series: ResultSeries;
}

export function methodOf(session: Session, experiment: string): number | undefined {
  return session.trace ? undefined : session.experiments.find(({ name }) => name === experiment)?.method;
}

/** Intel's CPU runtime counts on the waiting thread's help. clgauge 0.1.0 could not give it, nor can a worker thread. */
export function isCoreShort({ device, trace, clgauge, host }: Session): boolean {
  const isIntelCpu = device?.type === 'cpu' && device.platform.startsWith('Intel');
  return isIntelCpu && !trace && (clgauge === '0.1.0' || host.engine === 'in-process');
}

/** This counts only on one runtime. Against another device, the missing core is one difference among many. */
function lacksCoreOnOneSide(before: Session, after: Session): boolean {
  return before.device?.platform === after.device?.platform && isCoreShort(before) !== isCoreShort(after);
}

/** Where a profiling queue waits for the device after every command, a trace with device times is of a slower program. */
function isSlowedOnOneSide(before: Session, after: Session): boolean {
  const isSpared = ({ trace }: Session): boolean => trace?.untimed.includes('serialising') ?? false;
  const isSlowed = (session: Session): boolean => Boolean(session.trace?.busy) && !isSpared(session);
  const isOneDriver =
    before.device?.platform === after.device?.platform && before.device?.driver === after.device?.driver;
  return isOneDriver && ((isSpared(before) && isSlowed(after)) || (isSpared(after) && isSlowed(before)));
}

function traceObstacle(before: Trace, after: Trace, key: ResultSeries['key']): string | null {
  if ((before.frames.loop === 'none') !== (after.frames.loop === 'none')) {
    return "Only one trace has a loop: the other's single frame is its whole run.";
  }
  if (before.settings.frameKernel !== after.settings.frameKernel && before.frames.count !== after.frames.count) {
    return 'The frames are marked in different ways. Trace both with the same --frame-kernel.';
  }
  if (before.settings.frameLoop !== after.settings.frameLoop && before.frames.count !== after.frames.count) {
    return 'The frames are read in different ways. Trace both with the same --frame-loop.';
  }
  if (before.settings.deviceTimes !== after.settings.deviceTimes && !timesWholeFrames(key)) {
    return 'The traces have different --device-times, which changes how a frame is split.';
  }
  return null;
}

/** Why there can be no verdict, or null. */
export function obstacleBetween(before: Measured, after: Measured): string | null {
  const { key } = before.series;
  const [was, is] = [methodOf(before.session, key.experiment), methodOf(after.session, key.experiment)];
  if (was !== is) {
    return `The method of ${key.experiment} differs (${was ?? 'unknown'}, then ${is ?? 'unknown'}). Measure both with one version of clgauge.`;
  }
  if (lacksCoreOnOneSide(before.session, after.session)) {
    return `One ran Intel's CPU runtime a core short, ${REMEDIES.inProcess.terminal}. Measure that one again.`;
  }
  if (isSlowedOnOneSide(before.session, after.session)) {
    return 'Only one trace had device times, which slow this driver. Trace both with the same --device-times.';
  }
  if (key.bytes !== after.series.key.bytes) return 'They did different work: their buffers differ in size.';
  const unlike =
    before.session.trace && after.session.trace && traceObstacle(before.session.trace, after.session.trace, key);
  if (unlike) return unlike;
  if (before.series.hostTimed !== after.series.hostTimed && STAMPED.includes(key.metric)) {
    return "One is timed by the host, and the other by the driver's timestamps.";
  }
  const [old, now] = [key.conditions, after.series.key.conditions];
  const name = Object.keys({ ...old, ...now }).find((each) => old[each] !== now[each] && !SUBJECTS.includes(each));
  if (name === undefined) return null;
  return `They did different work: the condition ${name} was ${old[name] ?? 'absent'}, then ${now[name] ?? 'absent'}.`;
}
