// The board's tables, for the `board` command, a session's report and the window.
import type { Board, Domain, Power, Tuning } from '~/core/board';
import { isGovernable } from '~/core/governor';
import { gathered, groupsOf } from '~/core/groups';
import { list, prose, type Block } from '~/core/report/blocks';
import { figureOf, formatValue, type Cell, type Unit } from '~/core/report/cells';
import { DOCUMENTS, WINDOW } from '~/core/report/reader';
import { table, tableOf, type Field } from '~/core/report/table';
import { capitalised } from '~/core/results/verdict-text';
import { listed } from '~/core/text';
import { rangeOf, type TrackSeries, type Track } from '~/core/tracks';
import { formatHz } from '~/core/units/format';
import { isCapped } from '../analysis/clock-limits';
import { mattersToOpenCl, sensorTracks } from '../analysis/select';

export interface ShownBoard {
  board: Board;
  /** The board is as it is now, and not as a session began. */
  live: boolean;
  /** Only the window has the readings over time. */
  series?: readonly TrackSeries[];
}

/** One line for each distinct reason that these fields, or by default any, are unknown, with all that it applies to. */
export function gaps(items: readonly { id: string; reasons: Record<string, string> }[], fields?: string[]): string[] {
  const all = items.flatMap(({ id, reasons }) =>
    (fields ?? Object.keys(reasons)).flatMap((field) => (reasons[field] ? { id, reason: reasons[field] } : [])),
  );
  return [...gathered(all, ({ reason }) => reason)].map(
    ([reason, each]) => `${[...new Set(each.map(({ id }) => id))].join(', ')}: ${reason}`,
  );
}

/** The window gathers the reasons in a panel of their own. Documents put each under its table. */
export function unreadableBlocks({ domains, tracks, thermal, tuning, reasons }: Board): Block[] {
  const parts = gaps([...domains, ...thermal, ...sensorTracks({ domains, tracks })]);
  const all = new Set([...Object.values(reasons), ...parts, ...Object.values(tuning.reasons)]);
  return list([...all], { title: 'What could not be read', folded: true });
}

function rangeText(range: [number, number] | null, unit: Unit): string | null {
  return range && [...new Set(range.map((end) => formatValue(end, unit)))].join(' – ');
}

function seenText({ series = [] }: ShownBoard, id: string, quantity: string, unit: Unit): string | null {
  return rangeText(rangeOf(series.filter(({ track }) => track.id === id && track.quantity === quantity)), unit);
}

/** A track's value, and in the window the range that its readings have covered. */
function readingFields<Item extends { id: string }>(
  shown: ShownBoard,
  { quantity, name, unit }: Pick<Track, 'quantity' | 'name' | 'unit'>,
  valueOf: (item: Item) => number | null,
): Field<Item>[] {
  const [value, range] = shown.live ? ['last read', 'seen lately'] : ['at the start', 'during the run'];
  return [
    { title: shown.series ? value : name, cell: (item) => figureOf(valueOf(item), { unit }, { tone: 'strong' }) },
    { title: range, only: WINDOW, cell: ({ id }) => seenText(shown, id, quantity, { unit }) },
  ];
}

function limitsCell(domain: Domain): Cell {
  if (domain.minHz === null || domain.maxHz === null) return null;
  const limits = rangeText([domain.minHz, domain.maxHz], 'hz');
  return isCapped(domain) ? { text: `${limits}, capped`, tone: 'strong' } : limits;
}

export function domainsTitle({ board, live }: ShownBoard): string {
  return live && board.model ? `Governors of this ${board.model}` : 'Governors and limits';
}

