// How a verdict and its figures are put into words, for runs and for traces alike.
import type { MeasuredSession } from '../session/schema';
import type { Estimate } from '../stats/estimate';
import { savingBetween, verdictBetween } from '../stats/verdict';
import { formatNs } from '../units/format';

/** A document has the whole answer. The window leads with the brief one, and has the rest under it. */
export interface Answers {
  whole: string;
  brief: string;
  rest: string | null;
}

/** What the interval of a saving allows, such as "it may add 1 ms or save 4 ms". */
export function rangeText({ ciLowNs, ciHighNs }: Estimate): string {
  if (ciLowNs === null || ciHighNs === null) return 'there were too few rounds';
  const [low, high] = [formatNs(Math.abs(ciLowNs)), formatNs(Math.abs(ciHighNs))];
  if (ciHighNs < 0) return `it adds ${low === high ? low : `${high} to ${low}`}`;
  if (ciHighNs === 0) return 'it saves nothing';
  if (ciLowNs < 0) return `it may add ${low} or save ${high}`;
  return low === high ? `it saves ${low}` : `it may save from ${low} to ${high}`;
}

/** The verdict on a change from `usual` to `other`, with its figures, as a clause. `change` is its subject: "mapping". */
export function verdictClause(change: string, usual: Estimate, other: Estimate): string {
  const verdict = verdictBetween(usual, other);
  const opening = verdict === 'cannot tell' ? `cannot tell whether ${change} helps` : `${change} ${verdict}`;
  return `${opening} (${rangeText(savingBetween(usual, other))})`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** How to find out what a run could not tell. */
export function rerunText({ settings }: Pick<MeasuredSession, 'settings'>): string {
  return settings.quick ? 'To find out, make a full run.' : 'To find out, run it again on a quieter machine.';
}

/** Ends an answer with how to find out, if any of its judgements is undecided. */
export function withRerun(answer: string, session: Pick<MeasuredSession, 'settings'>, isUndecided: boolean): string {
  return isUndecided ? `${answer} ${rerunText(session)}` : answer;
}

/** Takes that ending off again, for a place that has a button in its stead. */
export function withoutRerun(text: string, session: Pick<MeasuredSession, 'settings'>): string {
  return text.replaceAll(` ${rerunText(session)}`, '');
}
