// A trace's ranges, calls, kernels, buffers, leaks and failures.
import type { Block } from '~/core/report/blocks';
import { figureOf, formatValue, type Cell } from '~/core/report/cells';
import { DOCUMENTS, picked, WINDOW, type Reader } from '~/core/report/reader';
import { tableOf, type Field, type Table } from '~/core/report/table';
import { capitalised } from '~/core/results/verdict-text';
import type { Trace } from '~/core/session/trace';
import { PARTS } from '~/core/session/trace/summary';
import { formatBytes } from '~/core/units/format';
import { callsChart, kernelsChart } from './charts';
import { whereField } from './lines';

/** Each table's name in the window, and its caption in documents. */
const TABLES = {
  ranges: ['Ranges', 'Marked ranges, and how their time in a frame divides:'],
  calls: ['Calls', 'Calls, by time on the host:'],
  kernels: ['Kernels', 'Kernels, by time on the device:'],
  buffers: ['Buffers', 'Buffers and images, totals by size and flags:'],
  leaks: ['Leaks', 'Never released:'],
  failures: ['Failed calls', 'Failed calls:'],
} as const;

const SPILLS = 'A kernel that spills keeps values in memory, because they did not fit or could not stay in registers.';

export type TraceList = keyof typeof TABLES;
type Fields = { [List in TraceList]: Field<Trace[List][number]>[] };

/** A call that comes once in a thousand frames must not read as one that never does. */
function count(value: number): Cell {
  return figureOf(value, 'count', value > 0 && value < 0.01 ? { text: '<0.01' } : {});
}

function time(ns: number | null, estimated = false): Cell {
  return figureOf(ns, 'ns', { estimated: estimated && Boolean(ns) });
}

function bytes(value: number): Cell {
  return figureOf(value || null, 'bytes');
}

/** Names that differ often do so at the end. */
function shortened(name: string, most: number): string {
  return name.length > most ? `${name.slice(0, most / 2)}…${name.slice(1 - most / 2)}` : name;
}

function bufferFlags({ flagNames, hostAlignment, earlier }: Trace['buffers'][number], isDetailed: boolean): Cell {
  const details = [hostAlignment !== null && `aligned to ${hostAlignment}`, earlier && 'made before the window'];
  return [flagNames.join('|'), ...(isDetailed ? details : [])].filter(Boolean).join(', ') || null;
}

function leakText({ type, countPerFrame, bytesPerFrame }: Trace['leaks'][number]): Cell {
  if (type !== 'growing') return { text: 'alive at the end', help: 'This is harmless at exit.' };
  const size = bytesPerFrame > 0 ? ` (${formatBytes(bytesPerFrame)})` : '';
  return `grows by ${formatValue(countPerFrame, 'count')}${size} a frame`;
}

type KernelRow = Trace['kernels'][number];

function privateMemory({ privateBytes, spills }: KernelRow): Cell {
  if (!spills) return figureOf(privateBytes, 'bytes');
  return figureOf(privateBytes ?? 0, 'bytes', {
    text: privateBytes ? `${formatBytes(privateBytes)}, spills` : 'spills',
  });
}

/** Neither a page of text nor a small screen has room for these beside the kernels' times, so they get a table of their own. */
const RESOURCE_FIELDS: Field<KernelRow>[] = [
  {
    title: 'Multiple',
    help: 'The driver prefers work-groups that hold a multiple of so many work-items',
    cell: (row) => figureOf(row.preferredMultiple, 'count'),
  },
  { title: 'Local mem', help: 'A work-group’s local memory', cell: (row) => figureOf(row.localBytes, 'bytes') },
  { title: 'Private', help: `A work-item’s private memory. ${SPILLS}`, cell: privateMemory },
  {
    title: 'Queued',
    help: 'The median time from enqueue to start, behind earlier commands too',
    cell: (row) => time(row.queueDelayNs),
  },
];

