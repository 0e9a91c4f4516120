// What a sweep means for the user's program, briefly.
import type { KernelOptions } from '~/core/session/kernel-options';
import type { SweepSession } from '~/core/session/schema';
import type { Configuration, Workbench } from '~/core/session/workbench';
import { verdictOf, type Verdict } from '~/core/stats/verdict';
import { formatNs, formatShare } from '~/core/units/format';
import { frameSaving } from '~/features/tune/analysis/frame-saving';
import { changeClause } from '~/features/tune/analysis/wording';
import { verdictOfBest, workbenchAnswer } from '../analysis/answer';
import { withResults } from './ranking';
import { adviceOf } from './standing';
import { editedText } from './whole-frame';

export interface Decision {
  /** This judges the change from `present` to `advised`. */
  verdict: Verdict;
  present: Configuration;
  advised: Configuration;
}

/** Tells the sweep of a trace's kernel which size the program gives it. */
export function withTracedSize(workbench: Workbench, swept: KernelOptions | null): Workbench {
  const tracedLocal = swept?.traced?.local;
  return tracedLocal ? { ...workbench, tracedLocal } : workbench;
}

/** A sweep on made-up data is judged against the driver's choice, but the program may give a size of its own. */
export function decisionOf(session: SweepSession, workbench: Workbench): Decision | null {
  const { best, configurations, tracedLocal } = workbench;
  const [baseline, advised] = [configurations.find(({ variant }) => variant === best?.baseline), adviceOf(workbench)];
  if (!best || !baseline || !advised) return null;
  const own = configurations.find(({ local, fate }) => fate === 'finalist' && String(local) === String(tracedLocal));
  const verdict = verdictOfBest(best);
  if (!own || own === baseline)
    return { verdict, present: baseline, advised: verdict === 'helps' ? advised : baseline };
  if (own.variant === best.variant) return { verdict: 'does not help', present: own, advised: own };
  const fastest = configurations.find(({ variant }) => variant === best.variant) ?? advised;
  const against = (other: Configuration): Verdict => {
    const [before, after] = withResults(session, [own, other], workbench.label).map(({ result }) => result);
    if (!before?.ciLowNs || !before.ciHighNs || !after?.ciLowNs || !after.ciHighNs) return 'cannot tell';
    // The rounds are not at hand to pair, so this takes the far ends of both intervals.
    const ends = { ciLowNs: before.ciLowNs - after.ciHighNs, ciHighNs: before.ciHighNs - after.ciLowNs };
    return verdictOf({ medianNs: before.medianNs - after.medianNs, ...ends }, before.medianNs);
  };
  const better = [advised, fastest].find((each) => against(each) === 'helps');
  return { verdict: better ? 'helps' : against(fastest), present: own, advised: better ?? own };
}

/** The window has the intervals and the times beside the editor, so its sentence only says what to do and what that saves. */
export function briefAnswer(session: SweepSession): string | null {
  const { workbench, status } = session;
  const edited = workbench && status !== 'running' && editedText(workbench);
  if (edited) return edited;
  const { captured, best } = workbench ?? {};
  const hasValues = workbench?.configurations.some(({ defines }) => Object.keys(defines).length > 0);
  if (!captured?.best || !best || verdictOfBest(best) !== 'helps' || hasValues) return workbenchAnswer(session);
  const { medianNs, frameNs } = frameSaving(captured.best.rounds);
  const saving = `${formatNs(medianNs)} of the ${formatNs(frameNs)} replayed frame (${formatShare(medianNs / frameNs)})`;
  return `To speed up ${captured.label}, ${changeClause(captured, captured.best.change)}. That saves ${saving}.`;
}
