// A frame's time by line of the user's code.
import { PARTS, type PartTimes, type TraceSummary } from '~/core/session/trace/summary';
import { NONE, type TraceTables } from '~/core/session/trace/tables';
import { busyParts } from '../host/busy';
import { sitesOf } from '../sites';
import { isOwn } from '../sites/wording';
import type { SiteTimes } from '../split/site-times';

type Line = TraceSummary['lines'][number];

const MOST_LINES = 100;

function lineOf(line: Omit<Line, 'partsNs' | 'perFrameNs'>, nsOf: (part: number) => number): Line {
  const partsNs = Object.fromEntries(PARTS.map((name, part) => [name, nsOf(part)])) as PartTimes;
  return { ...line, partsNs, perFrameNs: PARTS.reduce((sum, name) => sum + partsNs[name], 0) };
}

function sumOf(lines: readonly Line[], { site, call }: Pick<Line, 'site' | 'call'>): Line {
  const total = (value: (line: Line) => number): number => lines.reduce((sum, line) => sum + value(line), 0);
  return lineOf({ site, call, countPerFrame: total(({ countPerFrame }) => countPerFrame) }, (part) =>
    total(({ partsNs }) => partsNs[PARTS[part]!]),
  );
}

function longestFirst(lines: Line[]): Line[] {
  return lines.sort((a, b) => b.perFrameNs - a.perFrameNs);
}

/** A line may enter a library by several functions. Its row has the site of the one that took longest. */
function byLine(lines: Line[]): Line[] {
  const groups = new Map<string, Line[]>();
  for (const line of longestFirst(lines)) {
    const key = JSON.stringify({
      ...line.site,
      ...(line.site && isOwn(line.site) ? { entry: null } : { module: null }),
    });
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(line);
  }
  return longestFirst([...groups.values()].map((group) => sumOf(group, group[0]!)));
}

/** Each of the frame's parts is shared out as the sites' totals say, so the rows add up to its busy time. */
export function lineRows(tables: TraceTables, times: SiteTimes | null, frames: TraceSummary['frames']): Line[] {
  if (!times) return [];
  const isAllSleepPacing = frames.pacingNs === frames.hostNs?.sleeping && frames.helpedNs === 0;
  if (frames.paced) times.leaveOut(isAllSleepPacing ? 'asleepNs' : 'idleNs');
  const framePartsNs = busyParts(frames);
  const { sites } = sitesOf(tables);
  const allNs = PARTS.map((_, part) => times.totals.reduce((sum, { partsNs }) => sum + Math.max(0, partsNs[part]!), 0));
  const all = times.totals.map(({ partsNs, calls, call }, at) => {
    const site = sites[at] ?? null;
    const shareOf = (part: number): number =>
      allNs[part]! > 0 ? Math.max(0, partsNs[part]!) / allNs[part]! : Number(!site);
    const line = { site, call, countPerFrame: calls / Math.max(1, times.frames) };
    return lineOf(line, (part) => shareOf(part) * framePartsNs[PARTS[part]!]);
  });
  const named = byLine(all.filter(({ site, perFrameNs }) => site && perFrameNs > 0));
  if (named.length === 0) return [];
  const rest = sumOf([...named.splice(MOST_LINES), all.at(-1)!], { site: null, call: NONE });
  return rest.perFrameNs > 0 ? [...named, rest] : named;
}
