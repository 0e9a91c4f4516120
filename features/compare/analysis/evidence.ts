// The questions that a comparison asks: of each result, of each variant over its sizes, and of each experiment.
import { mean, median, sampleVariance, sum } from 'simple-statistics';
import { groupsOf } from '~/core/groups';
import { medianOf, stagesOf, type Observation, type Test } from './noise';
import { isMedianFrame } from './series';
import type { PooledChange } from './types';

/**
 * The degrees of freedom of Student's t stand for how heavy the tails are. One result can jump far when its memory is
 * placed otherwise. A mean over sizes cannot do so unnoticed, since sizes that disagree widen it.
 */
const DEGREES = { result: 5, pooled: 24 };
/** The model counts as this many degrees of freedom beside what repeats or sizes show. */
const MODEL_DEGREES = 2;
/** Each question's share of the chance of a false alarm. A part's is smaller again, since its total is asked too, but for all of a trace's kernels, which pacing can hide. */
const WEIGHTS = { experiment: 8, variant: 1, size: 0.15, part: 0.1 };
/** A neighbouring size bears a change out by moving this many standard errors the same way. */
const SUPPORT = 2;
/** With fewer variants, an experiment as a whole says no more than its variants. */
const MIN_VARIANTS = 3;

export interface PooledEvidence {
  /** The shift against all drift. */
  plain: Test;
  /** The shift less its peers', against the drift that they do not share. It is 0 unless it has the plain one's sign. */
  beside: Test | null;
  /** This is `beside` in units of the result's other direction. It is 0 unless the peers show that this is the one that moved. */
  relative: Test | null;
  weight: number;
  /** No other size or repeat bears it out. */
  isAlone: boolean;
  /** It is a trace's median frame, which is what two traces are compared for. */
  isHeadline?: boolean;
}

type Pool = Pick<PooledChange, 'label' | 'experiment' | 'variant' | 'metric' | 'cells' | 'isPart'>;
type Tests = Pick<PooledEvidence, 'plain' | 'beside' | 'relative'>;
type Sides = Pick<Observation, 'before' | 'after'>;

/** Repeats show the drift itself, so the model then counts only as a prior: Smyth's moderated t. */
function plainTest({ before, after }: Sides, variance: number, degrees: number): Test {
  const shift = mean(after) - mean(before);
  const seen = before.length + after.length - 2;
  const squares = sum([before, after].map((logs) => (logs.length > 1 ? sampleVariance(logs) * (logs.length - 1) : 0)));
  const repeated = squares * (1 / before.length + 1 / after.length);
  return {
    shift,
    variance: (MODEL_DEGREES * variance + repeated) / (MODEL_DEGREES + seen),
    degrees: seen > 0 ? DEGREES.result + seen : degrees,
  };
}

function areApart({ before, after }: Sides): boolean {
  return Math.min(...after) > Math.max(...before) || Math.max(...after) < Math.min(...before);
}

/** Peers that went the other way count only as far as drift explains: beyond that it is they that changed. */
function besideTest(sides: Sides, plain: Test, apart: Test, sharedVariance: number): Test {
  const sign = Math.sign(plain.shift);
  const size = Math.min(sign * apart.shift, sign * plain.shift + 2 * Math.sqrt(sharedVariance));
  return { ...apart, shift: areApart(sides) ? sign * Math.max(size, 0) : 0 };
}

/** A faster way back must not pass for a slower way there. */
function relativeTest(beside: Test, apart: Test): Test {
  const sign = Math.sign(beside.shift);
  const [size, gap] = [sign * beside.shift, sign * apart.shift];
  const isOwn = gap > 0 && size > Math.max(gap / 2, SUPPORT * Math.sqrt(beside.variance));
  return { ...apart, shift: isOwn ? apart.shift : 0 };
}

function withPeers(sides: Sides, plain: Test, [stray, relative]: (Test | null)[], sharedVariance: number): Tests {
  const beside = stray ? besideTest(sides, plain, stray, sharedVariance) : null;
  return { plain, beside, relative: beside && relative ? relativeTest(beside, relative) : null };
}

function resultTests(result: Observation): Tests {
  const { ownVariance, sharedVariance } = result;
  const degrees = Math.min(DEGREES.result, result.ownDegrees, result.sharedDegrees);
  const strays = [result.stray, result.relativeStray].map(
    (test) => test && { ...test, degrees: Math.min(DEGREES.result, test.degrees) },
  );
  return withPeers(result, plainTest(result, ownVariance + sharedVariance, degrees), strays, sharedVariance);
}

/** Each variant's metric, with its sizes ascending. */
function sizeSeriesOf(observations: readonly Observation[]): [Observation, ...Observation[]][] {
  return groupsOf(observations, ({ pair }) => [pair.stem]).map((sizes) =>
    sizes.sort((a, b) => a.pair.key.bytes - b.pair.key.bytes),
  );
}

/** In a trace with no device times, the frame's compute stands in for the kernels' total. */
function isAllKernels({ key, before }: Observation['pair']): boolean {
  if (key.experiment !== 'trace') return false;
  return key.variant === 'kernels' || (key.variant === 'frame' && key.metric === 'compute' && before[0]!.hostTimed);
}

