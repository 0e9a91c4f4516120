// npm run bench [-- NAME ...] [--rounds N] [--device gpu|cpu] [--all-variants] [--no-window] [--baseline FOLDER]
import { parseArgs } from 'node:util';
import { advice } from './bench/advice.mjs';
import { batches } from './bench/batches.mjs';
import { breakdown } from './bench/breakdown.mjs';
import { compare } from './bench/compare.mjs';
import { duration } from './bench/duration.mjs';
import { fidelity } from './bench/fidelity.mjs';
import { ramps } from './bench/ramps.mjs';
import { sampling } from './bench/sampling.mjs';
import { stutter } from './bench/stutter.mjs';
import { sweep } from './bench/sweep.mjs';
import { traceStart } from './bench/trace-start.mjs';
import { tracer } from './bench/tracer.mjs';
import { tunedSize } from './bench/tuned-size.mjs';
import { hasLiveDisplay } from './setup/display.mjs';
import { hasProgram, run } from './setup/programs.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '15' },
    device: { type: 'string' },
    baseline: { type: 'string' },
    'all-variants': { type: 'boolean', default: false },
    'no-window': { type: 'boolean', default: false },
  },
});
const { device } = values;
const rounds = Number(values.rounds);
if (!Number.isInteger(rounds) || rounds < 1) throw new Error('--rounds takes a whole number from 1 up.');
if (device !== undefined && device !== 'gpu' && device !== 'cpu') throw new Error('--device takes gpu or cpu.');
/** @type {import('./bench/common.mjs').Options} */
const options = { rounds, device, allVariants: values['all-variants'] === true };

if (!values['no-window'] && !hasLiveDisplay()) {
  if (!hasProgram('xvfb-run')) throw new Error('There is no display and no xvfb-run. Add --no-window.');
  process.exit(await run('xvfb-run', ['-a', '-s', '-screen 0 1920x1200x24', ...process.argv], {}));
}
const window = values['no-window'] ? null : await import('./bench/window.mjs');

/** @type {Record<string, () => Promise<void>>} */
const BENCHMARKS = {
  fidelity: () => fidelity(options, window && (() => window.cellsInWindow(options))),
  batches: () => batches(options),
  duration: () => duration(options),
  ramps: () => ramps(options),
  sampling: () => sampling(options),
  sweep: () => sweep(options),
  tracer: () => tracer(options, values.baseline),
  'trace-start': () => traceStart(options, values.baseline),
  advice: () => advice(options),
  'real-programs': async () => (await import('./bench/real-programs.mjs')).realPrograms(options),
  'tuned-size': () => tunedSize(options),
  breakdown: () => breakdown(options),
  compare: () => compare(options),
  stutter: () => stutter(options),
  replay: async () => (await import('./bench/replay.mjs')).replay(options),
  sleeps: async () => (await import('./bench/sleeps.mjs')).sleeps(options),
  kills: async () => (await import('./bench/kills.mjs')).kills(),
  stops: async () => (await import('./bench/stops.mjs')).stops(),
  'small-machine': async () => (await import('./bench/small-machine.mjs')).smallMachine(),
  endless: async () => (await import('./bench/endless.mjs')).endless(),
  'board-packages': async () => (await import('./bench/board-packages.mjs')).boardPackages(),
  ...(window && {
    'start-up': async () => (await import('./bench/start-up.mjs')).startUp(options),
    idle: window.idle,
    tabs: async () => (await import('./bench/tabs.mjs')).tabs(options),
    'large-trace': async () => (await import('./bench/large-trace.mjs')).largeTrace(options),
  }),
};

for (const name of positionals.length > 0 ? positionals : Object.keys(BENCHMARKS)) {
  const benchmark = BENCHMARKS[name];
  if (!benchmark)
    throw new Error(`There is no benchmark "${name}". Choose from ${Object.keys(BENCHMARKS).join(', ')}.`);
  console.log(`\n${name}`);
  await benchmark();
}
