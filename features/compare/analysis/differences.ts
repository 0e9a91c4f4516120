// What differs between two sessions, beside their figures.
import { isComparison } from '~/features/governor/analysis';
import { capitalised } from '~/core/results/verdict-text';
import { NO_SOURCE } from '~/core/session/kernel-options';
import type { Session } from '~/core/session/schema';
import { formatCelsius, formatHz, formatNs } from '~/core/units/format';
import { isPinned } from './governor-modes';
import type { Digest } from './digest';
import { isCoreShort, methodOf } from './meaning';
import type { Pair } from './pairing';
import type { Difference } from './types';

/** A difference below these is the ordinary wander of an idle machine. */
const NOTABLE_CELSIUS = 5;
const NOTABLE_REFERENCE_RATIO = 1.25;

/** A fact that is undefined on either side does not apply, and is no difference. */
type Fact = [kind: string, label: string, value: string | number | null | undefined];

function governorFacts(session: Session): Fact[] {
  const { board, governors } = session;
  const isHeld = (id: string): boolean => isPinned(session) && governors.some((each) => each.id === id && each.applied);
  const { maliPowerPolicy, deepIdle, transparentHugePages } = board.tuning;
  const idleStates = deepIdle?.filter(({ enabled }) => enabled).map(({ name }) => name);
  const domains = board.domains.filter(({ kind }) => kind !== 'other');
  const governorOf = ({ id, governor }: (typeof domains)[number]): string =>
    isHeld(id) ? 'performance' : (governor ?? 'unknown');
  // Two boards name their clocks differently, so the governors are told by the kind of clock.
  return [
    ...Object.entries({ cpu: 'CPU', gpu: 'GPU', memory: 'memory' }).flatMap(([kind, name]): Fact[] => {
      const own = domains.filter((domain) => domain.kind === kind);
      const limits = own.map(({ maxHz }) => (maxHz === null ? 'unknown' : formatHz(maxHz)));
      return [
        ['governor', `${capitalised(name)} governor`, [...new Set(own.map(governorOf))].join(', ') || null],
        ['clock', `Highest ${name} clock`, [...new Set(limits)].join(', ') || null],
      ];
    }),
    ['tuning', 'Mali power policy', maliPowerPolicy],
    ['tuning', 'Deep idle states', idleStates ? idleStates.join(', ') || 'none' : null],
    ['tuning', 'Transparent huge pages', transparentHugePages],
  ];
}

function factsOf({ session, throttled }: Digest): Fact[] {
  const { device, host, board, settings, trace, workbench } = session;
  const ending = trace?.exit?.signal ?? (trace?.exit ? `status ${trace.exit.code}` : null);
  return [
    ['device', 'Device', device?.name ?? null],
    ['driver', 'Driver', device && `${device.platform} ${device.driver}`],
    ['driver', 'OpenCL version', device?.version ?? null],
    ['board', 'Board', board.model],
    ['board', 'Architecture', host.arch],
    [
      'governor',
      'Governors',
      isComparison(session) ? 'both, compared' : isPinned(session) ? 'held at performance' : 'as found',
    ],
    ...governorFacts(session),
    ['cores', 'Cores', host.cpus ? host.cpus.join(',') : 'any'],
    ['cores', 'Compute units', device?.computeUnits ?? null],
    ['method', 'A core short', isCoreShort(session) ? 'yes' : 'no'],
    ['throttling', 'Throttled', throttled ? 'yes' : 'no'],
    ['load', 'Machine', trace && (session.warnings.some(({ code }) => code === 'busy-machine') ? 'busy' : 'quiet')],
    ['linux', 'Linux', host.kernel],
    ['engine', 'Engine host', trace ? undefined : host.engine],
    ['effort', 'Run', trace ? undefined : settings.quick ? 'quick' : 'full'],
    ['clgauge', 'clgauge', session.clgauge],
    ['timestamps', 'Timestamps', session.timestamps?.verdict],
    ['status', 'Session', trace && !trace.complete ? 'incomplete' : session.status],
    ['kernel', 'Build options', !trace && settings.kernel ? settings.kernel.buildOptions || 'none' : undefined],
    ['kernel', 'Arguments', workbench?.args.map(({ name, value }) => `${name}=${value}`).join(' ')],
    ['program', 'Command', trace?.settings.command.join(' ')],
    ['program', 'Program ended with', trace && !trace.window ? ending : undefined],
    ['trace', 'Recorded', trace ? (trace.window ? 'a window' : 'the whole run') : undefined],
    ['trace', 'Frames', trace?.frames.count],
    ['trace', 'Calls dropped', trace?.dropped],
    ['trace', 'Device times', trace?.settings.deviceTimes],
    ['trace', 'Frame kernel', trace ? (trace.settings.frameKernel ?? 'none') : undefined],
  ];
}

function measuredDifferences(before: Digest, after: Digest): Difference[] {
  const found: Difference[] = [];
  const [was, is] = [before.peakCelsius, after.peakCelsius];
  if (was !== null && is !== null && Math.abs(is - was) >= NOTABLE_CELSIUS) {
    found.push({
      kind: 'temperature',
      label: 'Highest temperature',
      before: formatCelsius(was),
      after: formatCelsius(is),
    });
  }
  const [old, now] = [before.referenceNs, after.referenceNs];
  if (old && now && Math.max(old / now, now / old) >= NOTABLE_REFERENCE_RATIO) {
    found.push({ kind: 'reference', label: 'Fixed host workload', before: formatNs(old), after: formatNs(now) });
  }
  const [a, b] = [before, after].map(({ session }) => (session.trace ? undefined : session.settings.kernel?.source));
  if (a && b && a !== b && ![a, b].includes(NO_SOURCE))
    found.push({ kind: 'kernel', label: 'Kernel source', before: 'the original', after: 'edited' });
  return found;
}

function methodDifferences(before: Session, after: Session): Difference[] {
  if (before.trace) return [];
  return before.experiments.flatMap(({ name, method }) => {
    const now = methodOf(after, name) ?? method;
    return now === method ? [] : { kind: 'method', label: `Method of ${name}`, before: `${method}`, after: `${now}` };
  });
}

/** Finds conditions that differ, such as coarse against fine SVM. Each is told once, however many results it touches. */
export function conditionDifferences(pairs: readonly Pair[]): Difference[] {
  const found = new Map<string, Difference>();
  for (const { before, after } of pairs.filter(({ obstacle }) => !obstacle)) {
    const [was = {}, is = {}] = [before[0]?.key.conditions, after[0]?.key.conditions];
    for (const name of Object.keys({ ...was, ...is }).filter((each) => was[each] !== is[each])) {
      const label = `Condition ${name}`;
      found.set(name, { kind: 'condition', label, before: `${was[name] ?? 'none'}`, after: `${is[name] ?? 'none'}` });
    }
  }
  return [...found.values()];
}

export function differencesBetween(before: Digest, after: Digest): Difference[] {
  const later = factsOf(after);
  const stated = factsOf(before).flatMap(([kind, label, was], at) => {
    const is = later[at]?.[2];
    if (was === undefined || is === undefined || was === is) return [];
    return { kind, label, before: `${was ?? 'unknown'}`, after: `${is ?? 'unknown'}` };
  });
  return [...methodDifferences(before.session, after.session), ...stated, ...measuredDifferences(before, after)];
}
