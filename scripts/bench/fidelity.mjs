// Does clgauge report what a plain C program pays, and does an open window change that?
import { geometricMean, interleave, median, printTable, runCli, verdict } from './common.mjs';
import { buildYardstick, cellsOf, SAME_CELLS } from './yardstick.mjs';

/** @typedef {import('./yardstick.mjs').Cells} Cells */

/**
 * @param {import('./common.mjs').Options} options
 * @param {(() => Promise<Cells>) | null} inWindow Measures the same cells with the window open.
 * @returns {Promise<void>}
 */
export async function fidelity(options, inWindow) {
  const yardstick = await buildYardstick(options);
  const { experiments, sizes, variants } = SAME_CELLS;
  const args = [...experiments, '--sizes', sizes, ...(options.allVariants ? [] : ['--variants', variants])];
  let device = '';
  const cli = async () => {
    const report = await runCli(args, options);
    device = `${report.device?.name}, ${report.device?.platform} ${report.device?.driver}`;
    return cellsOf(report.results);
  };
  const runs = await interleave(
    { C: yardstick, CLI: cli, control: yardstick, ...(inWindow && { window: inWindow }) },
    options.rounds,
  );

  const cells = [...(runs.C?.[0]?.keys() ?? [])];
  /** @type {(name: string, cell: string) => number} */
  const typical = (name, cell) => median((runs[name] ?? []).map((run) => run.get(cell) ?? NaN));
  /** @type {(name: string, cell: string) => number} */
  const ratio = (name, cell) => typical(name, cell) / typical('C', cell);
  /** @type {(name: string) => number} */
  const mean = (name) => geometricMean(cells.map((cell) => ratio(name, cell)));
  const names = ['CLI', ...(inWindow ? ['window'] : []), 'control'];

  console.log(`${device}; medians of ${options.rounds} interleaved rounds. The control is the yardstick again.`);
  printTable(
    ['cell', 'C, ns', ...names.map((name) => `${name} / C`)],
    [
      ...cells.map((cell) => [
        cell,
        typical('C', cell).toFixed(0),
        ...names.map((name) => ratio(name, cell).toFixed(2)),
      ]),
      ['geometric mean', '', ...names.map((name) => mean(name).toFixed(3))],
    ],
  );
  const control = `(control ${mean('control').toFixed(3)})`;
  verdict(`CLI / C within 10%: ${mean('CLI').toFixed(3)} ${control}`, Math.abs(mean('CLI') - 1) <= 0.1);
  if (!inWindow) return;
  const disturbance = mean('window') / mean('CLI');
  verdict(`window / CLI within 5%: ${disturbance.toFixed(3)} ${control}`, Math.abs(disturbance - 1) <= 0.05);
}
