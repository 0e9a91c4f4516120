// A run's plan as lengths of time, which the window turns into an expected time.
import type { Device } from '~/core/device';
import type { RunSettings } from '~/core/session/schema';
import type { StageOutline } from '~/core/stage-times';
import { expectedNs } from '~/engine/sampler/effort';
import { decisionsOf } from './decisions';
import { SETTLE_MS } from './governor-switch';
import { planRun } from './plan';

/** This is larger than a board's last cache. */
const TRIAL_BYTES = 16 * 2 ** 20;

let nsPerByte: number | undefined;

/** The pace at which this machine fills new memory, which most large stages spend their time on. */
function memoryPace(): number {
  if (nsPerByte !== undefined) return nsPerByte;
  const startMs = performance.now();
  Buffer.allocUnsafeSlow(TRIAL_BYTES).fill(1);
  return (nsPerByte = ((performance.now() - startMs) * 1e6) / TRIAL_BYTES);
}

/** Stages in which nothing can be measured are left out. */
export function outlineRun(settings: RunSettings, device: Device, metered: boolean): StageOutline[] {
  const plan = planRun(settings, device, metered);
  const comparing = settings.governor === 'compare';
  const decisions = decisionsOf(plan, comparing);
  return plan.flatMap((planned): StageOutline[] => {
    const { label, experiment, stage, effort } = planned;
    const cells = planned.cells.filter(({ hasTime }) => hasTime).length;
    if (cells === 0) return [];
    const cellNs = expectedNs(stage, effort, memoryPace());
    // The sides take turns to lead, so a round has one switch, to either side alike.
    const switchNs = comparing ? (effort.maxRounds * (SETTLE_MS.present + SETTLE_MS.performance) * 1e6) / 2 : 0;
    const furtherNs = decisions.has(planned) && (comparing || planned.decision) ? effort.furtherNs : 0;
    const isLong = 'lengthNs' in stage;
    return [
      {
        label,
        experiment,
        kind: stage.kind,
        bytes: stage.bytes,
        effort: [isLong ? cellNs : effort.softNs, effort.maxRounds, comparing].join(' '),
        cells,
        // A comparison may be told at once or take all of its further time.
        plannedNs: cells * cellNs + switchNs + furtherNs / 2,
        limitNs: cells * (isLong ? cellNs : effort.hardNs) + switchNs + furtherNs,
        setBy: isLong ? 'design' : cellNs > effort.softNs ? 'size' : 'least',
        ...(isLong && { stillNs: cells * stage.lengthNs }),
      },
    ];
  });
}
