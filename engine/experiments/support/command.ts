// One command of `fill` or `image`: how it is timed, and how it is shown to the user.
import type { EntryPoint } from '../../opencl/api';
import type { Word } from '../../opencl/ffi';
import type { Bench } from '../../worker/bench';
import type { Sample, Shown, Trial } from '../experiment';

/** A kernel's work sizes. A null `local` leaves the choice to the driver. */
export interface Grid {
  global: number[];
  local: number[] | null;
}

export interface Command {
  entry: EntryPoint;
  enqueue(event: Word): void;
}

export function launchCommand(bench: Bench, kernel: Word, grid: Grid): Command {
  const global = bench.sizes(...grid.global);
  const local = grid.local ? bench.sizes(...grid.local) : 0;
  return {
    entry: 'clEnqueueNDRangeKernel',
    enqueue: (event) => bench.queue.launchGrid(kernel, grid.global.length, global, local, event),
  };
}

/** Times a command until it has finished. Without sound stamps, that whole span stands in for `compute`. */
export function timer(bench: Bench, { entry, enqueue }: Command): Pick<Trial, 'calls'> & { time(): Sample } {
  const { queue, events, start, now } = bench;
  const event = events.slot();
  const isLaunch = entry === 'clEnqueueNDRangeKernel';
  const calls = [entry, 'clFinish'] as const;
  return {
    time() {
      const startNs = start(entry);
      enqueue(event);
      queue.finish();
      const endNs = now();

      const span = { startNs, endNs };
      const stamps = isLaunch ? events.takeLaunch(event, span) : events.take(event, span);
      if (!stamps) bench.standIn();
      return { total: endNs - startNs, compute: stamps ? Number(stamps.end - stamps.start) : endNs - startNs };
    },
    calls: { total: calls, ...(events.use !== 'trust' && { compute: calls }) },
  };
}

/** The paragraph of a file that holds this kernel. */
export function kernelText(file: string, name: string): string {
  const text = file.split('\n\n').find((paragraph) => paragraph.includes(`kernel void ${name}(`));
  if (!text) throw new Error(`There is no kernel ${name}.`);
  return text.trimEnd();
}

/** A kernel to copy, under a line on its memory and one on its launch. */
export function shownLaunch(text: string, { global, local }: Grid, memory: string): Omit<Shown, 'movedBytes'> {
  return {
    source: `// ${memory}\n// Global size ${global.join('x')}, local size ${local?.join('x') ?? 'NULL'}.\n${text}\n`,
    workItems: global.reduce((product, size) => product * size),
  };
}
