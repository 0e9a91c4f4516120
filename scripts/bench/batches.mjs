// Does a launch in a batch, a command buffer or a device's queue cost what it costs a plain C program?
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { geometricMean, interleave, median, output, printTable, ROOT, runCli, verdict } from './common.mjs';

/** @param {import('./common.mjs').Options} options @returns {Promise<void>} */
export async function batches(options) {
  const program = join(ROOT, '.cache/batches');
  mkdirSync(join(ROOT, '.cache'), { recursive: true });
  await output('gcc', ['-O2', 'e2e/programs/batches.c', '-o', program, '-lOpenCL']);
  const inC = async () => {
    const lines = (await output(program, [], options.device ? { CL_DEVICE: options.device } : {})).trim().split('\n');
    return new Map(lines.map((line) => [line.split(' ')[0] ?? '', Number(line.split(' ')[1])]));
  };
  const cli = async () => {
    const { results } = await runCli(['launch', '--variants', 'batched,command-buffer,device-enqueue'], options);
    return new Map(results.filter(({ metric }) => metric === 'round-trip').map((r) => [r.variant, r.medianNs]));
  };
  const runs = await interleave({ C: inC, CLI: cli, control: inC }, options.rounds);

  const variants = [...(runs.C?.[0]?.keys() ?? [])];
  /** @type {(name: string, variant: string) => number} */
  const typical = (name, variant) => median((runs[name] ?? []).map((run) => run.get(variant) ?? NaN));
  /** @type {(name: string) => number[]} */
  const ratios = (name) => variants.map((variant) => typical(name, variant) / typical('C', variant));
  console.log(`Medians of ${options.rounds} interleaved rounds. The control is the C program again.`);
  printTable(
    ['per launch', 'C, ns', 'CLI / C', 'control / C'],
    variants.map((variant, at) => [
      variant,
      typical('C', variant).toFixed(0),
      ...['CLI', 'control'].map((name) => ratios(name)[at]?.toFixed(2) ?? ''),
    ]),
  );
  const [mean, control] = [geometricMean(ratios('CLI')), geometricMean(ratios('control'))];
  verdict(`CLI / C within 10%: ${mean.toFixed(3)} (control ${control.toFixed(3)})`, Math.abs(mean - 1) <= 0.1);
}
