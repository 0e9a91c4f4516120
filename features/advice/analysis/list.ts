import type { Rule } from './rule';

/** A new rule is a file in rules/ that exports it, and its name here. Findings without a saving keep this order. */
const NAMES = [
  'no-kernel-ran',
  'failed-build',
  'stutter',
  'slowing',
  'late-result',
  'host-work',
  'host-sleep',
  'merge-transfers',
  'upload-once',
  'map-instead-of-copy',
  'align-host-pointer',
  'avoid-use-host-ptr',
  'overlap-transfers',
  'needless-round-trip',
  'import-instead-of-copy',
  'import-once',
  'reuse-buffers',
  'batch-launches',
  'build-once',
  'pack-pixels',
  'local-size',
  'fuse-kernels',
  'never-waits',
  'slow-kernel',
  'hot-kernel',
  'leak',
  'slow-start',
  'slow-clock',
  'throttled',
  'capped',
  'little-core',
  'bad-timestamps',
  'cpu-device',
  'mapping-wins',
  'fresh-buffer',
  'smallest-kernel',
  'best-fill',
  'best-image-copy',
];

const modules = import.meta.glob<Record<string, Rule>>(['./rules/*.ts'], { eager: true });
const exported = Object.values(modules).flatMap((module) => Object.values(module));

/** A pattern rule and a session rule may share a name. The session rule then speaks only where no pattern was found. */
export const RULES: readonly Rule[] = NAMES.flatMap((name) => exported.filter((rule) => rule.name === name));