export function domainBlocks(shown: ShownBoard): Block[] {
  const { board, live, series } = shown;
  const { domains, reasons } = board;
  if (domains.length === 0) return series ? [] : [...prose(reasons.domains), ...prose(reasons.gpu)];
  const fields: Field<Domain>[] = [
    { title: 'domain', text: true, only: DOCUMENTS, cell: ({ id }) => id },
    { title: series ? 'clock' : 'what', text: true, cell: ({ id, label }) => ({ text: label, help: id }) },
    { title: 'governor', text: true, cell: ({ governor }) => governor },
    ...readingFields<Domain>(shown, { quantity: 'hz', name: 'clock', unit: 'Hz' }, ({ currentHz }) => currentHz),
    { title: 'min', only: DOCUMENTS, cell: ({ minHz }) => figureOf(minHz, 'hz') },
    { title: 'max', only: DOCUMENTS, cell: ({ maxHz }) => figureOf(maxHz, 'hz') },
    live
      ? { title: 'load', cell: ({ load }) => figureOf(load, 'share') }
      : { title: 'load', only: WINDOW, cell: ({ id }) => seenText(shown, id, 'load', 'share') },
    { title: 'limits', only: WINDOW, help: 'Throttling lowers the upper one', cell: limitsCell },
    {
      title: 'steps',
      only: WINDOW,
      cell: ({ stepsHz }) => figureOf(stepsHz?.length, 'count', { help: stepsHz?.map(formatHz).join(', ') }),
    },
  ];
  const others = domains.filter((domain) => !mattersToOpenCl(domain));
  const notes = [
    ...gaps(domains.filter(mattersToOpenCl), ['governor', 'currentHz', 'minHz', 'maxHz', ...(live ? ['load'] : [])]),
    ...gaps(others, ['currentHz']),
    ...(reasons.gpu === undefined ? [] : [reasons.gpu]),
  ];
  return [
    tableOf(domains, fields, {
      title: domainsTitle(shown),
      label: 'Clock domains',
      notes: series ? [] : notes,
      // On a machine with many CPU policies, a short report must still reach the GPU.
      headline: ['gpu', 'memory', 'cpu', 'other'].flatMap((wanted) => domains.filter(({ kind }) => kind === wanted)),
      idOf: ({ id }) => id,
      groupOf: (domain) => Number(isGovernable(domain)),
    }),
  ];
}

/** A table of tracks that share a quantity. */
function sensorTable(shown: ShownBoard, tracks: Track[], title: string, notes: string[]): Block {
  const fields: Field<Track>[] = [
    { title: 'sensor', text: true, cell: ({ label }) => label },
    { title: 'node', text: true, only: WINDOW, cell: ({ id }) => ({ text: id, tone: 'soft' }) },
    ...readingFields<Track>(shown, tracks[0]!, ({ value }) => value),
  ];
  return tableOf(tracks, fields, { title, notes: shown.series ? [] : notes });
}

export function temperatureBlocks(shown: ShownBoard): Block[] {
  const { tracks, thermal, reasons } = shown.board;
  const zones = tracks.filter(({ quantity }) => quantity === 'celsius');
  if (zones.length === 0) return shown.series ? [] : prose(reasons.thermal);
  return [sensorTable(shown, zones, 'Thermal zones', [...gaps(thermal, ['type']), ...gaps(zones)])];
}

const SCOPES: Record<Power['scope'], string> = { board: 'the whole board', package: 'the processor', part: 'one part' };

export function powerBlocks(shown: ShownBoard): Block[] {
  const { board, series } = shown;
  if (board.power.length === 0) return series ? [] : prose(board.reasons.power);
  const fields: Field<Power>[] = [
    { title: 'meter', text: true, only: DOCUMENTS, cell: ({ id }) => id },
    { title: series ? 'meter' : 'what', text: true, cell: ({ id, label }) => ({ text: label, help: id }) },
    { title: 'covers', text: true, cell: ({ scope }) => ({ text: SCOPES[scope], tone: 'soft' }) },
    ...readingFields<Power>(shown, { quantity: 'watts', name: 'power', unit: 'W' }, ({ watts }) => watts),
  ];
  const hint = board.power.length > 1 ? 'Meters may overlap, so do not add them up.' : undefined;
  const notes = series ? [] : gaps(board.power);
  return [tableOf(board.power, fields, { title: 'Power meters', beside: board.thermal.length > 0, hint, notes })];
}

/** A table for each quantity that has none of its own above. */
export function otherTrackBlocks(shown: ShownBoard): Block[] {
  const others = sensorTracks(shown.board).filter(({ quantity }) => quantity !== 'celsius' && quantity !== 'watts');
  return groupsOf(others, ({ quantity }) => quantity).map((tracks) =>
    sensorTable(shown, tracks, capitalised(tracks[0].name), gaps(tracks)),
  );
}

export function idleText(states: NonNullable<Tuning['deepIdle']>): string {
  const names = states.map(
    ({ name, exitLatencyUs, enabled }) => `${name} (${enabled ? `${exitLatencyUs} µs` : 'off'})`,
  );
  return names.length > 0 ? listed(names) : 'none';
}

/** Most machines lack one of these settings, so only those that exist are shown. */
export function tuningBlocks({ maliPowerPolicy, deepIdle, transparentHugePages }: Tuning, inWindow = false): Block[] {
  const rows = Object.entries({
    'Mali power policy': maliPowerPolicy,
    'deep CPU idle, and time to wake': deepIdle && idleText(deepIdle),
    'transparent huge pages': transparentHugePages,
  }).filter((row): row is [string, string] => row[1] !== null);
  if (rows.length === 0) return [];
  return inWindow
    ? [{ kind: 'facts', title: 'Tuning', facts: rows.map(([name, value]) => [capitalised(name), value]) }]
    : [table(['setting', 'value'], rows, { textColumns: 2 })];
}
