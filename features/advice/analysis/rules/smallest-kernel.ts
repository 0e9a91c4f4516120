// A kernel is worth launching once its work takes as long as the launch does.
import { bestBandwidthCell } from '~/features/fill/analysis/fill-and-image';
import { launchResult, SHORT_CUTS } from '~/features/launch/analysis';
import { verdictClause } from '~/core/results/verdict-text';
import type { Result, MeasuredSession } from '~/core/session/schema';
import { formatBytes, formatNs, formatRate } from '~/core/units/format';
import { batchCode } from '../snippets/launches';
import { beats, deviceRule, isRanked } from '../device/ranking';

function against(name: string, result: Result | undefined, usual: Result, usualName: string): string[] {
  if (!result) return [];
  return [`Against ${usualName}, ${verdictClause(name, usual, result)}, at ${formatNs(result.medianNs)} a launch.`];
}

function inBytes(session: MeasuredSession, { medianNs }: Result): string[] {
  const rate = bestBandwidthCell(session)?.bytesPerSecond;
  if (!rate) return [];
  const bytes = formatBytes(Math.round((rate * medianNs) / 1e9));
  return [`In ${formatNs(medianNs)} this device moves ${bytes}, at the best that was measured (${formatRate(rate)}).`];
}

export const smallestKernel = deviceRule('smallest-kernel', (session) => {
  const find = (variant: string): Result | undefined => launchResult(session, variant, 'round-trip');
  const [waited, batched] = [find('finish-each'), find('batched')];
  if (!waited) return null;
  if (!isRanked(waited))
    return { reason: 'There were too few rounds to tell what a launch costs.', unjudged: true, cause: 'noise' };
  const batching = batched && beats(batched, waited) ? batched : null;
  const waiting = 'a wait after each launch';
  const texts = [
    ...(batching ? [] : against('batching', batched, waited, waiting)),
    ...Object.entries(SHORT_CUTS).flatMap(([variant, name]) =>
      against(name, find(variant), batching ?? waited, batching ? 'batching' : waiting),
    ),
    ...inBytes(session, waited),
  ];
  const range = `${formatNs(waited.ciLowNs!)} to ${formatNs(waited.ciHighNs!)}`;
  return {
    verdict:
      `The smallest kernel worth launching runs for about ${formatNs(waited.medianNs)} if you wait for it` +
      `${batching ? `, or ${formatNs(batching.medianNs)} in a batch` : ''}.`,
    evidence: [`Any shorter, and the launch (${range} with its wait) costs more than the work.`, ...texts],
    ...(batching ? batchCode(false, 'count', []) : {}),
    next: { to: 'view', id: 'launch' },
  };
});
