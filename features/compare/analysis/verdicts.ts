// Turns evidence into intervals and verdicts, allowing for how many questions were asked.
import { median, sum } from 'simple-statistics';
import { studentBound, studentTail } from '~/core/stats/student';
import type { PooledEvidence } from './evidence';
import type { Test } from './noise';
import type { Change, ChangeVerdict } from './types';

const ALPHA = 0.05;
const ALONE = 'It moved at this size alone, as a result can when its memory is placed otherwise. Repeats would tell.';
const BESIDE = 'It stands out from the variants that took turns with it.';

function testsOf({ plain, beside, relative }: PooledEvidence): Test[] {
  return [plain, beside, relative].filter((test) => test !== null);
}

function pValue(evidence: PooledEvidence): number {
  const tests = testsOf(evidence);
  const tails = tests.map(({ shift, variance, degrees }) =>
    shift === 0 ? 1 : studentTail(shift / Math.sqrt(variance), degrees),
  );
  return tests.length * Math.min(...tails);
}

function marginOf({ variance, degrees }: Test, alpha: number): number {
  return studentBound(alpha, degrees) * Math.sqrt(variance);
}

function verdictOf(low: number, shift: number, high: number, tolerance: number): ChangeVerdict {
  const band = Math.log1p(tolerance);
  if (low >= -band && high <= band) return 'unchanged';
  if (low > 0 && shift > band) return 'slower';
  return high < 0 && shift < -band ? 'faster' : 'noisy';
}

export class Judge {
  /** The chance of a false alarm that a question of weight 1 is allowed. */
  private readonly alphaPerWeight: number;

  /** Benjamini and Hochberg's procedure, with weights. `comparisons` is how many comparisons share the 5%. */
  constructor(
    private readonly all: readonly PooledEvidence[],
    private readonly tolerance: number,
    private readonly comparisons: number,
  ) {
    const step = ALPHA / comparisons / sum(all.map(({ weight }) => weight));
    const ranked = all.map((each) => (each.isAlone ? Infinity : pValue(each) / each.weight)).sort((a, b) => a - b);
    this.alphaPerWeight = step * ranked.reduce((found, p, at) => (p <= step * (at + 1) ? at + 1 : found), 1);
  }

  /** The 95% interval, but for its end nearer to no change: that end is cleared only at the stricter level. */
  change(evidence: PooledEvidence): Change {
    const { shift } = evidence.plain;
    const size = Math.abs(shift);
    const margin = marginOf(evidence.plain, ALPHA);
    // The stricter level is for what is picked from many results. A gain in the one that was asked about needs none.
    const isHopedFor = evidence.isHeadline && shift < 0;
    const [plain = 0, ...others] = testsOf(evidence).map(
      (test) =>
        Math.abs(test.shift) -
        (isHopedFor ? marginOf(test, ALPHA / this.comparisons) : this.strictMargin(evidence, test)),
    );
    const cleared = Math.min(size, Math.max(plain, ...others));
    const near = cleared > 0 && !evidence.isAlone ? cleared : Math.min(size - margin, 0);
    const [low, high] = shift >= 0 ? [near, size + margin] : [-size - margin, -near];
    const verdict = verdictOf(low, shift, high, this.tolerance);
    const isWithheld = evidence.isAlone && cleared > 0 && size > Math.log1p(this.tolerance);
    const restsOnPeers = plain <= 0 && (verdict === 'slower' || verdict === 'faster');
    const reason = isWithheld ? ALONE : restsOnPeers ? BESIDE : null;
    return { ratio: Math.exp(shift), ratioLow: Math.exp(low), ratioHigh: Math.exp(high), verdict, reason };
  }

  /** The median, over the variants or over `among`, of the least ratio that would have been called slower. */
  detectableRatio(among = this.all): number | null {
    const margins = among
      .filter(({ weight }) => weight >= 1)
      .map((evidence) => Math.min(...testsOf(evidence).map((test) => this.strictMargin(evidence, test))));
    return margins.length > 0 ? Math.max(Math.exp(median(margins)), 1 + this.tolerance) : null;
  }

  private strictMargin(evidence: PooledEvidence, test: Test): number {
    return marginOf(test, Math.min(ALPHA, this.alphaPerWeight * evidence.weight) / testsOf(evidence).length);
  }
}
