import { Menu, nativeTheme, type MenuItemConstructorOptions } from 'electron';
import {
  canStop,
  comparisonObstacle,
  governorObstacle,
  type Pushes,
  type SharedState,
  type ViewEntry,
} from '../core/ipc';

export interface MenuActions {
  open(): void;
  save(): void;
  saveAs(): void;
  stop(): void;
  rescan(): void;
  performance(on: boolean): void;
  about(): void;
  /** Hands the work to the page. */
  command(command: Pushes['command']): void;
}

const SEPARATOR = { type: 'separator' } as const;
const THEMES = { system: 'Follow the System', light: 'Light', dark: 'Dark' } as const;

function item(
  id: string,
  label: string,
  accelerator: string | undefined,
  click: () => void,
): MenuItemConstructorOptions {
  return { id, label, accelerator, click: () => click() };
}

export function installMenu(actions: MenuActions, views: readonly ViewEntry[]): void {
  const viewItems = views.map(({ id, title }, index) =>
    item(`view-${id}`, title, index < 9 ? `Ctrl+${index + 1}` : undefined, () => actions.command({ name: 'view', id })),
  );
  const themeItems = (Object.keys(THEMES) as (keyof typeof THEMES)[]).map((theme) => ({
    ...item(`theme-${theme}`, THEMES[theme], undefined, () => (nativeTheme.themeSource = theme)),
    type: 'radio' as const,
    checked: nativeTheme.themeSource === theme,
  }));
  const template: MenuItemConstructorOptions[] = [
    {
      label: '&File',
      submenu: [
        item('open', '&Open…', 'Ctrl+O', actions.open),
        item('save', '&Save', 'Ctrl+S', actions.save),
        item('save-as', 'Save &As…', 'Ctrl+Shift+S', actions.saveAs),
        SEPARATOR,
        { role: 'close' },
        { role: 'quit', accelerator: 'Ctrl+Q' },
      ],
    },
    { label: '&Edit', submenu: [{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }, { role: 'selectAll' }] },
    {
      label: '&Measure',
      submenu: [
        item('run', '&Run', 'Ctrl+R', () => actions.command({ name: 'run' })),
        item('trace', 'Trace a Pro&gram…', 'Ctrl+T', () => actions.command({ name: 'trace' })),
        item('stop', '&Stop', 'Ctrl+.', actions.stop),
        SEPARATOR,
        {
          id: 'performance',
          label: '&Performance Governors',
          accelerator: 'Ctrl+G',
          type: 'checkbox',
          click(entry) {
            // Electron ticks the box on a click, but it must show what is in force.
            entry.checked = !entry.checked;
            actions.performance(!entry.checked);
          },
        },
        item('compare', '&Compare Governors', undefined, () => actions.command({ name: 'compare' })),
        SEPARATOR,
        item('settings', 'Run Se&ttings…', 'Ctrl+,', () => actions.command({ name: 'settings' })),
        item('rescan', 'Look for &Devices Again', undefined, actions.rescan),
      ],
    },
    {
      label: '&View',
      submenu: [
        ...viewItems,
        SEPARATOR,
        { label: '&Theme', submenu: themeItems },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { role: 'resetZoom' },
        { role: 'togglefullscreen' },
      ],
    },
    { label: '&Help', submenu: [item('about', '&About clgauge', undefined, actions.about)] },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

/** Greys out what cannot be done in this state. */
export function updateMenu(state: SharedState): void {
  const { phase, session, machine, governors, pending } = state;
  const idle = phase === 'idle';
  const canSave = idle && session !== null;
  const canRun = idle && Boolean(machine?.survey?.devices.length);
  const enabled = {
    save: canSave,
    'save-as': canSave,
    run: canRun && !pending,
    performance: !pending && governorObstacle(state) === null,
    compare: comparisonObstacle(state) === null,
    settings: canRun,
    trace: idle && !pending,
    stop: canStop(state),
    rescan: idle && machine !== null,
  };
  for (const [id, on] of Object.entries(enabled)) {
    const entry = Menu.getApplicationMenu()?.getMenuItemById(id);
    if (entry && entry.enabled !== on) entry.enabled = on;
  }
  const box = Menu.getApplicationMenu()?.getMenuItemById('performance');
  const pinned = governors.held.performance === true;
  if (box && box.checked !== pinned) box.checked = pinned;
}
