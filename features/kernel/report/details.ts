// What a sweep tells besides its best configuration.
import { list, type Block } from '~/core/report/blocks';
import type { Configuration, Workbench } from '~/core/session/workbench';
import { launchCode } from '~/features/tune/analysis/wording';
import { whySlow } from '../analysis/why-slow';
import { enqueueCall } from './enqueue-call';
import { adviceOf } from './standing';
import { editedBlocks, mathsText } from './whole-frame';

const NO_MATHS = 'The kernel has no floats, or is built with these options already.';

export function detailBlocks(workbench: Workbench): Block[] {
  return [...editedBlocks(workbench), ...trialBlocks(workbench)];
}

export function trialBlocks(workbench: Workbench): Block[] {
  const { maths, captured } = workbench;
  const trials = maths?.length === 0 ? [NO_MATHS] : (maths ?? []).map((trial) => mathsText(workbench, trial));
  return [
    ...list(trials, { caption: `Faster maths${captured ? ', at the captured sizes' : ''}:` }),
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
