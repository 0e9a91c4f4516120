// What a sweep tells besides its best configuration.
import { list, type Block } from '~/core/report/blocks';
import type { SweepSession } from '~/core/session/schema';
import type { Site } from '~/core/session/trace/sites';
import type { Configuration, Workbench } from '~/core/session/workbench';
import { launchDialect } from '~/features/advice/analysis/libraries/apply';
import { launchCode } from '~/features/tune/analysis/launch-code';
import { whySlow } from '../analysis/why-slow';
import { buildComment, enqueueCall } from './enqueue-call';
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
export function advisedCall(workbench: Workbench, advised: Configuration, site?: Site | null): string {
  const { captured, best, global } = workbench;
  const dialect = launchDialect(site);
  if (!captured) return enqueueCall(global, advised, dialect);
  const change = advised.variant === best?.variant ? captured.best?.change : undefined;
  return [...buildComment(advised, dialect), launchCode('kernel', captured, change, dialect)].join('\n');
}

/** The call to make, where it takes more than a local size. The window always shows it. */
export function gridBlocks(session: SweepSession, workbench: Workbench): Block[] {
  const advised = adviceOf(workbench);
  const isChanged = workbench.captured ? advised?.variant !== workbench.best?.baseline : advised?.globalChange;
  // The settings are those of a sweep's first kernel.
  const { kernel } = session.settings;
  const site = kernel?.name === workbench.kernel ? kernel.traced?.site : null;
  return advised && isChanged ? [{ kind: 'code', code: advisedCall(workbench, advised, site) }] : [];
}
