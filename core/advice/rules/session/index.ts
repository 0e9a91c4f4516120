import type { Rule } from '../../rule';

export const SESSION_RULES: readonly Rule[] = [];
