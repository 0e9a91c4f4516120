// A change to a captured kernel, and what it saves, in words.
import { rangeText } from '~/core/results/verdict-text';
import type { CapturedLaunch, FrameRounds, SizeChange } from '~/core/session/tuning';
import { LEAST_SHARE } from '~/core/stats/verdict';
import { formatNs, formatShare } from '~/core/units/format';
import { frameSaving } from './frame-saving';

/** Gives a clause that follows its subject: "helps: it saves 2 ms of the 9 ms frame (22%) in a replay". */
export function savingClause(rounds: FrameRounds): string {
  const saving = frameSaving(rounds);
  const { verdict, medianNs, frameNs, ciLowNs, ciHighNs } = saving;
  const frame = `the ${formatNs(frameNs)} replayed frame`;
  if (ciLowNs === null || ciHighNs === null) return 'had too few rounds in the whole frame to tell whether it helps';
  if (verdict === 'helps') {
    return `saves ${formatNs(medianNs)} of ${frame} (${formatShare(medianNs / frameNs)}), 95% interval ${formatNs(ciLowNs)} to ${formatNs(ciHighNs)}`;
  }
  if (verdict === 'cannot tell') return `may or may not help: ${rangeText(saving)} of ${frame}`;
  return ciHighNs < 0
    ? `does not help: it adds ${formatNs(-medianNs)} to ${frame}`
    : `does not help: it saves under ${formatShare(LEAST_SHARE)} of ${frame}`;
}

/** Gives an imperative clause: "give it the local size 64". */
export function changeClause(
  { workSizes }: CapturedLaunch,
  { local, global, fit, localArguments }: SizeChange,
): string {
  const size = local ? `give it the local size ${local.join('x')}` : 'leave its local size to the driver';
  const rounded =
    workSizes > 1 ? 'round each global size up to that' : `round the global size up to ${global.join('x')}`;
  const rest = {
    same: '',
    rounded: ` and ${rounded}`,
    guarded: `, ${rounded} and add a bounds check`,
    split: ' and launch the work-items that are left over apart',
    given: ` and the global size ${global.join('x')}`,
  }[fit];
  return `${size}${rest}${localArguments.length > 0 ? ', with local memory to match' : ''}`;
}
