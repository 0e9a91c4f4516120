import type { Rule } from '../../rule';

export const LAUNCH_RULES: readonly Rule[] = [];
