// What a sweep tells besides its best configuration.
import { list, type Block } from '~/core/report/blocks';
import type { Workbench } from '~/core/session/workbench';
import { mathsSentence } from '../analysis/maths';
import { whySlow } from '../analysis/why-slow';
import { enqueueCall } from './enqueue-call';
import { adviceOf } from './standing';

const NO_MATHS = 'The kernel has no floats, or is built with these options already.';

export function detailBlocks(workbench: Workbench): Block[] {
  const { maths } = workbench;
  const trials = maths?.length === 0 ? [NO_MATHS] : (maths ?? []).map(mathsSentence);
  return [...list(trials, { caption: 'Faster maths:' }), ...list(whySlow(workbench), { caption: 'What limits it:' })];
}

/** The call to make, where it takes more than a local size. The window always shows it. */
export function gridBlocks(workbench: Workbench): Block[] {
  const advised = adviceOf(workbench);
  return advised?.globalChange ? [{ kind: 'code', code: enqueueCall(workbench.global, advised) }] : [];
}
