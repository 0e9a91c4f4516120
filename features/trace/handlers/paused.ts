// Starts programs paused, so that stretches of them can be recorded. Each needs an engine of its own for as long as it runs.
import { basename } from 'node:path';
import type { ProgramOutput } from '~/core/ipc';
import type { ProgramExit, TraceOptions } from '~/core/session/trace/launch';
import { printable } from '~/core/text';
import type { WindowContext } from '~/electron/context';
import type { Engine } from '~/engine/host/client';
import { lastWords } from '~/engine/remote/ssh-failure';
import { parseTraceOptions } from '../analysis/options';
import { requestTrace } from '../measure/client';
import { NO_OUTPUT, withOutput } from './output-tail';

function endText(exit: ProgramExit | null, { pieces }: ProgramOutput): string {
  const how = !exit ? 'Its engine was lost.' : exit.signal ? `It got ${exit.signal}.` : `Its status was ${exit.code}.`;
  const said = lastWords(pieces.map(({ text }) => text).join(''));
  return said ? `${how} It last printed: ${said}` : how;
}

export class PausedStarts {
  private readonly engines = new Map<number, Engine>();
  private lastId = 0;

  constructor(private readonly context: WindowContext) {
    context.window.on('closed', () => [...this.engines.keys()].forEach((id) => this.end(id)));
  }

  async start(options: TraceOptions): Promise<void> {
    const { feed, tasks, connection, push } = this.context;
    await tasks.inTurn('start the program', async () => {
      if (feed.state.phase !== 'idle') return;
      const plan = parseTraceOptions({ ...options, paused: true });
      const name = printable(basename(plan.settings.command[0]!));
      const board = feed.state.remote?.address ?? null;
      feed.set({ failure: null });
      await tasks.busyWith('Starting…', async () => {
        const engine = await connection.spareEngine();
        let [output, ending] = [NO_OUTPUT, Promise.resolve<ProgramExit | null>(null)];
        engine.listen((news) => void (news.type === 'output' && (output = withOutput(output, news.stream, news.text))));
        await requestTrace(engine, plan, { onProgramEnd: (exit) => (ending = exit) }).catch((error: unknown) => {
          void engine.close();
          throw error;
        });
        const id = ++this.lastId;
        this.engines.set(id, engine);
        feed.set({ startedPaused: [...(feed.state.startedPaused ?? []), { id, name, board }] });
        void ending.then((exit) => {
          if (!this.engines.has(id)) return;
          this.end(id);
          feed.set({ failure: { title: `${name} has ended`, message: endText(exit, output) } });
        });
      });
      push('command', { name: 'record' });
    });
  }

  /** An engine that loses its client ends its program. */
  end(id: number): void {
    const { feed } = this.context;
    void this.engines.get(id)?.close();
    this.engines.delete(id);
    feed.set({ startedPaused: feed.state.startedPaused?.filter((each) => each.id !== id) });
  }
}