function fieldsOf(trace: Trace, isWindow: boolean, nameCharacters: number): Fields {
  const { ranges, frames } = trace;
  const short = (name: string): string => shortened(name, nameCharacters);
  // Without a loop there are no frames to give figures for.
  const [inLoop, inLoopInWindow] = frames.loop === 'none' ? [[], []] : [undefined, WINDOW];
  return {
    ranges: [
      { title: 'Range', text: true, cell: (row) => short(row.name) },
      { title: 'Count', cell: (row) => count(row.count) },
      {
        title: 'No end',
        only: ranges.some(({ unended }) => unended > 0) ? undefined : [],
        help: 'These began and have no end in the trace, so they count in no figure',
        cell: (row) => figureOf(row.unended || null, 'count'),
      },
      { title: 'Total', cell: (row) => time(row.count > 0 ? row.totalNs : null) },
      { title: 'Time/frame', only: inLoop, cell: (row) => time(row.perFrameNs || null) },
      ...PARTS.map((part): Field<Trace['ranges'][number]> => ({
        title: capitalised(part),
        cell: (row) =>
          time(
            row.partsNs?.[part] || null,
            frames.estimates.some((each) => each.part === part),
          ),
      })),
    ],
    calls: [
      { title: 'Call', text: true, cell: (row) => short(row.name) },
      { title: 'Count', cell: (row) => count(row.count) },
      { title: 'Total', help: 'Host time, waiting included', cell: (row) => time(row.totalNs) },
      { title: 'Mean', only: WINDOW, cell: (row) => time(row.totalNs / row.count) },
      { title: 'Worst', cell: (row) => time(row.worstNs) },
      { title: 'Calls/frame', only: inLoop, cell: (row) => count(row.countPerFrame) },
      { title: 'Time/frame', only: inLoop, cell: (row) => time(row.perFrameNs) },
      { title: 'Failed', only: WINDOW, cell: (row) => figureOf(row.failed || null, 'count') },
    ],
    kernels: [
      { title: 'Kernel', text: true, cell: (row) => short(row.label) },
      {
        title: 'Global',
        text: true,
        cell: (row) => (row.workSizes > 1 ? `${formatValue(row.workSizes, 'count')} sizes` : row.global.join('x')),
      },
      { title: 'Local', text: true, cell: (row) => (row.workSizes > 1 ? null : (row.local?.join('x') ?? 'auto')) },
      { title: 'Launches', cell: (row) => count(row.launches) },
      { title: 'Timed', help: 'Launches with device times', cell: (row) => count(row.timedLaunches) },
      { title: 'Mean', cell: (row) => time(row.meanNs, row.estimated) },
      { title: 'Total', help: 'Time on the device', cell: (row) => time(row.deviceNs, row.estimated) },
      { title: 'Time/frame', only: inLoop, cell: (row) => time(row.perFrameNs, row.estimated) },
      {
        title: 'Waited for',
        only: WINDOW,
        help: 'How long the program waited for it: in a frame on average, or with no loop in all',
        cell: ({ timedLaunches, waitedPerFrameNs: ns, estimated }) =>
          timedLaunches > 0 ? time(ns, estimated) : time(ns || null, true),
      },
      ...whereField(trace, 'Launched at'),
      { title: 'Tune', only: WINDOW, cell: () => null },
    ],
    buffers: [
      {
        title: 'Memory',
        text: true,
        cell: (row) =>
          figureOf(row.bytes, 'bytes', { text: `${formatBytes(row.bytes)} ${row.view ? 'view' : row.kind}` }),
      },
      { title: 'Flags', text: true, cell: (row) => bufferFlags(row, isWindow) },
      { title: 'Made', cell: (row) => count(row.count) },
      { title: 'Made/frame', only: inLoopInWindow, cell: (row) => count(row.createdPerFrame) },
      {
        title: 'Create',
        help: 'Times are totals for all that were made',
        cell: (row) => time(row.earlier ? null : row.createNs),
      },
      {
        title: 'First use',
        help: 'What the driver put off until first use',
        cell: (row) => time(row.firstUseNs, true),
      },
      { title: 'Release', cell: (row) => time(row.releaseNs || null) },
      {
        title: 'Moved',
        only: DOCUMENTS,
        cell: (row) => figureOf(row.writtenBytes + row.readBytes + row.mappedBytes + row.copiedBytes, 'bytes'),
      },
      { title: 'Written', only: WINDOW, cell: (row) => bytes(row.writtenBytes) },
      { title: 'Read', only: WINDOW, cell: (row) => bytes(row.readBytes) },
      { title: 'Mapped', only: WINDOW, cell: (row) => bytes(row.mappedBytes) },
      { title: 'Copied', only: WINDOW, help: 'Copies and fills into them', cell: (row) => bytes(row.copiedBytes) },
      ...whereField(trace, 'First made at'),
    ],
    leaks: [
      { title: 'Object', text: true, cell: (row) => row.kind },
      { title: 'Leak', text: true, cell: leakText },
      { title: 'Count', cell: (row) => count(row.count) },
      { title: 'Size', cell: (row) => bytes(row.bytes) },
      ...whereField(trace, 'First made at'),
    ],
    failures: [
      { title: 'Call', text: true, cell: (row) => short(row.name) },
      { title: 'Error', text: true, cell: (row) => row.error },
      { title: 'Count', cell: (row) => count(row.count) },
      ...whereField(trace, 'First at'),
    ],
  };
}

