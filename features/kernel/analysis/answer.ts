// What a sweep found, in sentences.
import { settingName } from '~/core/diagnostics/controls';
import type { SweepSession } from '~/core/session/schema';
import { LEAST_SHARE, type Verdict } from '~/core/stats/verdict';
import { counted, listed, withCommas } from '~/core/text';
import { formatBytes, formatNs, formatShare } from '~/core/units/format';
import { changeClause, savingClause } from '~/features/tune/analysis/wording';
import { noVerdictSentence } from './guesses';
import { finalistSizes } from './next-sweep';
import { verdictOfSpeedUp } from './speed-up';
import { variantName, type Best, type Configuration, type Workbench } from '~/core/session/workbench';
import { formatSpeed, formatSpeedRange, speedAgainst } from '~/core/units/ratio';

/** The 95% interval of a speed-up, if it has one. */
export function speedUpInterval({ ciLow, ciHigh }: Pick<Best, 'ciLow' | 'ciHigh'>): string | null {
  return ciLow && ciHigh ? `95% interval ${formatSpeedRange(1 / ciLow, 1 / ciHigh)}` : null;
}

/** Those that have a figure, fastest first. Times of work that did not happen are not ranked. */
export function ranked({ configurations, noVerdict }: Workbench): (Configuration & { medianNs: number })[] {
  return (noVerdict ? [] : configurations)
    .flatMap(({ medianNs, ...rest }) => (medianNs === null ? [] : [{ ...rest, medianNs }]))
    .sort((a, b) => a.medianNs - b.medianNs);
}

function described({ local, defines, global, globalChange }: Configuration): string {
  const grid = global?.join('x');
  const details = [
    variantName({ local, defines }).split(' ').slice(1).join(' '),
    globalChange && (globalChange === 'rounded' ? `the global size rounded up to ${grid}` : `the global size ${grid}`),
  ].filter(Boolean);
  const size = local ? `local size ${local.join('x')}` : "the driver's choice";
  return details.length > 0 ? `${size} with ${details.join(' and ')}` : size;
}

/** A session of 0.2.0 has the interval, but no verdict. */
export function verdictOfBest(best: Best): Verdict {
  return best.verdict ?? verdictOfSpeedUp(best);
}

function verdict(workbench: Workbench, running: boolean): string {
  const { best, configurations, captured } = workbench;
  const kernel = workbench.label ?? workbench.kernel;
  const measured = ranked(workbench);
  const [leader] = measured;
  if (!leader) return running ? `Trying ${kernel}…` : `No configuration of ${kernel} was measured.`;
  const [pick, baseline] = [best?.variant, best?.baseline].map((name) => measured.find((one) => one.variant === name));
  if (!best || !pick || !baseline) {
    const lead = `${described(leader)} leads at ${formatNs(leader.medianNs)}`;
    const done = `${measured.length} of ${counted(configurations.length, 'configuration')} of ${kernel}`;
    return `After ${done}, ${lead}; that is not ${running ? 'yet ' : ''}confirmed.`;
  }

  const against = `${described(baseline)}${captured ? ', as captured' : ''} (${formatNs(baseline.medianNs)})`;
  if (measured.length === 1) return `${kernel} has a figure only for ${against}.`;
  const { speedUp, ciHigh, atMost = ciHigh } = best;
  const opening = `${kernel} takes ${formatNs(pick.medianNs)} at best, with ${described(pick)}`;
  const figures = [speedAgainst(1 / speedUp, against), speedUpInterval(best)].filter(Boolean).join(', ');
  if (captured?.best) {
    const { change, rounds } = captured.best;
    const values = variantName({ local: null, defines: pick.defines }).split(' ').slice(1).join(' ');
    const steps = `${values && `build it with ${values}, and `}${changeClause(captured, change)}`;
    return `${kernel} takes ${formatNs(pick.medianNs)} at best, if you ${steps}: ${figures}. That ${savingClause(rounds)}.`;
  }
  switch (verdictOfBest(best)) {
    case 'helps':
      return `${opening}: ${figures}.`;
    case 'does not help':
      return `Nothing that was tried runs ${kernel} even ${formatShare(LEAST_SHARE)} faster than ${against}.`;
    case 'cannot tell':
      if (atMost === null)
        return `Cannot tell whether anything runs ${kernel} faster than ${against}: there were too few rounds.`;
      return pick === baseline
        ? `Cannot tell whether anything runs ${kernel} faster than ${against}: it led, but another may be up to ${formatSpeed(1 / atMost)}.`
        : `Cannot tell whether ${described(pick)} runs ${kernel} even ${formatShare(LEAST_SHARE)} faster: it measured ${figures}.`;
  }
}

