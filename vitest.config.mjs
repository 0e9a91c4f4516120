import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const alias = { '~': fileURLToPath(new URL('.', import.meta.url)).slice(0, -1) };
const SLOW = { alias, testTimeout: 240_000, hookTimeout: 240_000 };
const END_TO_END = {
  ...SLOW,
  // Reading extra certificates would double the start of each of the thousands of Nodes that these tests run.
  env: { NODE_EXTRA_CA_CERTS: '' },
  // Tests kill clgauge, and what it keeps for recovery must reach neither the developer nor the next test.
  setupFiles: ['e2e/support/own-state.ts'],
};

/** Nothing may run beside these. The last rebuilds dist/, and the others judge real durations. */
const TIMED = [
  'e2e/{faults,window}/{dvfs,attribution}.test.*',
  'e2e/cli/governor-timing.test.*',
  'e2e/advice/{launches,transfers}.test.*',
  'e2e/compare/stutter.test.*',
  'e2e/{cases,replay,window}/*.timed.test.*',
  'e2e/breakdown/**/*.test.*',
  'e2e/setup/real-start.test.*',
];
/** These need the further drivers, other people's programs, a package or the compilers for ARM. */
const RIGS = [
  'e2e/{current-rusticl,intel,oclgrind,package,panfrost,rusticl}/**/*.test.*',
  'e2e/advice/oclgrind.test.*',
  'e2e/window/main-job.test.*',
  'e2e/{replay,trace}/other-programs.test.*',
  'e2e/cases/libraries-native.test.*',
  'e2e/tracer/{cross,other-pythons}.test.*',
];
const BOARDS = ['e2e/{debian-11,emulated-board}/**/*.test.*'];

export default defineConfig({
  test: {
    projects: [
      {
        // Kernels are imported as text, as in the build.
        plugins: [
          {
            name: 'opencl-source',
            transform: (code, id) => (/\.(cl|c|h)$/.test(id) ? `export default ${JSON.stringify(code)};` : null),
          },
        ],
        test: {
          name: 'unit',
          alias,
          include: ['{core,engine,features,outputs,cli,electron,renderer,scripts}/**/*.test.*'],
          testTimeout: 60_000,
          pool: 'threads',
        },
      },
      {
        test: {
          name: 'e2e',
          include: ['e2e/**/*.test.*'],
          exclude: [...TIMED, ...RIGS, ...BOARDS],
          sequence: { groupOrder: 1 },
          ...END_TO_END,
        },
      },
      { test: { name: 'rigs', include: RIGS, sequence: { groupOrder: 1 }, ...END_TO_END } },
      {
        // This pool runs beside the other, one board at a time. The emulator has the lowest priority.
        test: {
          name: 'board',
          include: BOARDS,
          sequence: { groupOrder: 1 },
          pool: 'threads',
          poolOptions: { threads: { singleThread: true } },
          ...SLOW,
        },
      },
      {
        test: {
          name: 'timed',
          include: TIMED,
          sequence: { groupOrder: 2 },
          poolOptions: { forks: { singleFork: true } },
          ...END_TO_END,
        },
      },
    ],
    // End-to-end files spend much time waiting, so three fill two cores. PoCL takes every core, so more would starve it.
    poolOptions: {
      forks: { minForks: 1, maxForks: 3 },
      threads: { minThreads: 1, maxThreads: availableParallelism() },
    },
  },
});
