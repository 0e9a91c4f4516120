// Starts traces, and remembers how, so that one can be repeated and compared with the one before.
import { hostname } from 'node:os';
import type { EarlierTrace } from '~/core/session/schema';
import type { TracePlan } from '~/core/session/trace/launch';
import type { WindowContext } from '~/electron/context';
import type { Tab } from '~/electron/tabs/tab';
import { earlierFrom } from '~/features/compare/handlers/before-and-after';
import { missingFrom, optionsFrom, withVariable, type Relaunch, type Rerecord } from '../analysis/relaunch';
import { follow, type PrepareTrace } from './follow';

/** A launch has the program's secrets, so it is only ever in memory. */
interface Launch {
  prepare: PrepareTrace;
  /** The board that it ran on, or null for this computer. */
  board: string | null;
  plan?: TracePlan;
}

/**
 * The user may have marked the earlier trace's frames anew, and frames that are read in two ways cannot be compared.
 * A form has the frame's kernel among its fields.
 */
function withLikeFrames(plan: TracePlan, earlier: EarlierTrace | null, isFromForm: boolean): TracePlan {
  if (!earlier) return plan;
  const { frameKernel, frameLoop } = earlier.session.trace.settings;
  return {
    ...plan,
    settings: { ...plan.settings, ...(!isFromForm && { frameKernel }), ...(frameLoop && { frameLoop }) },
  };
}

export class Launches {
  private readonly byTab = new WeakMap<Tab, Launch>();
  private last: Tab | undefined;

  constructor(private readonly context: WindowContext) {}

  private get board(): string | null {
    return this.context.feed.state.remote?.address ?? null;
  }

  /** `against` is the id of the tab whose trace the new one is to be compared with. */
  async start(prepare: PrepareTrace, against?: number, isFromForm = true): Promise<void> {
    const { feed, tabs, workspace } = this.context;
    const kind = typeof prepare === 'function' ? 'tracing' : 'recording';
    await workspace.start(kind, 'trace the program', async () => {
      const before = tabs.open.find(({ id }) => id === against);
      const earlier: EarlierTrace | null = before ? await earlierFrom(this.context, before) : null;
      const [tab, launch]: [Tab, Launch] = [tabs.create(), { prepare, board: this.board }];
      this.byTab.set(tab, launch);
      this.last = tab;
      feed.set({ hasTraced: true });
      await follow(this.context, tab, prepare, {
        earlier,
        settle: (plan) => (launch.plan = withLikeFrames(plan, earlier, isFromForm)),
      });
    });
  }

  /** Only what this window started on this machine is repeated unseen. For all else, and with `edit`, a form opens. */
  async repeat(edit: boolean, changes?: { capture: true }, variable?: string): Promise<void> {
    const { tabs, push, recorder, workspace, tasks } = this.context;
    const tab = tabs.trace ?? this.last;
    if (!tab || recorder.underWay) return;
    const launch = this.byTab.get(tab);
    const isKnown = launch?.board === this.board;
    if (launch && typeof launch.prepare !== 'function') {
      const { program } = launch.prepare;
      const options = { ...launch.prepare.options, ...changes };
      if (isKnown && !edit && (await this.isPaused(program))) return this.start({ program, options }, tab.id, false);
      const args: Rerecord = { against: tab.id, pid: program.pid, options };
      return push('command', { name: 'rerecord', args });
    }
    const prepare = launch?.prepare;
    if (isKnown && !edit && typeof prepare === 'function')
      return this.start(async (engine) => ({ ...(await prepare(engine)), ...changes }), tab.id, false);
    const session =
      tab.session ??
      (await tasks.inTurn('read the trace', () => workspace.read(tab).finally(() => tabs.putAside())))?.session;
    if (!session?.trace) return push('command', { name: 'trace' });
    const args: Relaunch = {
      against: tab.id,
      missing: isKnown ? [] : missingFrom(session, { name: hostname(), remote: this.board }),
      options: withVariable({ ...optionsFrom(session, isKnown ? launch.plan : undefined), ...changes }, variable),
    };
    push('command', { name: 'relaunch', args });
  }

  /** If that very program is gone, its number may be another's by now. */
  private async isPaused({ pid, startedAt }: { pid: number; startedAt: string }): Promise<boolean> {
    try {
      const programs = await this.context.machine.engine().call('pausedPrograms', null);
      return programs.some((each) => each.pid === pid && each.startedAt === startedAt);
    } catch {
      // The form says why they cannot be listed.
      return false;
    }
  }
}