export function resultEvidence(observations: readonly Observation[]): Map<Observation, PooledEvidence> {
  const entries = sizeSeriesOf(observations).flatMap((sizes) => {
    const tests = sizes.map(resultTests);
    return sizes.map((result, at): [Observation, PooledEvidence] => {
      const bearsOut = (test: Test | null | undefined): boolean =>
        Boolean(test && Math.sign(result.shift) * test.shift > SUPPORT * Math.sqrt(test.variance));
      const isBorneOut = [tests[at - 1], tests[at + 1]].some((next) => bearsOut(next?.plain) || bearsOut(next?.beside));
      const isRepeated = result.before.length > 1 && result.after.length > 1 && areApart(result);
      const isMinor = result.pair.partOf !== null && !isAllKernels(result.pair);
      const weight = (sizes.length > 1 ? WEIGHTS.size : WEIGHTS.variant) * (isMinor ? WEIGHTS.part : 1);
      const isHeadline = isMedianFrame(result.pair.key);
      return [result, { ...tests[at]!, weight, isHeadline, isAlone: sizes.length > 1 && !isBorneOut && !isRepeated }];
    });
  });
  return new Map(entries);
}

/** Each repeat's summary over many results. */
function summarised(cells: readonly [Sides, ...Sides[]], summary: (logs: number[]) => number): Sides {
  const side = (name: keyof Sides): number[] =>
    cells[0][name].map((_, at) => summary(cells.map((result) => result[name][at] ?? 0)));
  return { before: side('before'), after: side('after') };
}

function weightedMean(sizes: readonly Test[], values: readonly number[]): number {
  const weights = sizes.map(({ variance }) => 1 / variance);
  return sum(values.map((value, at) => value * weights[at]!)) / sum(weights);
}

/** A mean weighted by precision, whose variance grows if the sizes disagree: random effects, after Hartung and Knapp. */
function pool(sizes: readonly Test[], moreVariance: number): Test {
  const shifts = sizes.map(({ shift }) => shift);
  const shift = weightedMean(sizes, shifts);
  const misfit = sum(sizes.map((size) => (size.shift - shift) ** 2 / (size.variance + moreVariance)));
  const widening = Math.max(1, (misfit + MODEL_DEGREES) / (sizes.length - 1 + MODEL_DEGREES));
  const variance = 1 / sum(sizes.map((size) => 1 / size.variance)) + moreVariance / sizes.length;
  return { shift, variance: widening * variance, degrees: Math.min(DEGREES.pooled, sizes[0]!.degrees) };
}

function overSizes(sizes: [Observation, ...Observation[]]): PooledEvidence {
  const [{ lastingShare, sharedDegrees, pair }] = sizes;
  const own = sizes.map(({ shift, ownVariance, ownDegrees }) => ({
    shift,
    variance: ownVariance,
    degrees: ownDegrees,
  }));
  const sides = summarised(sizes, (logs) => weightedMean(own, logs));
  const shared = medianOf(sizes, 'sharedVariance');
  const lasting = shared * lastingShare;
  const { variance, degrees } = pool(own, shared - lasting);
  const plain = plainTest(sides, variance + lasting, Math.min(degrees, sharedDegrees));
  const strays = [sizes.map(({ stray }) => stray), sizes.map(({ relativeStray }) => relativeStray)].map((tests) =>
    tests.every((test) => test !== null) ? pool(tests, 0) : null,
  );
  const weight = WEIGHTS.variant * (pair.partOf ? WEIGHTS.part : 1);
  return { ...withPeers(sides, plain, strays, shared), weight, isAlone: false };
}

/** The median of an experiment's stages, each of which is the median of its totals. */
function overStages(cells: [Observation, ...Observation[]]): PooledEvidence {
  const shifts = stagesOf(cells).map((stage) => medianOf(stage, 'shift'));
  const shared = medianOf(cells, 'sharedVariance');
  const lasting = shared * cells[0].lastingShare;
  const own = Math.max(medianOf(cells, 'samplingVariance'), medianOf(cells, 'ownVariance') / MIN_VARIANTS);
  const drift = Math.max(shared - lasting, shifts.length > 1 ? sampleVariance(shifts) : 0);
  // The spread of other stages already holds their results' noise.
  const perStage = cells[0].isBorrowed ? Math.max(drift, own) : drift + own;
  const plain = plainTest(
    summarised(cells, mean),
    lasting + perStage / shifts.length,
    Math.min(DEGREES.pooled, cells[0].sharedDegrees),
  );
  return {
    plain: { ...plain, shift: median(shifts) },
    beside: null,
    relative: null,
    weight: WEIGHTS.experiment,
    isAlone: false,
  };
}

export function pooledEvidence(observations: readonly Observation[]): Map<Pool, PooledEvidence> {
  const labels = (cells: Observation[]): string[] => cells.map(({ pair }) => pair.label);
  const variants = sizeSeriesOf(observations)
    .filter((sizes) => sizes.length > 1)
    .map((sizes): [Pool, PooledEvidence] => {
      const { key, stem, partOf } = sizes[0].pair;
      const { experiment, variant, metric } = key;
      const label = `${stem} over ${sizes.length} sizes`;
      return [{ label, experiment, variant, metric, cells: labels(sizes), isPart: partOf !== null }, overSizes(sizes)];
    });
  // A trace's totals are views of the same frames, and add nothing to each other.
  const wholes = observations.filter(({ pair }) => pair.partOf === null && pair.key.experiment !== 'trace');
  const experiments = groupsOf(wholes, ({ pair: { key } }) => [key.experiment, key.conditions.governor])
    .filter((cells) => sizeSeriesOf(cells).length >= MIN_VARIANTS)
    .map((cells): [Pool, PooledEvidence] => {
      const { experiment, conditions } = cells[0].pair.key;
      const label = `${experiment} as a whole${conditions.governor ? ` under ${conditions.governor}` : ''}`;
      return [
        { label, experiment, variant: null, metric: null, cells: labels(cells), isPart: false },
        overStages(cells),
      ];
    });
  return new Map([...experiments, ...variants]);
}
