// Pairs that are kept out of the rules' development, to show how the rules do on programs that they have never met.
// A pair that has led to a change in a rule moves to one of the other lists.

/** @type {import('../advice-score.mjs').Pair[]} */
export const UNSEEN_PAIRS = [
  { name: 'slopes of a terrain', rule: 'map-instead-of-copy', source: 'examples/pairs/unseen/terrain.c' },
  { name: 'bills from meters', rule: 'map-instead-of-copy', source: 'examples/pairs/unseen/billing.c' },
  { name: 'dust on a circuit board', rule: 'batch-launches', source: 'examples/pairs/unseen/dust.c' },
  { name: 'the pitch of a singer', rule: 'batch-launches', source: 'examples/pairs/unseen/pitch.c' },
  { name: 'the nearest harbour', rule: 'build-once', source: 'examples/pairs/unseen/harbours.c', frames: 5 },
  { name: 'a vegetation index', rule: 'pack-pixels', source: 'examples/pairs/unseen/crops.c' },
  { name: 'lidar scans', rule: 'overlap-transfers', source: 'examples/pairs/unseen/lidar.c' },
];