/** A trace from before these were recorded has no such table. `fields` are those of the kernels' own table. */
function resourcesTable(kernels: readonly KernelRow[], fields: readonly Field<KernelRow>[]): Table[] {
  if (kernels.every((row) => row.mostGroupItems === null && row.queueDelayNs === null)) return [];
  const caption = 'The same kernels’ work-groups, memory and time in the queue:';
  const notes = kernels.some(({ spills }) => spills) ? [SPILLS] : [];
  return [tableOf(kernels, [...fields.slice(0, 3), ...RESOURCE_FIELDS], { label: 'Kernel resources', caption, notes })];
}

/** Documents have the first rows of each table, and the window all of one. A row's id is its list and its index there. */
export function traceTables(trace: Trace, reader: Reader): Block[] {
  const { room = { rows: Infinity, nameCharacters: Infinity } } = reader;
  const fields = fieldsOf(trace, reader.output === 'window', room.nameCharacters);
  const tableFor = <List extends TraceList>(list: List): Block & { kind: 'table' } => {
    const items: Trace[List][number][] = trace[list];
    const [label, caption] = TABLES[list];
    const more = Math.max(0, items.length - room.rows) + trace.omitted[list];
    const idOf = (item: Trace[List][number]): string => `${list} ${items.indexOf(item)}`;
    return tableOf(items.slice(0, room.rows), fields[list], { label, caption, more, idOf, sortable: true });
  };
  const lists = (Object.keys(TABLES) as TraceList[]).filter((list) => trace[list].length > 0);
  const resources = resourcesTable(trace.kernels.slice(0, room.rows), fields.kernels);
  if (reader.output !== 'window') {
    const charts: Partial<Record<TraceList, Block[]>> = { calls: callsChart(trace), kernels: kernelsChart(trace) };
    return lists.flatMap((list) => [...(charts[list] ?? []), tableFor(list), ...(list === 'kernels' ? resources : [])]);
  }
  const options = lists.map((list): [string, string] => [list, TABLES[list][0]]);
  const picker = picked(reader, { name: 'trace-table', label: 'Table', options, value: 'calls', buttons: true });
  const caveats = trace.notes.filter(({ kind }) => kind === 'tiny-kernels' && picker.value === 'kernels');
  const [notes, hint] = [caveats.map(({ text }) => text), 'A title sorts, and a name leads to the timeline.'];
  return [
    { ...tableFor(picker.value as TraceList), title: 'Totals', pickers: [picker], notes, hint },
    ...(picker.value === 'kernels' ? resources.map((table) => ({ ...table, title: table.label, sortable: true })) : []),
  ];
}
