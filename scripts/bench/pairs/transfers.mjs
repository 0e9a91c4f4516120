// Slow and fixed programs for the rules about moving data.
/** @typedef {Omit<import('../advice-score.mjs').Pair, 'rule'>[]} Programs */

const FRAME_COPY = 'examples/frame_copy.c';
const BLEND = 'examples/pairs/transfers/blend.c';
const CLIPPING = 'examples/pairs/transfers/clipping.c';
const MOTION = 'examples/pairs/transfers/motion.c';
const OWN_MEMORY = 'examples/pairs/transfers/own_memory.c';
const PIECES = 'examples/pairs/transfers/pieces.c';
const TABLE = 'examples/pairs/transfers/table.c';
const STREAM = 'examples/pairs/transfers/stream.c';

/** @type {Programs} */
const MAP = [
  { name: 'frame_copy', source: FRAME_COPY },
  {
    name: 'frame_copy, still copying',
    source: FRAME_COPY,
    env: { STILL_COPY: '1' },
    figure: 'alternative',
  },
  { name: 'blend, 512 KiB', source: BLEND, env: { PIXELS: '131072' }, frames: 300 },
  { name: 'blend, 3 layers, not blocking', source: BLEND, env: { LAYERS: '3', ASYNC: '1' }, figure: 'bound' },
  { name: 'blend, 7 kernels', source: BLEND, env: { PIXELS: '2073600', PASSES: '6' } },
  { name: 'blend, 2 threads', source: BLEND, env: { STREAMS: '2' } },
  { name: 'clipping, upload only', source: CLIPPING },
  { name: 'motion at 1440p', source: MOTION },
  { name: 'motion at 4K, small mask', source: MOTION, env: { WIDTH: '3840', HEIGHT: '2160', SHRINK: '16' } },
  { name: 'motion at 1440p, still copying', source: MOTION, env: { STILL_COPY: '1' }, figure: 'alternative' },
];

/** @type {Programs} */
const ALIGN = [
  { name: 'own_memory, 32 bytes off', source: OWN_MEMORY },
  {
    name: 'own_memory, 1 MiB, 16 bytes off',
    source: OWN_MEMORY,
    env: { SAMPLES: '262144', OFFSET: '16' },
    frames: 200,
  },
  { name: 'own_memory, wrapped each frame', source: OWN_MEMORY, env: { SAMPLES: '1048576', WRAP: '1' } },
  { name: 'own_memory, long kernel', source: OWN_MEMORY, env: { HASH: '1' } },
  { name: 'own_memory, long kernel after a wait', source: OWN_MEMORY, env: { HASH: '1', WAIT: '1' } },
  { name: 'a sound file in place', source: 'examples/pairs/transfers/wave.c' },
  { name: 'a strand of DNA', source: 'examples/pairs/transfers/genome.c' },
];

/** @type {Programs} */
const OVERLAP = [
  { name: 'stream, light kernel', source: STREAM, env: { WORDS: '2097152', ROUNDS: '1' } },
  { name: 'stream, busy host', source: STREAM, env: { ROUNDS: '4', DECODE: '600000' } },
  { name: 'stream, 4 kernels', source: STREAM, env: { WORDS: '524288', KERNELS: '4', DECODE: '200000' } },
  { name: 'a filter, packed on the host', source: 'examples/pairs/transfers/filter.c' },
];

/** @type {Programs} */
const MERGE = [
  { name: 'row_writes', source: 'e2e/cases/programs/row_writes.c' },
  { name: 'row_writes, not blocking', source: 'e2e/cases/programs/row_writes.c', env: { ASYNC: '1' } },
  { name: 'tiny_params', source: 'e2e/cases/programs/tiny_params.c' },
  { name: 'solver_flag', source: 'e2e/cases/programs/solver_flag.c' },
  { name: 'pieces, adjoining', source: PIECES, env: { WORDS: '2048' } },
  { name: 'pieces, read into a variable', source: PIECES, env: { WAY: 'variable', WORDS: '1', COUNT: '256' } },
  { name: 'pieces, mapped', source: PIECES, env: { WAY: 'maps' } },
  { name: 'pieces, a step for each', source: PIECES, env: { WAY: 'steps' } },
  { name: 'pieces, a new buffer for each factor', source: PIECES, env: { WAY: 'factors' } },
];

/** @type {Programs} */
const UPLOAD = [
  { name: 'same_weights', source: 'e2e/cases/programs/same_weights.c' },
  { name: 'table, 1 MiB', source: TABLE, env: { WORDS: '262144' }, frames: 300 },
  { name: 'table, mapped', source: TABLE, env: { WAY: 'map' } },
  { name: 'table, in a new buffer', source: TABLE, env: { WAY: 'create' } },
];

/** @type {import('../advice-score.mjs').Pair[]} */
export const PAIRS = [
  ...MAP.map((pair) => ({ rule: 'map-instead-of-copy', ...pair })),
  ...ALIGN.map((pair) => ({ rule: 'align-host-pointer', ...pair })),
  ...MERGE.map((pair) => ({ rule: 'merge-transfers', ...pair })),
  ...UPLOAD.map((pair) => ({ rule: 'upload-once', ...pair })),
  ...OVERLAP.map((pair) => ({ rule: 'overlap-transfers', ...pair })),
];
