import { BrowserWindow, nativeTheme, screen } from 'electron';
import { join } from 'node:path';
import type { SharedState } from '~/core/ipc';
import { printable } from '~/core/text';
import { placementOf } from './placement';
import type { Preferences } from './preferences';

function rememberPlace(window: BrowserWindow, preferences: Preferences): void {
  const remember = (): void => {
    if (window.isFullScreen() || window.isMinimized()) return;
    preferences.set({ window: { ...window.getNormalBounds(), maximised: window.isMaximized() } });
  };
  window.on('resize', remember).on('move', remember).on('close', remember);
}

export function createWindow(distDir: string, preferences: Preferences): BrowserWindow {
  const last = preferences.read().window;
  const screens = screen.getAllDisplays().map(({ workArea }) => workArea);
  const window = new BrowserWindow({
    title: 'clgauge',
    icon: join(distDir, 'icon.png'),
    ...placementOf(last, screen.getPrimaryDisplay().workArea, screens),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#14171b' : '#f4f5f7',
    webPreferences: {
      preload: join(distDir, 'preload.js'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
      webgl: false,
    },
  });
  if (last?.maximised) window.maximize();
  rememberPlace(window, preferences);
  window.on('page-title-updated', (event) => event.preventDefault());
  // The session lives in this process, so a page that was killed for memory can simply be drawn again.
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    // After these a reload would only fail again, or is not wanted.
    if (['clean-exit', 'launch-failed', 'integrity-failure'].includes(reason)) return;
    // Chromium is still tidying the old page away while this event is sent.
    setImmediate(() => window.isDestroyed() || window.webContents.reload());
  });
  void window.loadFile(join(distDir, 'index.html'));
  return window;
}

export function windowTitle({ origin, session, tabs, tab }: SharedState): string {
  if (!origin) return 'clgauge';
  const title = printable(session?.title.trim() ?? '');
  const ofTab = printable(tabs.find(({ id }) => id === tab)?.name ?? '');
  const name = origin.fileName === null ? ofTab : [title, origin.fileName].filter(Boolean).join(' – ');
  return `${name}${origin.unsaved ? ' (unsaved)' : ''} – clgauge`;
}
