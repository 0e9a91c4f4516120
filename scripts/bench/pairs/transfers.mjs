export const PAIRS = [];
