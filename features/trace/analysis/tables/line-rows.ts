// A frame's time by line of the user's code.
import { PARTS, type PartTimes, type TraceSummary } from '~/core/session/trace/summary';
import { NONE, type TraceTables } from '~/core/session/trace/tables';
import { sitesOf } from '../sites';
import type { SiteTimes } from '../split/site-times';

type Line = TraceSummary['lines'][number];

const MOST_LINES = 100;

function lineOf(line: Omit<Line, 'partsNs' | 'perFrameNs'>, nsOf: (part: number) => number): Line {
  const partsNs = Object.fromEntries(PARTS.map((name, part) => [name, nsOf(part)])) as PartTimes;
  return { ...line, partsNs, perFrameNs: PARTS.reduce((sum, name) => sum + partsNs[name], 0) };
}

/** Each of the frame's parts is shared out as the sites' totals say, so the rows add up to the frame. */
export function lineRows(tables: TraceTables, times: SiteTimes | null, framePartsNs: PartTimes): Line[] {
  if (!times) return [];
  const { sites } = sitesOf(tables);
  const allNs = PARTS.map((_, part) => times.totals.reduce((sum, { partsNs }) => sum + Math.max(0, partsNs[part]!), 0));
  const all = times.totals.map(({ partsNs, calls, call }, at) => {
    const site = sites[at] ?? null;
    const shareOf = (part: number): number =>
      allNs[part]! > 0 ? Math.max(0, partsNs[part]!) / allNs[part]! : Number(!site);
    const line = { site, call, countPerFrame: calls / Math.max(1, times.frames) };
    return lineOf(line, (part) => shareOf(part) * framePartsNs[PARTS[part]!]);
  });
  const named = all
    .filter(({ site, perFrameNs }) => site && perFrameNs > 0)
    .sort((a, b) => b.perFrameNs - a.perFrameNs);
  if (named.length === 0) return [];
  const others = [...named.splice(MOST_LINES), all.at(-1)!];
  const sumOf = (value: (line: Line) => number): number => others.reduce((sum, line) => sum + value(line), 0);
  const rest = lineOf({ site: null, call: NONE, countPerFrame: sumOf(({ countPerFrame }) => countPerFrame) }, (part) =>
    sumOf(({ partsNs }) => partsNs[PARTS[part]!]),
  );
  return rest.perFrameNs > 0 ? [...named, rest] : named;
}
