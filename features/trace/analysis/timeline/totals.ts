// Adds up what lies in a stretch of the timeline. A span that crosses an edge counts once, with only its part within.
import type { Site } from '~/core/session/trace/sites';
import { NONE } from '~/core/session/trace/tables';
import { Role } from '../meanings';
import { firstWhere } from '../numbers';
import { sitesOf } from '../sites';
import { isOwn, shortSiteText, siteText } from '../sites/wording';
import type { Lanes } from './lanes';
import { TONES, type TimeRange, type Total, type Totals } from './model';
import { endOf } from './packing';
import type { Timeline } from './timeline';

const MOST_ROWS = 8;
/** So many spans are added up between two pauses, which takes a few milliseconds. */
const PIECE = 2 ** 17;

/** Counts and times, by a small whole number. */
class Tally {
  readonly counts: Float64Array;
  readonly timesNs: Float64Array;

  constructor(keys: number) {
    [this.counts, this.timesNs] = [new Float64Array(keys), new Float64Array(keys)];
  }

  add(key: number, count: number, ns: number): void {
    if (key < 0) return;
    this.counts[key]! += count;
    this.timesNs[key]! += ns;
  }

  /** Keys with one name are joined, and those with none are left out. */
  byName<Name>(nameOf: (key: number) => Name | undefined): Map<Name, Total> {
    const totals = new Map<Name, Total>();
    this.counts.forEach((count, key) => {
      const name = count > 0 || this.timesNs[key]! > 0 ? nameOf(key) : undefined;
      if (name === undefined) return;
      const before = totals.get(name) ?? { count: 0, ns: 0 };
      totals.set(name, { count: before.count + count, ns: before.ns + this.timesNs[key]! });
    });
    return totals;
  }
}

function costliest<Row extends Total & { beforeNs?: number }>(rows: Row[]): Row[] {
  const costOf = ({ ns, beforeNs = 0 }: Row): number => ns + beforeNs;
  return rows.sort((a, b) => costOf(b) - costOf(a) || b.count - a.count).slice(0, MOST_ROWS);
}

/** Halves a range until each piece has few enough spans, and gives each piece with its rows, lane by lane. */
function* piecesOf(lanes: Lanes, range: TimeRange): Generator<[TimeRange, Int32Array[]]> {
  const rows = Array.from({ length: lanes.count }, (_, lane) => lanes.rowsWithin(lane, range));
  const { fromNs, toNs } = range;
  if (rows.reduce((sum, { length }) => sum + length, -rows.length) <= PIECE || toNs - fromNs <= 1) {
    yield [range, rows.filter(({ length }) => length > 0)];
    return;
  }
  const middleNs = (fromNs + toNs) / 2;
  yield* piecesOf(lanes, { fromNs, toNs: middleNs });
  yield* piecesOf(lanes, { fromNs: middleNs, toNs });
}

/** The time in which any of these spans is under way. */
function coveredNs({ spans }: Lanes, lanes: Int32Array[], { fromNs, toNs }: TimeRange): number {
  const count = lanes.reduce((sum, { length }) => sum + length, 0);
  const [startsNs, endsNs] = [new Float64Array(count), new Float64Array(count)];
  let at = 0;
  for (const rows of lanes) {
    for (const row of rows) {
      startsNs[at] = Math.max(fromNs, spans.startNs[row]!);
      endsNs[at++] = Math.min(toNs, endOf(spans, row));
    }
  }
  // Pairing the nth start with the nth end covers the same time as the true pairs do.
  if (lanes.length > 1) for (const times of [startsNs, endsNs]) times.sort();
  return endsNs.reduce((sum, endNs, nth) => sum + endNs - Math.max(startsNs[nth]!, nth ? endsNs[nth - 1]! : fromNs), 0);
}

/** Visits each span's part in each piece. `count` is 1 for the first part of a span, and else 0. */
function visit(
  { spans }: Lanes,
  [{ fromNs, toNs }, lanes]: [TimeRange, Int32Array[]],
  isFirstPiece: boolean,
  take: (row: number, count: number, ns: number) => void,
): void {
  for (const rows of lanes) {
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at]!;
      const startNs = spans.startNs[row]!;
      const ns = Math.min(toNs, endOf(spans, row)) - Math.max(fromNs, startNs);
      take(row, isFirstPiece || startNs >= fromNs ? 1 : 0, ns);
    }
  }
}

/** Visits the main thread's pauses within a piece, each with the call that ends it. */
function visitPauses(
  { lanes: { call }, mainLane }: Timeline,
  piece: TimeRange,
  take: (call: number, ns: number) => void,
): void {
  const rows = call.rowsWithin(mainLane, piece);
  const first = call.gapAt(mainLane, call.spans.startNs[rows[0]!] ?? NaN);
  let atNs = first ? Math.max(first.fromNs, piece.fromNs) : Infinity;
  for (let at = 0; at < rows.length; at++) {
    const ns = call.spans.startNs[rows[at]!]! - atNs;
    if (ns > 0) take(rows[at]!, ns);
    atNs = endOf(call.spans, rows[at]!);
  }
  const last = call.gapAt(mainLane, piece.toNs);
  if (last) take(last.next, piece.toNs - Math.max(last.fromNs, piece.fromNs));
}

