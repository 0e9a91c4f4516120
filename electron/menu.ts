import { Menu, nativeTheme, type MenuItemConstructorOptions } from 'electron';
import {
  canChangeMachine,
  canMeasureFixes,
  canReplay,
  canSave,
  canStop,
  comparisonObstacle,
  governorObstacle,
  INITIAL_STATE,
  type RecentFile,
  type SharedState,
  type ViewEntry,
} from '~/core/ipc';
import { COMMANDS, isCommand, MENUS, viewKeys, type Command, type Slot } from '~/core/menus';
import { printable } from '~/core/text';
import type { WindowContext, WindowHandlers } from './context';
import { THEMES } from './preferences';

type Item = MenuItemConstructorOptions;

const SEPARATOR = { type: 'separator' } as const;
const THEME_LABELS = { system: 'Follow the System', light: 'Light', dark: 'Dark' };

/** Says whether each item that is not always available is available in this state. */
function enabledIn(state: SharedState): Partial<Record<Command, boolean>> {
  const { phase, session, machine, pending } = state;
  const idle = phase === 'idle';
  const hasSession = idle && session !== null;
  const canRun = idle && Boolean(machine?.survey?.devices.length);
  const canRepeat = canChangeMachine(state) && Boolean(session?.trace ?? state.traceBehind ?? state.hasTraced);
  return {
    'add-to-compare': idle,
    'open-kernel': idle,
    recover: idle && state.lost.length > 0,
    'next-tab': idle && state.tabs.length > 0,
    'previous-tab': idle && state.tabs.length > 0,
    'close-tab': session !== null,
    'close-others': idle && state.tabs.length > (session ? 1 : 0),
    'compare-with': hasSession,
    caption: hasSession,
    save: canSave(state),
    'save-as': canSave(state),
    export: hasSession || (idle && Boolean(state.comparisonSet?.sessions.length)),
    run: canRun && !pending,
    performance: !pending && governorObstacle(state) === null,
    compare: comparisonObstacle(state) === null,
    settings: canRun,
    trace: idle && !pending,
    'trace-again': canRepeat,
    'trace-changed': canRepeat,
    record: idle && !pending,
    'measure-fixes': canMeasureFixes(state),
    replay: canReplay(state),
    stop: canStop(state),
    rescan: idle && machine !== null,
    doctor: idle,
    bundle: idle && machine !== null,
    connect: canChangeMachine(state),
    disconnect: canChangeMachine(state) && state.remote !== null,
  };
}

function recentLabel({ name, folder, missing }: RecentFile): string {
  return printable(`${name} (${missing ? 'missing from ' : ''}${folder})`).replaceAll('&', '&&');
}

export class MenuBar {
  private views: readonly ViewEntry[] = [];
  private state = INITIAL_STATE;

  constructor(
    private readonly context: WindowContext,
    private readonly actions: NonNullable<WindowHandlers['menu']>,
  ) {
    this.install();
    nativeTheme.on('updated', () => this.update(this.state));
  }

  listViews(views: readonly ViewEntry[]): void {
    this.views = views;
    this.install();
  }

  /** Greys out what cannot be done in this state, and ticks what is in force. */
  update(state: SharedState): void {
    const before = this.state;
    this.state = state;
    // Electron cannot change a menu's items in place.
    if (state.recent !== before.recent) return this.install();
    const set = (id: string, key: 'enabled' | 'checked', on: boolean): void => {
      const entry = Menu.getApplicationMenu()?.getMenuItemById(id);
      if (entry && entry[key] !== on) entry[key] = on;
    };
    for (const [id, on] of Object.entries(enabledIn(state))) set(id, 'enabled', on);
    set('performance', 'checked', state.governors.held.performance === true);
    set(`theme-${nativeTheme.themeSource}`, 'checked', true);
  }

  private install(): void {
    const template = MENUS.map(({ label, groups }) => ({
      label,
      submenu: groups
        .flatMap((group) => [SEPARATOR, ...group.flatMap((id) => (isCommand(id) ? this.itemsOf(id) : this.fill(id)))])
        .slice(1),
    }));
    Menu.setApplicationMenu(Menu.buildFromTemplate(template));
    this.update(this.state);
  }

  private itemsOf(id: Command): Item[] {
    const { label, keys } = COMMANDS[id];
    const action = this.actions[id] ?? (() => this.context.push('command', { name: id }));
    const item = { id, label, accelerator: keys, click: () => void action() };
    // On many keyboards Plus is the shifted half of this key.
    if (id === 'zoom-in') return [item, { ...item, id: undefined, accelerator: 'Ctrl+=', visible: false }];
    if (id !== 'performance') return [item];
    // Electron ticks the box on a click, but it must show what is in force.
    const click = (): void => {
      this.update(this.state);
      item.click();
    };
    return [{ ...item, type: 'checkbox', click }];
  }

  private fill(slot: Slot): Item[] {
    const { views, state } = this;
    const { push, appearance, recent, workspace } = this.context;
    switch (slot) {
      case 'editing':
        return [{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }, { role: 'selectAll' }];
      case 'views':
        return views.map(({ id, title }, index) => ({
          id: `view-${id}`,
          label: title,
          accelerator: viewKeys(index),
          click: () => push('command', { name: 'view', args: id }),
        }));
      case 'themes': {
        const submenu = THEMES.map((theme): Item => ({
          id: `theme-${theme}`,
          label: THEME_LABELS[theme],
          type: 'radio',
          click: () => appearance.setTheme(theme),
        }));
        return [{ label: '&Theme', submenu }];
      }
      case 'recent': {
        const files = state.recent.map((file, index) => ({
          id: `recent-${index}`,
          label: recentLabel(file),
          click: () => void workspace.openRecent(index),
        }));
        const clear = { id: 'clear-recent', label: '&Clear the List', click: () => recent.clear() };
        return [{ label: 'Open &Recent', enabled: files.length > 0, submenu: [...files, SEPARATOR, clear] }];
      }
    }
  }
}
