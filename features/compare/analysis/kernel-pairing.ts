// Finds a traced kernel's counterpart. Names repeat, as PyOpenCL's do, and a program's number only tells the order of use.
import { gathered } from '~/core/groups';
import type { KernelIdentity } from '~/core/session/earlier';
import { Numbering } from '~/features/trace/analysis/numbers';
import type { Digest } from './digest';
import type { ResultSeries } from './series';

type KernelSeries = ResultSeries & { kernel: KernelIdentity };
type Trait = keyof KernelIdentity;

/** What two kernels of one name must share, the most telling first. A user edits sources and tunes sizes between traces. */
const CODE_LEVELS: Trait[][] = [['code', 'options'], ['code'], []];
const SIZE_LEVELS: Trait[][] = [['workSize'], ['global'], ['hasOneSize']];
const LEVELS = CODE_LEVELS.flatMap((code) => SIZE_LEVELS.map((size) => [...code, ...size]));

function isKernel(series: ResultSeries): series is KernelSeries {
  return series.kernel !== undefined;
}

/** One trace built it from source and cached the binary, and the other loaded that. */
function isCached(one: KernelIdentity, other: KernelIdentity): boolean {
  return one.fetchedDigest !== null && one.fetchedDigest === other.code;
}

/** Gives the one of `codes` that has the largest share of its lines in common with a code. Undefined for a tie. */
function nearestFinder(): (code: string, codes: readonly string[]) => string | undefined {
  const lines = new Map<string, Set<string>>();
  const linesOf = (code: string): Set<string> =>
    lines.get(code) ?? lines.set(code, new Set(code.split('\n').filter((line) => line.trim()))).get(code)!;
  return (code, codes) => {
    const own = [...linesOf(code)];
    const shares = codes.map((other) => {
      const others = linesOf(other);
      const common = own.filter((line) => others.has(line)).length;
      return common && common / (own.length + others.size - common);
    });
    const most = Math.max(...shares);
    return most > 0 && shares.indexOf(most) === shares.lastIndexOf(most) ? codes[shares.indexOf(most)] : undefined;
  };
}

/**
 * The known code that each new code of one kernel's name stands for. A source may differ a little in every run, as
 * PyOpenCL adds a random line, so two that are each other's nearest count as one.
 */
function earlierCodes(known: readonly KernelIdentity[], own: readonly KernelIdentity[]): Map<string, string> {
  const earlier = new Map<string, string>();
  const codesOf = (all: readonly KernelIdentity[]): string[] => [...new Set(all.flatMap(({ code }) => code ?? []))];
  for (const one of own) {
    const same =
      known.find(({ code }) => code === one.code) ?? known.find((each) => isCached(one, each) || isCached(each, one));
    if (one.code !== null && same?.code) earlier.set(one.code, same.code);
  }
  const gone = codesOf(known).filter((code) => ![...earlier.values()].includes(code));
  const added = codesOf(own).filter((code) => !earlier.has(code));
  const nearest = nearestFinder();
  for (const code of added) {
    const other = nearest(code, gone);
    if (other !== undefined && nearest(other, added) === code) earlier.set(code, other);
  }
  return earlier;
}

/** What each of `kernels` would have been known by in the earlier traces. */
function asEarlier(
  known: readonly KernelSeries[],
  kernels: readonly KernelSeries[],
): Map<ResultSeries, KernelIdentity> {
  const knownByName = gathered(
    known.map(({ kernel }) => kernel),
    ({ name }) => name,
  );
  const identities = new Map<ResultSeries, KernelIdentity>();
  for (const [name, namesakes] of gathered(kernels, ({ kernel }) => kernel.name)) {
    const own = namesakes.map(({ kernel }) => kernel);
    const earlier = earlierCodes(knownByName.get(name) ?? [], own);
    for (const series of namesakes) {
      const { code } = series.kernel;
      identities.set(series, { ...series.kernel, code: earlier.get(code ?? '') ?? code });
    }
  }
  return identities;
}

/** Each of `kernels` that has one counterpart among `known`, and no competitor for it. */
function counterparts(
  known: readonly KernelSeries[],
  kernels: readonly KernelSeries[],
): Map<ResultSeries, ResultSeries> {
  const found = new Map<ResultSeries, ResultSeries>();
  const values = new Numbering<string | true>();
  const identities = asEarlier(known, kernels);
  for (const traits of LEVELS) {
    const taken = new Set(found.values());
    const keyOf = (series: KernelSeries): string | null => {
      const kernel = identities.get(series) ?? series.kernel;
      const own = [kernel.name, ...traits.map((trait) => kernel[trait])];
      return own.every((value) => value !== null && value !== false) ? own.map((each) => values.of(each)).join() : null;
    };
    const free = gathered(
      known.filter((each) => !taken.has(each)),
      keyOf,
    );
    const waiting = gathered(
      kernels.filter((each) => !found.has(each)),
      keyOf,
    );
    for (const [key, own] of waiting) {
      const others = free.get(key) ?? [];
      // Copies of the very same kernel can only go in order.
      const isClear = own.length === others.length && (own.length === 1 || traits === LEVELS[0]);
      if (key !== null && isClear) own.forEach((each, at) => found.set(each, others[at]!));
    }
  }
  return found;
}

/** The same digests, where a kernel has its counterpart's label in the first that holds it, and no two share a label by chance. */
export function withKernelsPaired(digests: readonly Digest[]): Digest[] {
  const known: KernelSeries[] = [];
  return digests.map((digest) => {
    const found = counterparts(known, digest.cells.filter(isKernel));
    const cells = digest.cells.map((series) => {
      if (!isKernel(series)) return series;
      const counterpart = found.get(series);
      if (counterpart) return { ...series, key: counterpart.key };
      let { metric } = series.key;
      for (let count = 2; known.some(({ key }) => key.metric === metric); count++)
        metric = `${series.key.metric} #${count}`;
      const added = { ...series, key: { ...series.key, metric } };
      known.push(added);
      return added;
    });
    return { ...digest, cells };
  });
}
