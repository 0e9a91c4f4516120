// Finds the lines of the user's code whose time changed, although an edit has moved them.
import { gathered } from '~/core/groups';
import type { Trace } from '~/core/session/trace';
import type { Site } from '~/core/session/trace/sites';
import { PARTS, type Part } from '~/core/session/trace/summary';
import { shortSiteText } from '~/features/trace/analysis/sites/wording';
import type { ChangedLine, ComparedResult } from '../types';

type Line = Trace['lines'][number] & { site: Site };
type LinePair = [before: Line | null, after: Line | null];

function chiefPart({ partsNs }: Line): Part {
  return PARTS.reduce((most, part) => (partsNs[part] > partsNs[most] ? part : most));
}

function ratio(one: number, other: number): number {
  return one === other ? 1 : Math.min(one, other) / Math.max(one, other);
}

/** It is 0 for lines that cannot be the same, and each sign that they are adds up to 1. */
function likeness(one: Line, other: Line): number {
  const [isInPlace, isAlike] = [one.site.line === other.site.line, chiefPart(one) === chiefPart(other)];
  if (!isInPlace && !isAlike) return 0;
  return +isInPlace / 2 + +isAlike + ratio(one.countPerFrame, other.countPerFrame) + ratio(one.perFrameNs, other.perFrameNs);
}

/** The likeliest pairs that keep both lists in their order, as a diff finds them. */
function aligned(before: readonly Line[], after: readonly Line[]): LinePair[] {
  const best = Array.from({ length: before.length + 1 }, () => new Float64Array(after.length + 1));
  for (let at = before.length - 1; at >= 0; at--) {
    for (let to = after.length - 1; to >= 0; to--) {
      const paired = likeness(before[at]!, after[to]!) + best[at + 1]![to + 1]!;
      best[at]![to] = Math.max(paired, best[at + 1]![to]!, best[at]![to + 1]!);
    }
  }
  const pairs: LinePair[] = [];
  for (let [at, to] = [0, 0]; at < before.length || to < after.length;) {
    if (best[at]![to] === best[at + 1]?.[to]) pairs.push([before[at++]!, null]);
    else if (best[at]![to] === best[at]![to + 1]) pairs.push([null, after[to++]!]);
    else pairs.push([before[at++]!, after[to++]!]);
  }
  return pairs;
}

function byFunction(lines: Trace['lines']): Map<string, Line[]> {
  const order = ({ site }: Line, { site: other }: Line): number =>
    (site.callers[0]?.line ?? 0) - (other.callers[0]?.line ?? 0) || (site.line ?? 0) - (other.line ?? 0);
  const named = lines.filter((line): line is Line => line.site !== null).sort(order);
  // A script that was saved under a new name is still the same script.
  return gathered(named, ({ site }) => JSON.stringify([site.function, site.library, site.entry]));
}

/** A line has no interval of its own. So it is listed only for a change in parts of the frame that clearly went the same way. */
export function changedLines(
  before: Trace['lines'],
  after: Trace['lines'],
  parts: readonly ComparedResult[],
  leastNs: number,
): ChangedLine[] {
  if (before.length === 0 || after.length === 0) return [];
  const [old, now] = [byFunction(before), byFunction(after)];
  const pairs = [...new Set([...old.keys(), ...now.keys()])].flatMap((key) =>
    aligned(old.get(key) ?? [], now.get(key) ?? []),
  );
  const changed = pairs.flatMap(([was, is]): ChangedLine[] => {
    const [beforeNs, afterNs] = [was?.perFrameNs ?? 0, is?.perFrameNs ?? 0];
    const way = afterNs < beforeNs ? 'faster' : 'slower';
    const clearNs = PARTS.filter((part) => parts.some(({ metric, verdict }) => metric === part && verdict === way))
      .map((part) => (is?.partsNs[part] ?? 0) - (was?.partsNs[part] ?? 0))
      .reduce((total, ns) => total + ns, 0);
    if (Math.min(Math.abs(afterNs - beforeNs), way === 'faster' ? -clearNs : clearNs) <= leastNs) return [];
    return [{ before: was && shortSiteText(was.site), after: is && shortSiteText(is.site), beforeNs, afterNs }];
  });
  return changed.sort((a, b) => Math.abs(b.afterNs - b.beforeNs) - Math.abs(a.afterNs - a.beforeNs));
}