/** The user's line is one row, whichever of a library's functions it calls. */
function lineRows(sites: readonly Site[], within: Tally, before: Tally): Totals['lines'] {
  const byText = new Map<string, Site>();
  const standIn = (key: number): Site => {
    const site = sites[key]!;
    const text = isOwn(site) ? shortSiteText({ ...site, library: null }) : siteText(site);
    return byText.get(text) ?? byText.set(text, site).get(text)!;
  };
  const [calls, pauses] = [within.byName(standIn), before.byName(standIn)];
  return [...byText.values()].map((site) => ({
    site,
    count: 0,
    ns: 0,
    ...calls.get(site),
    beforeNs: pauses.get(site)?.ns ?? 0,
  }));
}

function wholeFrames({ outline, source }: Timeline, { fromNs, toNs }: TimeRange): Total {
  const { startNs, endNs } = source.data.frames;
  const first = firstWhere(startNs.length, (row) => startNs[row]! >= fromNs);
  const count = outline.loop ? firstWhere(endNs.length, (row) => endNs[row]! > toNs) - first : 0;
  return count > 0 ? { count, ns: endNs[first + count - 1]! - startNs[first]! } : { count: 0, ns: 0 };
}

/** Yields between pieces of the work, so that its caller can answer other questions meanwhile. */
export function* totalsOf(timeline: Timeline, range: TimeRange): Generator<void, Totals> {
  const { source, lanes, outline } = timeline;
  const { trace, data } = source;
  const { api, stack, object, status } = data.calls;
  const { sites, siteOfStack } = sitesOf(data);
  const [apis, lines, pauses] = [new Tally(trace.apis.length), new Tally(sites.length), new Tally(sites.length)];
  const [launches, runs] = [new Tally(data.texts.length), new Tally(data.texts.length)];
  const [inCalls, onDevice] = [new Float64Array(TONES.length), new Float64Array(TONES.length)];
  // Kernel objects of one name mostly share a row of `texts`, however many of them a program makes.
  const kernelOf = (call: number): number =>
    source.roles[api[call]!] === Role.kernel && object[call]! >= 0 ? data.objects.text[object[call]!]! : NONE;

  const takeCall = (call: number, count: number, ns: number): void => {
    inCalls[lanes.call.spans.tones[call]!]! += ns;
    apis.add(api[call]!, count, ns);
    if (stack[call]! >= 0) lines.add(siteOfStack[stack[call]!]!, count, ns);
    if (status[call] === 0) launches.add(kernelOf(call), count, 0);
  };
  let outsideNs = 0;
  const takePause = (call: number, ns: number): void => {
    outsideNs += ns;
    if (stack[call]! >= 0) pauses.add(siteOfStack[stack[call]!]!, 0, ns);
  };
  for (const piece of piecesOf(lanes.call, range)) {
    visitPauses(timeline, piece[0], takePause);
    visit(lanes.call, piece, piece[0].fromNs === range.fromNs, takeCall);
    yield;
  }
  const takeCommand = (row: number, count: number, ns: number): void => {
    onDevice[lanes.command.spans.tones[row]!]! += ns;
    runs.add(kernelOf(data.commands.call[row]!), count, ns);
  };
  let busyNs = 0;
  for (const piece of piecesOf(lanes.command, range)) {
    visit(lanes.command, piece, piece[0].fromNs === range.fromNs, takeCommand);
    busyNs += coveredNs(lanes.command, piece[1], piece[0]);
    yield;
  }

  const nameOf = (text: number): string | undefined => source.nameIn(text) || undefined;
  const [launched, ran] = [launches.byName(nameOf), runs.byName(nameOf)];
  const isPartial = outline.untimed !== null && outline.untimed.fromNs < range.toNs;
  const kernels = [...new Set([...ran.keys(), ...launched.keys()])].flatMap((name) => {
    const rows = trace.kernels.filter((row) => row.name === name);
    const isSampled = isPartial && (rows.length === 0 || rows.some((row) => row.timedLaunches < row.launches));
    const count = (isSampled ? (launched.get(name) ?? ran.get(name)) : ran.get(name))?.count;
    return count ? { name, count, ns: ran.get(name)?.ns ?? 0, isPartial: isSampled } : [];
  });
  return {
    frames: wholeFrames(timeline, range),
    busy: outline.commands.shown > 0 ? { ns: busyNs, isPartial } : null,
    outsideNs,
    kinds: TONES.map((tone, at) => ({ tone, inCallsNs: inCalls[at]!, onDeviceNs: onDevice[at]! })).filter(
      ({ inCallsNs, onDeviceNs }) => inCallsNs + onDeviceNs > 0,
    ),
    calls: costliest([...apis.byName((key) => trace.apis[key])].map(([name, total]) => ({ name, ...total }))),
    kernels: costliest(kernels),
    lines: costliest(lineRows(sites, lines, pauses)),
  };
}
