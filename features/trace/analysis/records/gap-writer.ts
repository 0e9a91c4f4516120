// Turns the tracer's readings of a thread's CPU time and scheduling into the table `gaps`.
import { SCHEDULING_QUALITIES, type SchedulingQuality } from '~/core/session/trace/header';
import { TRACE_COLUMNS, type TraceTable } from '~/core/session/trace/tables';
import { GrowingTable } from './containers';
import { addLateWakes, SHORTEST_SLICE_NS, type WakeTables } from './late-wakes';

/** What the tracer read at the end of a gap. tracer/format.h explains each. */
export interface GapReading {
  gapNs: number;
  offNs: number;
  earlierGapsNs: number;
  tracerNs: number;
  sleeps: number;
  preemptions: number;
  othersNs: number;
  othersSleeps: number;
  othersPreemptions: number;
}

const { gaps: GAP_COLUMNS } = TRACE_COLUMNS;
/** Until the table is viewed, `helpedNs` holds the CPU time of the process's other threads. */
const RAW_COLUMNS = {
  ...GAP_COLUMNS,
  gapNs: Float64Array,
  asleepInCallNs: Float64Array,
  /** The longest that the process's other threads can have waited for cores, if they were short of them. */
  othersWaitNs: Float64Array,
  preemptions: Uint16Array,
  sleeps: Uint8Array,
} as const;
type RawGaps = GrowingTable<typeof RAW_COLUMNS>['columns'];

/** gVisor's CPU clocks tick this seldom, and no Linux ticks more seldom. */
const TICK_NS = 10e6;
/** One sleep was a wait for other threads if they ran for most of it. */
const HELPED_SHARE = 0.75;
/** Other threads are taken to get as little of a core as the traced ones did, down to this share. */
const LEAST_CORE_SHARE = 0.25;
/** Linux lets each thread that is ready run within this period, unless there are many for a core. */
const LONGEST_WAIT_NS = 24e6;

/**
 * Threads are short of cores if they lose them more often than they give them up, after whole slices. Two losses prove
 * nothing, since the kernel's own workers, and a thread that is woken, take a core on an idle machine too.
 */
function isShortOfCores(cpuNs: number, preemptions: number, sleeps: number): boolean {
  return (
    preemptions > Math.max(2, sleeps) && cpuNs >= preemptions * SHORTEST_SLICE_NS && cpuNs <= preemptions * TICK_NS
  );
}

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

/** The mean wait after the loss of a core, in the gaps that show it because they hold no sleep. */
function meanWaitNs({ descheduledNs, preemptions, sleeps, crowdedByOwn }: RawGaps): number {
  let [totalNs, count] = [0, 0];
  preemptions.forEach((each, row) => {
    if (each === 0 || sleeps[row] || crowdedByOwn[row]) return;
    totalNs += descheduledNs[row]!;
    count += each;
  });
  return count > 0 ? totalNs / count : 0;
}

/** Divides the time off the CPU in gaps that hold a sleep. A late wake cannot be told from the sleep, and stays in it. */
function divideSleep(raw: RawGaps, gaps: TraceTable<'gaps'>): void {
  const [share, waitNs] = [coreShare(raw), meanWaitNs(raw)];
  raw.sleepingNs.forEach((offNs, row) => {
    const [othersNs, preemptions, sleeps] = [raw.helpedNs[row]!, raw.preemptions[row]!, raw.sleeps[row]!];
    const cpuNs = raw.gapNs[row]! - offNs - raw.descheduledNs[row]!;
    // A thread that shares its core fairly with even one other waits for as long as it runs.
    const leastNs = isShortOfCores(cpuNs, preemptions, sleeps) ? cpuNs : 0;
    const waitedNs = Math.min(offNs, Math.round(Math.max(leastNs, preemptions * waitNs)));
    gaps.descheduledNs[row]! += waitedNs;
    if (waitedNs > 0 && othersNs >= waitedNs) gaps.crowdedByOwn[row] = 1;
    const asleepNs = offNs - waitedNs;
    const wantedNs = Math.max(othersNs / share, othersNs + raw.othersWaitNs[row]!);
    // Of several sleeps, some may have been for other threads and some for a clock.
    gaps.helpedNs[row] = wantedNs >= HELPED_SHARE * asleepNs ? asleepNs : sleeps > 1 ? othersNs : 0;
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
    const { gapNs, offNs, earlierGapsNs, othersNs, othersPreemptions } = reading;
    const row = this.rowOf(call);
    const { columns } = this.table;
    columns.gapNs[row]! += gapNs;
    columns.tracerNs[row]! += reading.tracerNs;
    columns.helpedNs[row]! += isCpuDeviceBusy ? 0 : othersNs;
    if (!isCpuDeviceBusy && isShortOfCores(othersNs, othersPreemptions, reading.othersSleeps))
      columns.othersWaitNs[row]! += othersPreemptions * LONGEST_WAIT_NS;
    columns.preemptions[row]! += reading.preemptions;
    columns.sleeps[row] = Math.max(columns.sleeps[row]!, reading.sleeps);
    if (this.quality === 'coarse') return void (columns.sleepingNs[row]! += offNs);
    // A gap that is shorter than those before it, which share its reading, gets only what they cannot have held.
    const ownNs = Math.max(0, Math.min(gapNs, gapNs > earlierGapsNs ? offNs : offNs - earlierGapsNs));
    if (reading.sleeps > 0) {
      columns.sleepingNs[row]! += ownNs;
      columns.earlierSleepNs[row]! += Math.max(0, Math.min(earlierGapsNs, offNs - ownNs));
    } else {
      columns.descheduledNs[row]! += ownNs;
      if (ownNs > 0 && othersNs >= ownNs) columns.crowdedByOwn[row] = 1;
    }
  }

  /** A thread that was off the CPU within a call, and did not sleep, waited for a core. */
  addDelay(call: number, hasSlept: boolean, offNs: number, earlierSleepNs: number): void {
    const row = this.rowOf(call);
    this.table.columns[hasSlept ? 'asleepInCallNs' : 'descheduledInCallNs'][row]! += offNs;
    this.table.columns.earlierSleepNs[row]! += earlierSleepNs;
  }

  view(tables: WakeTables): TraceTable<'gaps'> {
    const raw = this.table.view();
    const { call, earlierSleepNs, tracerNs } = raw;
    const gaps = {
      call,
      sleepingNs: new Float64Array(call.length),
      helpedNs: new Float64Array(call.length),
      descheduledNs: raw.descheduledNs.slice(),
      crowdedByOwn: raw.crowdedByOwn.slice(),
      descheduledInCallNs: raw.descheduledInCallNs.slice(),
      earlierSleepNs,
      tracerNs,
    };
    addLateWakes(tables, gaps, raw.asleepInCallNs);
    if (this.quality === 'coarse') poolTicks(raw, gaps, tables.calls);
    else divideSleep(raw, gaps);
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
