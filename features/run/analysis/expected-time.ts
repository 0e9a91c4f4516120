// How long a run will take: its plan's time limits, corrected by what stages have taken on the same device.
import { median, sum } from 'simple-statistics';
import { leftNs, type Outlook, type Progress } from '~/core/session/events';
import type { StageTime, StageOutline } from '~/core/stage-times';

/** What comes before the first stage, such as opening the device, is kept as a stage of its own. */
const OPENING: StageOutline = {
  label: '',
  experiment: '',
  kind: 'opening',
  bytes: 0,
  effort: '',
  cells: 1,
  plannedNs: 0,
  limitNs: 0,
  setBy: 'design',
};

/** This holds the stages of a dozen different full runs. */
const MOST_TIMES = 500;

const excessNs = ({ tookNs, plannedNs, cells }: StageTime): number => (tookNs - plannedNs) / cells;
const isAlike = (a: StageOutline, b: StageOutline): boolean => a.experiment === b.experiment && a.kind === b.kind;
const isSame = (a: StageOutline, b: StageOutline): boolean =>
  a.label === b.label && a.bytes === b.bytes && a.effort === b.effort && isAlike(a, b);

function stageNs(stage: StageOutline, times: readonly StageTime[]): number {
  const { cells, plannedNs, limitNs, setBy } = stage;
  const same = times.find((time) => isSame(time, stage));
  if (same) return (same.tookNs * cells) / same.cells;
  if (setBy === 'design') return plannedNs;

  const distance = ({ bytes, effort }: StageTime): number =>
    Math.abs(Math.log2((bytes + 1) / (stage.bytes + 1))) + Number(effort !== stage.effort);
  const [nearest] = times.filter((time) => isAlike(time, stage)).sort((a, b) => distance(a) - distance(b));
  // Where the size set the time, the plan was out by a factor. Otherwise it lacked the cost of setting up.
  if (nearest?.setBy === 'size' && setBy === 'size')
    return Math.min((plannedNs * nearest.tookNs) / nearest.plannedNs, Math.max(limitNs, nearest.tookNs));
  const others = nearest ? [nearest] : times.filter((time) => time.setBy === 'least');
  const withSetUpNs = plannedNs + cells * Math.max(others.length > 0 ? median(others.map(excessNs)) : 0, 0);
  // Part of a long stage's excess is more rounds, which a shorter one will not have.
  return nearest ? Math.min(withSetUpNs, plannedNs * Math.max(nearest.tookNs / nearest.plannedNs, 1)) : withSetUpNs;
}

export interface ExpectedTime {
  ns: number;
  /** Whether every stage has run here before, or has its length by design. */
  isTried: boolean;
}

export function expectedTime(stages: readonly StageOutline[], times: readonly StageTime[]): ExpectedTime {
  const isKnown = (stage: StageOutline): boolean =>
    stage.setBy === 'design' || times.some((time) => isSame(time, stage));
  return { ns: sum([OPENING, ...stages].map((stage) => stageNs(stage, times))), isTried: stages.every(isKnown) };
}

/** Follows a run's progress, learns from each stage that ends, and tells how the rest will go. */
export class RunForecast {
  private current = { stage: OPENING, sinceNs: 0 };
  private fraction = 0;

  constructor(
    private readonly stages: readonly StageOutline[],
    /** The latest come first. */
    public times: readonly StageTime[],
    /** The opening then lasts as long as the user takes, which is not worth learning. */
    private readonly mayAskPassword = false,
  ) {}

  follow(progress: Progress): Progress {
    const { label, elapsedNs } = progress;
    const stage = this.stages.find((each) => each.label === label);
    if (!stage || elapsedNs === undefined) return progress;
    if (stage !== this.current.stage) {
      this.endStage(elapsedNs);
      this.current = { stage, sinceNs: elapsedNs };
    }
    const ahead: Outlook['ahead'] = [];
    for (const each of this.stages.slice(this.stages.indexOf(stage))) {
      const spentNs = each === stage ? elapsedNs - this.current.sinceNs : 0;
      const ns = Math.max(stageNs(each, this.times) - spentNs, 0);
      if (ahead.at(-1)?.experiment === each.experiment) ahead.at(-1)!.ns += ns;
      else ahead.push({ experiment: each.experiment, ns });
    }
    // The bar waits rather than goes back.
    this.fraction = Math.max(this.fraction, Math.min(elapsedNs / (elapsedNs + leftNs({ ahead }) || 1), 0.99));
    return { ...progress, fraction: this.fraction, outlook: { elapsedNs, ahead, stillNs: stage.stillNs } };
  }

  /** Call this for the last stage, if the run was not cut short. */
  endStage(elapsedNs: number): void {
    const { stage, sinceNs } = this.current;
    if (stage === OPENING && this.mayAskPassword) return;
    const ns = Math.max(elapsedNs - sinceNs, 0);
    // One run on a busy machine moves the expectation only halfway.
    const isKnown = this.times.some((time) => isSame(time, stage));
    const tookNs = isKnown ? (ns + stageNs(stage, this.times)) / 2 : ns;
    this.times = [{ ...stage, tookNs }, ...this.times.filter((time) => !isSame(time, stage))].slice(0, MOST_TIMES);
  }
}
