import type { Rule } from '../../rule';

export const DEVICE_RULES: readonly Rule[] = [];
