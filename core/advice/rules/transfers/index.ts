import type { Rule } from '../../rule';

export const TRANSFER_RULES: readonly Rule[] = [];