/** How to settle a sweep that cannot tell. Null for any other. */
export function howToFindOut({ workbench, settings }: Pick<SweepSession, 'workbench' | 'settings'>): string | null {
  if (!workbench?.best || verdictOfBest(workbench.best) !== 'cannot tell') return null;
  const local = settingName(false, 'local', finalistSizes(workbench, settings.kernel?.local));
  const longer = `sweep the finalists for longer with ${local} and ${settingName(false, 'exhaustive')}`;
  const steps = [
    'stop other work on the machine',
    ...(settings.governor ? [] : [`hold the clocks with ${settingName(false, 'governor', 'performance')}`]),
    settings.kernel?.exhaustive ? `give a larger ${settingName(false, 'global')} if a launch is short` : longer,
  ];
  return `To find out, ${listed(steps)}.`;
}

/** One sentence for each output that the kernel left partly unwritten. */
export function unwrittenNotes({ unwritten }: Pick<Workbench, 'unwritten'>): string[] {
  return unwritten.map(({ argument, bytes, ofBytes, firstOffset }) => {
    const whole = `the ${formatBytes(ofBytes)} of ${argument}`;
    return bytes > 0.99 * ofBytes
      ? `The kernel wrote only ${formatBytes(ofBytes - bytes)} of ${whole}.`
      : `The kernel never wrote ${formatBytes(bytes)} of ${whole} (${formatShare(bytes / ofBytes)}), ` +
          `first at byte ${withCommas(firstOffset)}.`;
  });
}

/** Gives null unless the configuration that all are checked against is the likeliest to be wrong. */
export function outvotedNote({ outvoted, configurations }: Workbench, inWindow = false): string | null {
  if (!outvoted) return null;
  const { first, by } = outvoted;
  const sized = configurations.find(({ variant, local }) => local && by.includes(variant));
  // Only another local size can be made the first from here. -D values go in the order given.
  const isOfValues = by.every((variant) => variant.replace(/^\S+/, '') !== first.replace(/^\S+/, ''));
  const remedy = isOfValues
    ? 'put their -D values first'
    : `name ${sized?.local?.join('x') ?? 'another size'} with ${settingName(inWindow, 'also-local')}`;
  return (
    `${by.length} configurations agree with each other and not with the first, ${first}, so the first is probably ` +
    `the wrong one, and with it all that have a figure. To check against them instead, ${remedy}.`
  );
}

/** A sweep is judged against the driver's choice, which is not what a program with a size of its own gets. */
function tracedSizeText(workbench: Workbench): string {
  const { tracedLocal, best } = workbench;
  const measured = ranked(workbench);
  const own = tracedLocal && measured.find(({ local }) => String(local) === String(tracedLocal));
  const pick = measured.find(({ variant }) => variant === best?.variant);
  if (!own || !pick || own.variant === best?.baseline) return '';
  if (own === pick) return ` The program uses ${described(own)} already.`;
  return ` The program's own ${described(own)} takes ${formatNs(own.medianNs)}, ${speedAgainst(own.medianNs / pick.medianNs, described(pick))}.`;
}

/** The best configuration against the driver's own choice. Null without a sweep. */
export function workbenchAnswer({ workbench, status }: Pick<SweepSession, 'workbench' | 'status'>): string | null {
  if (!workbench) return null;
  const wrong = workbench.configurations.filter(({ fate }) => fate === 'wrong-output').length;
  const caution = wrong > 0 ? ` ${counted(wrong, 'configuration')} gave different output.` : '';
  if (workbench.outvoted) {
    return `No verdict.${caution} Do not rely on the times: the first configuration is the odd one out.`;
  }
  return noVerdictSentence(workbench) ?? verdict(workbench, status === 'running') + tracedSizeText(workbench) + caution;
}
