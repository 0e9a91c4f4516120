// The charts that go with a trace's tables.
import { chart, type Block } from '~/core/report/blocks';
import { cellText } from '~/core/report/cells';
import type { LineChart } from '~/core/report/chart';
import type { Trace } from '~/core/session/trace';
import { kernelTitle } from '../analysis/kernel-sizes';
import { memoryPeak } from './facts';

const MOST_BARS = 8;
export const MEMORY_TITLE = 'Memory held through OpenCL';

/** A bar for each of the first few times. Without a `colour` they are the parts of a frame, each in its own. */
export function barsOf(
  label: string,
  times: { name: string; value: number; estimated?: boolean }[],
  colour?: string,
): Block[] {
  const bars = times.slice(0, MOST_BARS).map(({ name, value, estimated }) => ({
    label: name,
    parts: [{ name, value, colour }],
    text: cellText({ value, unit: 'ns', estimated }),
  }));
  return chart(label, { type: 'bars', label, unit: 'ns', bars, keepsLongest: !colour });
}

/** The bars are grey, since a call's time may be any kind of cost: one that waits holds the device's work. */
export function callsChart({ calls }: Trace): Block[] {
  const times = calls.map(({ name, totalNs }) => ({ name, value: totalNs }));
  return barsOf('Time in the costliest calls over the whole run, waiting included', times, 'rule-strong');
}

export function kernelsChart({ kernels }: Trace): Block[] {
  const times = kernels.flatMap((row) =>
    row.deviceNs === null ? [] : { name: kernelTitle(kernels, row), value: row.deviceNs, estimated: row.estimated },
  );
  return times.length > 1 ? barsOf('Device time of the costliest kernels over the whole run', times, 'compute') : [];
}

export function memoryBlocks(trace: Trace): Block[] {
  const { memory, endNs } = trace;
  if (memory.peakBytes === 0) return [];
  const changes = memory.series.map(({ atNs, bytes }) => ({ x: atNs, y: bytes }));
  const points = [{ x: 0, y: 0 }, ...changes, { x: endNs, y: changes.at(-1)?.y ?? 0 }];
  const lines: LineChart = {
    type: 'lines',
    x: { unit: 'ns', domain: [0, endNs || 1] },
    y: { unit: 'bytes' },
    series: [{ name: '', colour: 'allocate', style: 'steps', points }],
    height: 'medium',
  };
  const hint = `Buffers, images and shared memory. ${memoryPeak(trace)}`;
  return chart(MEMORY_TITLE, { ...lines, label: MEMORY_TITLE }, { hint, beside: true });
}
