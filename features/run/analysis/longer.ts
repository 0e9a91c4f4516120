// The run that measures for longer what another could not tell.
import type { Block } from '~/core/report/blocks';
import { withoutRerun } from '~/core/results/verdict-text';
import { MOST_EFFORT, type RunSettings } from '~/core/session/schema';
import { ROUNDS_GROWTH } from '~/core/stats/looks';

/** Gives null once there is no more to be had from measuring longer. */
export function nextEffort({ effort = 1 }: Pick<RunSettings, 'effort'>): number | null {
  return effort < MOST_EFFORT ? Math.min(effort * ROUNDS_GROWTH, MOST_EFFORT) : null;
}

/** The same sizes, variants, frame, cores and governors, for these experiments alone. `device` is a number in today's list. */
export function longerSettings(settings: RunSettings, experiments: readonly string[], device: number): RunSettings {
  const kept = settings.experiments.filter((name) => experiments.includes(name));
  return {
    ...settings,
    experiments: kept,
    device: String(device),
    quick: false,
    effort: nextEffort(settings) ?? MOST_EFFORT,
    kernel: kept.includes('frame') ? settings.kernel : null,
  };
}

/** Where a text says how to find out, a slot named "longer" follows it instead. */
export function withLongerSlots(blocks: readonly Block[], session: { settings: RunSettings }): Block[] {
  return blocks.flatMap((block): Block[] => {
    if (block.kind !== 'text') return [block];
    const lines = block.lines.map((line) => withoutRerun(line, session));
    if (lines.every((line, at) => line === block.lines[at])) return [block];
    return [{ ...block, lines }, { kind: 'slot', name: 'longer', title: block.title, only: block.only }];
  });
}
