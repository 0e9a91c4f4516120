import { parseRunOptions, type RunOptions } from '~/core/settings';
import type { WindowContext, WindowHandlers } from '~/electron/context';
import { Spool } from '~/features/recovery/measure/spool';
import type { calls } from './calls';

async function run({ feed, analysis, machine, recorder, tabs }: WindowContext, options: RunOptions): Promise<void> {
  await Promise.all([feed.paint(), analysis.endIfIdle()]);
  const engine = machine.engine();
  const settings = parseRunOptions(options, await engine.catalog);
  if (!recorder.handOver(engine)) return;
  const [spool, tab] = [new Spool({ warn: tabs.warn }), tabs.create()];
  await spool.run(engine, settings, {
    onEvent: (_event, recording) => tabs.showRecorded(tab, recording, spool),
    onProgress: (progress) => feed.set({ progress }),
    onPause: () => feed.paint(),
  });
}

export function createHandlers(context: WindowContext): WindowHandlers<typeof calls> {
  const { workspace } = context;
  return {
    calls: {
      run: (options) => workspace.start('running', 'start the run', () => run(context, options)),
    },
  };
}
