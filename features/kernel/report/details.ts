// What a sweep tells besides its best configuration.
import { list, type Block } from '~/core/report/blocks';
import type { Configuration, Workbench } from '~/core/session/workbench';
import { launchCode } from '~/features/tune/analysis/wording';
import { mathsSentence } from '../analysis/maths';
import { whySlow } from '../analysis/why-slow';
import { enqueueCall } from './enqueue-call';
import { adviceOf } from './standing';
import { otherBuildBlocks } from './whole-frame';

const NO_MATHS = 'The kernel has no floats, or is built with these options already.';

export function detailBlocks(workbench: Workbench): Block[] {
  const { maths } = workbench;
  const trials = maths?.length === 0 ? [NO_MATHS] : (maths ?? []).map(mathsSentence);
  return [
    ...otherBuildBlocks(workbench),
    ...list(trials, { caption: 'Faster maths:' }),
    ...list(whySlow(workbench), { caption: 'What limits it:' }),
  ];
}

/** Writes the call of the configuration to use. A captured launch may need a guard, an offset or a second launch. */
export function advisedCall(workbench: Workbench, advised: Configuration): string {
  const { captured, best, global } = workbench;
  if (!captured) return enqueueCall(global, advised);
  const options = Object.entries(advised.defines).map(([name, value]) => `-D ${name}=${value}`);
  const change = advised.variant === best?.variant ? captured.best?.change : undefined;
  return (options.length > 0 ? `// Build with ${options.join(' ')}\n` : '') + launchCode('kernel', captured, change);
}

/** The call to make, where it takes more than a local size. The window always shows it. */
export function gridBlocks(workbench: Workbench): Block[] {
  const advised = adviceOf(workbench);
  const isChanged = workbench.captured ? advised?.variant !== workbench.best?.baseline : advised?.globalChange;
  return advised && isChanged ? [{ kind: 'code', code: advisedCall(workbench, advised) }] : [];
}
