// Puts the rows of the table by line, and the calls behind them, under the files and lines that they belong to.
import type { Trace } from '~/core/session/trace';
import type { OwnPlace, Site } from '~/core/session/trace/sites';
import { PARTS, type PartTimes } from '~/core/session/trace/summary';
import { fileName } from '~/features/trace/analysis/sites/names';
import { isInHeader } from '~/features/trace/analysis/sites/site-index';
import { isOwn } from '~/features/trace/analysis/sites/wording';
import type { CallGroup } from './call-groups';

/** A line, or where the trace has none, a function or a library. */
export interface Spot {
  key: string;
  /** A spot without a line has its whole site here. */
  place: OwnPlace | Site;
  /** These have the time of the functions that it calls too. */
  perFrameNs: number;
  partsNs: PartTimes;
  /** All of that time is at other lines, in functions that it calls. */
  isCaller: boolean;
  startUpNs: number;
  /** The costliest comes first, and those of the frames before the others. */
  groups: CallGroup[];
}

export interface FileCosts {
  /** It is null for the code that has no lines. */
  path: string | null;
  name: string;
  /** What passes through several of its lines counts once. */
  perFrameNs: number;
  startUpNs: number;
  /** The costliest comes first. */
  spots: Spot[];
}

export interface Costs {
  /** Shares are of this time, as in the table by line. */
  frameNs: number;
  /** The longest bar stands for this time. */
  longestNs: number;
  files: FileCosts[];
  spots: Map<string, Spot>;
  /** The spots that are worth a visit, the costliest first. */
  ranked: Spot[];
}

/** A share below this reads as "<1%". */
export const LEAST_SHARE = 0.005;

export function pathOf({ file, line }: OwnPlace): string | null {
  return line === null ? null : file;
}

export function keyOf(place: OwnPlace | Site): string {
  if (pathOf(place) !== null) return JSON.stringify([place.file, place.line]);
  const inside = 'callers' in place && !isOwn(place) && place.library ? [place.library, place.entry] : [place.module];
  return JSON.stringify([...inside, place.function, place.address]);
}

function costliestFirst(a: Spot | FileCosts, b: Spot | FileCosts): number {
  return b.perFrameNs - a.perFrameNs || b.startUpNs - a.startUpNs;
}

/**
 * Each chain is a row's line and its callers. Its stop is that line, but a header that wraps one call says less than
 * the line that uses it.
 */
function stopsOf(chains: readonly Spot[][]): Set<Spot> {
  return new Set(
    chains.map((chain) => {
      const user = chain.find(({ place }) => !isInHeader(place));
      const isWrapped = user && chains.every((other) => other[0] === chain[0] || !other.includes(user));
      return isWrapped ? user : chain[0]!;
    }),
  );
}

export function costsOf({ lines }: Pick<Trace, 'lines'>, groups: readonly CallGroup[]): Costs {
  const spots = new Map<string, Spot>();
  const files = new Map<string | null, FileCosts>();
  const spotAt = (place: OwnPlace | Site): Spot => {
    const [key, path] = [keyOf(place), pathOf(place)];
    if (spots.has(key)) return spots.get(key)!;
    const partsNs = Object.fromEntries(PARTS.map((part) => [part, 0])) as PartTimes;
    const spot = { key, place, perFrameNs: 0, partsNs, isCaller: true, startUpNs: 0, groups: [] };
    const name = path === null ? 'No lines' : (place.shortFile ?? fileName(path));
    if (!files.has(path)) files.set(path, { path, name, perFrameNs: 0, startUpNs: 0, spots: [] });
    files.get(path)!.spots.push(spot);
    spots.set(key, spot);
    return spot;
  };
  /** A function that calls itself has a line twice in one site. */
  const passedBy = (site: Site): [Set<Spot>, Set<FileCosts>] => {
    const places = [site, ...site.callers];
    return [new Set(places.map(spotAt)), new Set(places.map((place) => files.get(pathOf(place))!))];
  };

  for (const { site, perFrameNs, partsNs } of lines) {
    if (!site) continue;
    const [passed, within] = passedBy(site);
    spotAt(site).isCaller = false;
    for (const each of [...passed, ...within]) each.perFrameNs += perFrameNs;
    for (const spot of passed) for (const part of PARTS) spot.partsNs[part] += partsNs[part];
  }
  const inFrames = ({ phase }: CallGroup): number => Number(phase === 'frames');
  for (const group of [...groups].sort((a, b) => inFrames(b) - inFrames(a) || b.totalNs - a.totalNs)) {
    const [passed, within] = passedBy(group.site);
    for (const each of [...passed, ...within]) each.startUpNs += group.startUpNs;
    for (const spot of passed) spot.groups.push(group);
  }

  for (const file of files.values()) file.spots.sort(costliestFirst);
  const frameNs = lines.reduce((sum, { perFrameNs }) => sum + perFrameNs, 0);
  const all = [...spots.values()].sort(costliestFirst);
  const stops = stopsOf(lines.flatMap(({ site }) => (site ? [[site, ...site.callers].map(spotAt)] : [])));
  const costly = all.filter((spot) => stops.has(spot) && spot.perFrameNs >= LEAST_SHARE * frameNs);
  for (const spot of stops) spot.isCaller = false;
  return {
    frameNs,
    longestNs: all[0]?.perFrameNs ?? 0,
    files: [...files.values()].sort(costliestFirst),
    spots,
    ranked: costly.length > 0 ? costly : all,
  };
}

/** The view opens on the costliest spot that has a line. */
export function firstSpot({ ranked }: Costs): Spot | undefined {
  return ranked.find(({ place }) => pathOf(place) !== null) ?? ranked[0];
}

/** Gives the device time of each kernel that a spot launches, the longest first, if most of that is counted elsewhere. */
export function launchedAt({ groups, partsNs }: Spot, frameNs: number): [kernel: number, ns: number][] {
  const times = new Map<number, number>();
  for (const { kernel, deviceNs } of groups) if (deviceNs > 0) times.set(kernel, (times.get(kernel) ?? 0) + deviceNs);
  const totalNs = [...times.values()].reduce((sum, ns) => sum + ns, 0);
  if (totalNs < LEAST_SHARE * frameNs || partsNs.compute > totalNs / 2) return [];
  return [...times].sort(([, a], [, b]) => b - a);
}
