import type { ExperimentInfo } from '../../core/session/schema';
import { alloc } from './alloc';
import { dvfs } from './dvfs';
import type { Experiment } from './experiment';
import { fill } from './fill';
import { frame } from './frame';
import { image } from './image';
import { launch } from './launch';
import { transfer } from './transfer';

/** `launch` uses up its last worker, so those that can share one come before it. */
export const EXPERIMENTS: readonly Experiment[] = [alloc, transfer, frame, fill, image, launch, dvfs];

export const CATALOG: ExperimentInfo[] = EXPERIMENTS.map(({ name, method, summary, slow = false, variants }) => ({
  name,
  method,
  summary,
  slow,
  variants: variants.map((variant) => ({ name: variant.name, summary: variant.summary })),
}));
