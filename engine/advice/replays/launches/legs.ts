// Launches with a wait after each leg or only after the last, with kernels and host work as long as the program's.
import { median } from 'simple-statistics';
import { legsSchema, type Legs } from '../../../../core/advice/rules/launches/params';
import { CL } from '../../../../core/opencl-constants';
import source from '../../../../kernels/advice-launches.cl';
import type { Sample } from '../../../experiments/experiment';
import { expectOutput } from '../../../experiments/support/output';
import type { EntryPoint } from '../../../opencl/api';
import type { Word } from '../../../opencl/ffi';
import { Queue } from '../../../opencl/queue';
import type { Bench } from '../../../worker/bench';
import { EventReader } from '../../../worker/event-reader';
import type { Replay } from '../../replay';
import { closestTurns } from '../turns';

const COUNT_BYTES = 8;
/** Each length is tried for about this long. */
const TRYING_NS = 2e6;
/** After waits, the scheduler takes about this long to spread a CPU driver's threads over the cores again. */
const SETTLING_NS = 50e6;
const TRIES = { fewest: 5, most: 31 };

interface Spinner {
  setTurns(turns: number): void;
  launchOn(queue: Queue, event: Word): void;
  leg(launches: number, wait: 'finish' | 'event' | 'none'): void;
  /** Waits as most frames end. A CPU driver's threads wake otherwise after it than after clFinish. */
  read(): void;
  /** That no launch was lost. */
  check(): void;
}

export function spinner(bench: Bench, items: number): Spinner {
  const { context, queue, host } = bench;
  const kernel = bench.kernel(source, 'spin');
  const [count, array] = [bench.buffer(CL.MEM_READ_WRITE, COUNT_BYTES), bench.array(COUNT_BYTES)];
  const [size, event] = [bench.sizes(items), bench.sizes(0)];
  const setTurns = (turns: number): void => context.setValue(kernel, 1, Uint32Array.of(turns));
  host.fill(array, 0, COUNT_BYTES);
  queue.write(count, true, COUNT_BYTES, array);
  context.setMemory(kernel, 0, count);
  setTurns(0);
  let launched = 0;
  const launchOn = (on: Queue, wanted: Word): void => {
    on.launch(kernel, size, wanted);
    launched++;
  };
  const read = (): void => void queue.read(count, true, COUNT_BYTES, array);
  return {
    setTurns,
    launchOn,
    read,
    leg(launches, wait) {
      for (let left = launches; left > 0; left--) launchOn(queue, wait === 'event' && left === 1 ? event : 0);
      if (wait === 'event') queue.wait(event);
      else if (wait === 'finish') queue.finish();
    },
    check(): void {
      read();
      expectOutput(
        host.read(array, new Uint32Array(1))[0] === launched,
        `the count is not that of ${launched} launches`,
      );
    },
  };
}

/** Gives a function that launches once, and tells what the device's stamps say of that; 0 if they are unsound. */
function stamper(bench: Bench, { launchOn }: Spinner): () => number {
  const queue = new Queue(bench.context, true);
  bench.onClose(() => queue.close());
  const events = new EventReader(bench.context, 'trust');
  const event = bench.sizes(0);
  return () => {
    const startNs = bench.now();
    launchOn(queue, event);
    queue.finish();
    const stamps = events.take(event, { startNs, endNs: bench.now() });
    return stamps ? Number(stamps.end - stamps.start) : 0;
  };
}

/** How many turns make a launch as long as the program's: by the device's stamps if the trace has them, else by trips. */
function turnsFor(bench: Bench, { items, launches, onEvents, tripNs, deviceNs }: Legs): number {
  const spin = spinner(bench, items);
  const trip = (): number => {
    const startNs = bench.now();
    spin.leg(Math.round(launches), onEvents ? 'event' : 'finish');
    return (bench.now() - startNs) / Math.round(launches);
  };
  // A trace that has stamps also shows that profiling is safe on this driver.
  const stamp = deviceNs === null ? null : stamper(bench, spin);
  const [once, wantedNs] = stamp?.()
    ? [(): number => stamp() || trip(), deviceNs! / launches]
    : [trip, tripNs / launches];
  const time = (turns: number): number => {
    spin.setTurns(turns);
    const tries = Math.min(Math.max(Math.round(TRYING_NS / wantedNs), TRIES.fewest), TRIES.most);
    return median(Array.from({ length: tries }, once));
  };
  time(0);
  return closestTurns(time, wantedNs);
}

/** Plays frames until a CPU driver has settled, and gives the length and CPU time of as many again. */
function settle({ now }: Bench, frame: () => void): Sample {
  const playFor = (ns: number): void => {
    for (const untilNs = now() + ns; now() < untilNs;) frame();
  };
  playFor(SETTLING_NS / 2);
  const [startNs, before] = [now(), process.cpuUsage()];
  playFor(SETTLING_NS / 2);
  const { user, system } = process.cpuUsage(before);
  return { settling: now() - startNs, settlingCpu: (user + system) * 1e3 };
}

/**
 * Its metrics are `total`; for `waiting` a leg's time on the `device`, if the trace knows the program's; and for `batched`
 * on a CPU device those of `settle`.
 */
export const legs: Replay<Legs> = {
  name: 'legs',
  params: legsSchema,
  open(bench, params, variant) {
    const { legs: count, launches, hostNs, onEvents } = params;
    const { now } = bench;
    const turns = bench.common(`turns ${JSON.stringify(params)}`, (common) => turnsFor(common, params));
    const spin = spinner(bench, params.items);
    const { setTurns, leg, check } = spin;
    const stamp = variant === 'waiting' && params.deviceNs !== null ? stamper(bench, spin) : null;
    setTurns(turns);
    const wait = variant === 'batched' ? 'none' : onEvents ? 'event' : 'finish';
    const waits = { none: [], finish: ['clFinish'], event: ['clWaitForEvents', 'clReleaseEvent'] } as const;
    const sizes = Array.from({ length: count }, (_, at) => Math.round((at + 1) * launches) - Math.round(at * launches));
    const calls = sizes.flatMap((size) => [
      ...new Array<EntryPoint>(size).fill('clEnqueueNDRangeKernel'),
      ...waits[wait],
    ]);
    // Behind a queue of real work, the binding's cost delays nothing.
    const isHidden = wait === 'none' && turns > 0 && (params.deviceNs ?? params.tripNs) > hostNs;
    const onCpu = bench.device.type === 'cpu';
    const frame = (): void => {
      for (let left = count; left > 0; left--) {
        const reads = onCpu && left === 1;
        leg(sizes[left - 1]!, reads ? 'none' : left === 1 && wait === 'none' ? 'finish' : wait);
        if (reads) spin.read();
        for (const untilNs = now() + hostNs; now() < untilNs;);
      }
    };
    let settled: Sample = {};
    return {
      begin(): void {
        if (onCpu && wait === 'none') settled = settle(bench, frame);
      },
      run(last): Sample {
        const startNs = now();
        frame();
        const total = now() - startNs;
        const sample: Sample = stamp ? { total, device: launches * stamp() } : { total, ...settled };
        if (last) bench.aside(check);
        return sample;
      },
      calls: { total: isHidden ? [] : calls },
    };
  },
};
