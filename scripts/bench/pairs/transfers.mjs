/** @type {import('../advice-score.mjs').Pair[]} */
export const PAIRS = [];
