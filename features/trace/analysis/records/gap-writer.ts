// Turns the tracer's readings of a thread's CPU time and scheduling into the table `gaps`.
import { SCHEDULING_QUALITIES, type SchedulingQuality } from '~/core/session/trace/header';
import { TRACE_COLUMNS, type TraceTable } from '~/core/session/trace/tables';
import { GrowingTable } from './containers';

/** What the tracer read at the end of a gap. tracer/format.h explains each. */
export interface GapReading {
  gapNs: number;
  offNs: number;
  descheduledNs: number;
  othersNs: number;
  earlierGapsNs: number;
  sleeps: number;
}

const { gaps: GAP_COLUMNS } = TRACE_COLUMNS;
/** Until the table is viewed, `helpedNs` holds the CPU time of the process's other threads. */
const RAW_COLUMNS = { ...GAP_COLUMNS, gapNs: Float64Array, sleeps: Uint8Array } as const;
type RawGaps = GrowingTable<typeof RAW_COLUMNS>['columns'];

/** gVisor's CPU clocks tick this seldom, and no Linux ticks more seldom. */
const TICK_NS = 10e6;
/** One sleep was a wait for other threads if they ran for most of it. */
const HELPED_SHARE = 0.75;
/** Other threads are taken to get as little of a core as the traced ones did, down to this share. */
const LEAST_CORE_SHARE = 0.25;

/**
 * A ticking clock says nothing of one gap, but samples like gaps fairly. Each is given the share of sleep of all those that
 * end in the same entry point on the same thread. Sleep within two standard errors of none is left out.
 */
function poolTicks(raw: RawGaps, gaps: TraceTable<'gaps'>, calls: TraceTable<'calls'>): void {
  const pools = new Map<number, { count: number; gapNs: number; offNs: number; othersNs: number }>();
  const keyOf = (call: number): number => calls.thread[call]! * 2 ** 16 + calls.api[call]!;
  raw.call.forEach((call, row) => {
    const pool = pools.get(keyOf(call)) ?? { count: 0, gapNs: 0, offNs: 0, othersNs: 0 };
    pools.set(keyOf(call), pool);
    pool.count++;
    pool.gapNs += raw.gapNs[row]!;
    pool.offNs += raw.sleepingNs[row]!;
    pool.othersNs += raw.helpedNs[row]!;
  });
  raw.call.forEach((call, row) => {
    const { count, gapNs, offNs, othersNs } = pools.get(keyOf(call))!;
    // A count of ticks is off by less than one, so its variance is at most a quarter, and at most its mean.
    const errorNs = TICK_NS * Math.sqrt(Math.min(count / 4, gapNs / TICK_NS));
    const asleepNs = offNs > 2 * errorNs ? raw.gapNs[row]! * Math.min(1, offNs / gapNs) : 0;
    gaps[othersNs >= HELPED_SHARE * offNs ? 'helpedNs' : 'sleepingNs'][row] = Math.round(asleepNs);
  });
}

/** The share of the time that they could have run for which the traced threads had a core. */
function coreShare({ gapNs, sleepingNs, descheduledNs }: RawGaps): number {
  const sum = (column: Float64Array): number => column.reduce((total, ns) => total + ns, 0);
  const awakeNs = sum(gapNs) - sum(sleepingNs);
  return awakeNs > 0 ? Math.max(LEAST_CORE_SHARE, 1 - sum(descheduledNs) / awakeNs) : 1;
}

function separateHelp(raw: RawGaps, gaps: TraceTable<'gaps'>): void {
  const share = coreShare(raw);
  raw.sleepingNs.forEach((asleepNs, row) => {
    const othersNs = raw.helpedNs[row]!;
    // Of several sleeps, some may have been for other threads and some for a clock.
    const partNs = raw.sleeps[row]! > 1 ? othersNs : 0;
    gaps.helpedNs[row] = othersNs >= HELPED_SHARE * share * asleepNs ? asleepNs : partNs;
    gaps.sleepingNs[row] = asleepNs - gaps.helpedNs[row];
  });
}

export class GapWriter {
  /** The poorest quality of any thread's readings. */
  private poorest = -1;
  private readonly table: GrowingTable<typeof RAW_COLUMNS>;

  constructor(mostRows: number) {
    this.table = new GrowingTable(RAW_COLUMNS, mostRows);
  }

  get count(): number {
    return this.table.count;
  }

  get quality(): SchedulingQuality | undefined {
    return SCHEDULING_QUALITIES[this.poorest];
  }

  addQuality(quality: number): void {
    this.poorest = Math.max(this.poorest, Math.min(quality, SCHEDULING_QUALITIES.length - 1));
  }

  /** Other threads' time says nothing while a CPU device has work, since its driver's threads are among them. */
  addGap(call: number, reading: GapReading, isCpuDeviceBusy: boolean): void {
    const { gapNs, offNs, earlierGapsNs } = reading;
    const row = this.rowOf(call);
    const { columns } = this.table;
    columns.gapNs[row]! += gapNs;
    columns.helpedNs[row]! += isCpuDeviceBusy ? 0 : reading.othersNs;
    columns.sleeps[row] = Math.max(columns.sleeps[row]!, reading.sleeps);
    if (this.quality === 'coarse') return void (columns.sleepingNs[row]! += offNs);
    // A gap that is shorter than those before it, which share its reading, gets only what they cannot have held.
    const ownNs = Math.max(0, Math.min(gapNs, gapNs > earlierGapsNs ? offNs : offNs - earlierGapsNs));
    const descheduledNs = Math.min(ownNs, reading.descheduledNs);
    columns.descheduledNs[row]! += descheduledNs;
    if (descheduledNs > 0 && reading.othersNs >= descheduledNs) columns.crowdedByOwn[row] = 1;
    columns.sleepingNs[row]! += ownNs - descheduledNs;
    const earlierNs = offNs - ownNs - (reading.descheduledNs - descheduledNs);
    columns.earlierSleepNs[row]! += Math.max(0, Math.min(earlierGapsNs, earlierNs));
  }

  addDelay(call: number, descheduledNs: number, earlierSleepNs: number): void {
    const row = this.rowOf(call);
    this.table.columns.descheduledInCallNs[row]! += descheduledNs;
    this.table.columns.earlierSleepNs[row]! += earlierSleepNs;
  }

  view(calls: TraceTable<'calls'>): TraceTable<'gaps'> {
    const raw = this.table.view();
    const { call, descheduledNs, crowdedByOwn, descheduledInCallNs, earlierSleepNs } = raw;
    const [sleepingNs, helpedNs] = [new Float64Array(call.length), new Float64Array(call.length)];
    const gaps = { call, sleepingNs, helpedNs, descheduledNs, crowdedByOwn, descheduledInCallNs, earlierSleepNs };
    if (this.quality === 'coarse') poolTicks(raw, gaps, calls);
    else separateHelp(raw, gaps);
    return gaps;
  }

  /** A call's row is the last, unless other threads made calls while it lasted. */
  private rowOf(call: number): number {
    const { table } = this;
    let row = table.count;
    while (row > 0 && table.columns.call[row - 1]! > call) row--;
    if (row > 0 && table.columns.call[row - 1] === call) return row - 1;
    table.add();
    for (const column of Object.values(table.columns)) {
      if (row < table.count - 1) column.copyWithin(row + 1, row, table.count - 1);
      column[row] = 0;
    }
    table.columns.call[row] = call;
    return row;
  }
}
