// What may limit a kernel, in sentences: its bandwidth, and what the compiler made of it.
import type { Bandwidth, CompilerFigures, Workbench } from '~/core/session/workbench';
import { counted, listed } from '~/core/text';
import { formatBytes, formatRate, formatShare } from '~/core/units/format';

/** A kernel that reaches this share of a copy's bandwidth could at most become twice as fast on the same bytes. */
const NEAR_SHARE = 0.5;

export function bandwidthOf(bytes: number, ns: number, copyBytesPerSecond: number): Bandwidth {
  return { bytes, bytesPerSecond: (bytes * 1e9) / Math.max(ns, 1), copyBytesPerSecond };
}

function bandwidthSentence({ bytes, bytesPerSecond, copyBytesPerSecond }: Bandwidth): string {
  const share = bytesPerSecond / copyBytesPerSecond;
  const against = share > 1 ? 'more than' : `${formatShare(share)} of`;
  const figures =
    `Its inputs and outputs come to ${formatBytes(bytes)}, so its bandwidth is at most ${formatRate(bytesPerSecond)}: ` +
    `${against} the ${formatRate(copyBytesPerSecond)} of a plain copy on this device.`;
  return share >= NEAR_SHARE
    ? `${figures} If it touches all those bytes, it is near the device's best for so much data.`
    : `${figures} The rest of its time may go to arithmetic, or to repeated or scattered accesses.`;
}

function compilerSentence({ instructions, registers, spills, fills, cycles, busiestUnit }: CompilerFigures): string {
  const made = [counted(instructions, 'instruction'), ...(registers === null ? [] : [counted(registers, 'register')])];
  return [
    `Mesa compiles it to ${listed(made)}${spills + fills > 0 ? '' : ', with no spills'}.`,
    spills + fills > 0 &&
      `It runs out of registers, with ${counted(spills, 'spill')} to memory and ${counted(fills, 'load')} back: keep fewer values at once.`,
    cycles !== null &&
      `With each loop counted once, that is ${Number(cycles.toPrecision(3))} ${cycles === 1 ? 'cycle' : 'cycles'}` +
        `${busiestUnit ? `, bound by the ${busiestUnit} unit` : ''}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function whySlow({ bandwidth, compiler }: Pick<Workbench, 'bandwidth' | 'compiler'>): string[] {
  return [...(bandwidth ? [bandwidthSentence(bandwidth)] : []), ...(compiler ? [compilerSentence(compiler)] : [])];
}
