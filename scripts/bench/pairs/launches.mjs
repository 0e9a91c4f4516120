const TEMPORARIES = { rule: 'reuse-buffers', source: 'examples/pairs/launches/temporaries.c' };
const PYRAMID = { rule: 'reuse-buffers', source: 'examples/pairs/launches/pyramid.c' };
const SORT = { rule: 'batch-launches', source: 'examples/pairs/launches/sort.c' };
const SOLVER = { rule: 'batch-launches', source: 'examples/pairs/launches/solver.c' };
const REBUILD = { rule: 'build-once', source: 'examples/pairs/launches/rebuild.c', frames: 5 };
const TONE = { rule: 'pack-pixels', source: 'examples/pairs/launches/tone.c' };

/** @type {import('../advice-score.mjs').Pair[]} */
export const PAIRS = [
  { name: 'alloc_loop', rule: 'reuse-buffers', source: 'examples/alloc_loop.c' },
  { name: 'a radar sweep', rule: 'reuse-buffers', source: 'examples/pairs/launches/radar.c' },
  { name: 'four 8 MB temporaries', ...TEMPORARIES, env: { BLOCKING: '0' } },
  { name: '36 MB input from COPY_HOST_PTR', ...TEMPORARIES, env: { ITEMS: '9000000', STAGES: '1', COPY: '1' } },
  { name: '4 MB input from USE_HOST_PTR', ...TEMPORARIES, env: { ITEMS: '1000000', STAGES: '1', WRAP: '1' } },
  { name: 'seven 64 KiB temporaries', ...TEMPORARIES, env: { ITEMS: '16384', STAGES: '6' } },
  { name: 'a pyramid over 36 MiB', ...PYRAMID },
  { name: 'a pyramid over 4 MiB', ...PYRAMID, env: { SIDE: '1024', LEVELS: '3' } },
  { name: 'tiny_launches', rule: 'batch-launches', source: 'examples/tiny_launches.c' },
  { name: '12 sweeps of 256K cells, on events', ...SOLVER, env: { STEPS: '12', ITEMS: '262144', EVENTS: '1' } },
  { name: '40 sweeps with host work between', ...SOLVER, env: { STEPS: '40', ITEMS: '16384', HOST_TERMS: '10000' } },
  { name: 'two solvers in two threads', ...SOLVER, env: { THREADS: '2' } },
  { name: 'two solvers of 128K cells', ...SOLVER, env: { THREADS: '2', STEPS: '20', ITEMS: '131072' } },
  { name: 'two solvers of 32K cells', ...SOLVER, env: { THREADS: '2', STEPS: '30', ITEMS: '32768' } },
  {
    name: 'two solvers with host work',
    ...SOLVER,
    env: { THREADS: '2', STEPS: '30', ITEMS: '16384', HOST_TERMS: '10000' },
  },
  { name: 'a sort of 1K keys', ...SORT },
  { name: 'a sort of 16K keys', ...SORT, env: { KEYS: '16384' } },
  { name: 'a game of life', rule: 'batch-launches', source: 'examples/pairs/launches/life.c' },
  { name: 'a build in every frame', ...REBUILD },
  { name: 'a build, a queue and 8 passes of 16 MB', ...REBUILD, env: { ITEMS: '4000000', PASSES: '8', QUEUE: '1' } },
  { name: 'a matrix product', ...REBUILD, source: 'examples/pairs/launches/matrices.c' },
  { name: 'image_copy', rule: 'pack-pixels', source: 'examples/image_copy.c' },
  { name: 'three tone curves at 720p', ...TONE, env: { BLOCKING: '0' } },
  { name: 'a matte at 1440p', ...TONE, source: 'examples/pairs/launches/matte.c' },
  // Its rule gives only a bound, so the row shows what the textbook fix really does.
  { name: 'row_fill', rule: 'slow-kernel', source: 'examples/row_fill.c', figure: 'bound' },
];
