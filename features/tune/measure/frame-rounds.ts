// Times a changed frame against the captured one.
import { median } from 'simple-statistics';
import type { FrameRounds } from '~/core/session/tuning';
import { TARGET_PRECISION } from '~/core/stats/estimate';
import { balancedOrder, Sampler } from '~/core/stats/sampler';
import { NOISE_SHARE } from '~/core/stats/verdict';
import { longerBy } from '~/features/kernel/analysis/search';
import { isRefusal } from '~/features/replay/analysis/played';
import type { Player, Variant } from '~/features/replay/measure/player';
import { frameSaving } from '../analysis/frame-saving';

/** From the first number of rounds on, an interval leaves out the worst round at each end. */
const [LEAST_ROUNDS, MOST_ROUNDS] = [9, 120];

function isSettled(rounds: FrameRounds): boolean {
  const { verdict, medianNs, ciLowNs, ciHighNs, frameNs } = frameSaving(rounds);
  if (verdict !== 'helps') return verdict === 'does not help';
  return (ciHighNs! - ciLowNs!) / 2 <= Math.max(TARGET_PRECISION * medianNs, NOISE_SHARE * frameNs);
}

/** Takes the rounds that an interval needs, and more until `untilMs` while the saving is unclear. A refusal ends them. */
export async function frameRounds(
  player: Player,
  variants: { captured: Variant; changed: Variant },
  untilMs: number,
  longer?: number,
): Promise<FrameRounds> {
  const rounds: FrameRounds = { capturedNs: [], changedNs: [] };
  const latest = { captured: 0, changed: 0 };
  let isRefused = false;
  const sampler = new Sampler<keyof typeof latest>({
    order: balancedOrder,
    isStopped: () => isRefused || player.isStopped,
    async take(side) {
      const burst = await player.time(variants[side], {});
      if (isRefusal(burst)) isRefused = true;
      else latest[side] = Math.round(median(burst.frameNs));
      return !isRefused;
    },
    afterRound() {
      rounds.capturedNs.push(latest.captured);
      rounds.changedNs.push(latest.changed);
    },
  });
  const wantsRound = (count: number): boolean =>
    count < LEAST_ROUNDS ||
    (count < MOST_ROUNDS * longerBy(longer) && performance.now() < untilMs && !isSettled(rounds));
  await sampler.repeat(() => (wantsRound(sampler.rounds) ? ['captured', 'changed'] : []));
  return rounds;
}
