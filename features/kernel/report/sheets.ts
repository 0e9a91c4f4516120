// Lays a sweep's configurations out as grids, and moves about in them.
import type { Configuration } from '~/core/session/workbench';

export interface Sheet {
  /** What the rows and columns are: "y \ x". */
  corner: string;
  caption: string;
  columns: string[];
  /** A hole is a size that is not legal, or was not asked for. */
  rows: { label: string; cells: (Configuration | undefined)[] }[];
}

/** A line of one-dimensional sizes breaks after this many. */
const LINE = 12;

/** Names all of a configuration but its local size, such as "TILE=4 UNROLL=2". The name is empty if that is all. */
export function buildOf({ variant }: Configuration): string {
  return variant.split(' ').slice(1).join(' ');
}

export function labelOf({ caption, columns }: Sheet): string {
  return caption || `Local sizes from ${columns[0]}`;
}

export function buildsOf(configurations: readonly Configuration[]): string[] {
  return [...new Set(configurations.map(buildOf))];
}

function sidesOf(configurations: readonly Configuration[], axis: number): number[] {
  return [...new Set(configurations.flatMap(({ local }) => local?.[axis] ?? []))].sort((a, b) => a - b);
}

function finder(
  configurations: readonly Configuration[],
): (build: string, local: number[] | null) => Configuration | undefined {
  const byPlace = new Map(configurations.map((each) => [`${buildOf(each)} ${each.local}`, each]));
  return (build, local) => byPlace.get(`${build} ${local}`);
}

/** One dimension: a column for each size, the driver's choice first, and a row for each set of -D values. */
export function lineSheets(configurations: readonly Configuration[]): Sheet[] {
  const find = finder(configurations);
  const locals = [null, ...sidesOf(configurations, 0).map((size) => [size])];
  const builds = buildsOf(configurations);
  return Array.from({ length: Math.ceil(locals.length / LINE) }, (_, line) => {
    const part = locals.slice(line * LINE, (line + 1) * LINE);
    return {
      corner: '',
      caption: '',
      columns: part.map((local) => local?.join() ?? 'NULL'),
      rows: builds.map((build) => ({ label: build, cells: part.map((local) => find(build, local)) })),
    };
  });
}

/** Two or three dimensions, for one set of -D values: the driver's choice, then x across and y down for each z. */
export function planeSheets(configurations: readonly Configuration[], build: string): Sheet[] {
  const find = finder(configurations);
  const own = configurations.filter((each) => buildOf(each) === build);
  const depths = sidesOf(own, 2);
  const planes = (depths.length > 0 ? depths.map((z) => [z]) : [[]]).map((depth: number[]): Sheet => {
    const inPlane = own.filter(({ local }) => local && local[2] === depth[0]);
    const widths = sidesOf(inPlane, 0);
    return {
      corner: 'y \\ x',
      caption: depth.map((z) => `z = ${z}`).join(),
      columns: widths.map(String),
      rows: sidesOf(inPlane, 1).map((y) => ({
        label: String(y),
        cells: widths.map((x) => find(build, [x, y, ...depth])),
      })),
    };
  });
  const driver = { corner: '', caption: '', columns: ['NULL'], rows: [{ label: '', cells: [find(build, null)] }] };
  return [driver, ...planes].filter(({ rows }) => rows.some(({ cells }) => cells.some(Boolean)));
}

/** Where a key leads. The sheets count as one above the other, so that every cell can be reached. */
export function stepFrom(sheets: readonly Sheet[], from: Configuration, key: string): Configuration | undefined {
  const rows = sheets.flatMap((sheet) => sheet.rows.map(({ cells }) => cells)).filter((cells) => cells.some(Boolean));
  const all = rows.flat().filter(Boolean);
  const row = rows.findIndex((cells) => cells.includes(from));
  const column = rows[row]?.indexOf(from) ?? 0;
  const nearest = (cells: (Configuration | undefined)[] = []): Configuration | undefined =>
    cells
      .slice(0, column + 1)
      .filter(Boolean)
      .at(-1) ??
    cells.find(Boolean) ??
    from;
  const steps: Record<string, Configuration | undefined> = {
    ArrowLeft: all[all.indexOf(from) - 1] ?? from,
    ArrowRight: all[all.indexOf(from) + 1] ?? from,
    ArrowUp: nearest(rows[row - 1]),
    ArrowDown: nearest(rows[row + 1]),
    Home: all[0],
    End: all.at(-1),
  };
  return steps[key];
}
