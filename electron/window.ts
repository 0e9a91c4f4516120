import { BrowserWindow, nativeTheme, screen } from 'electron';
import { join } from 'node:path';
import type { SharedState } from '../core/ipc';

export function createWindow(distDir: string): BrowserWindow {
  const { width, height } = screen.getPrimaryDisplay().workAreaSize;
  const window = new BrowserWindow({
    title: 'clgauge',
    width: Math.min(1360, width),
    height: Math.min(860, height),
    // A 1024x600 panel loses some of that to the desktop's own bars.
    minWidth: Math.min(900, width),
    minHeight: Math.min(480, height),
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

export function windowTitle({ origin }: SharedState): string {
  if (!origin) return 'clgauge';
  return `${origin.fileName ?? 'New session'}${origin.unsaved ? ' (unsaved)' : ''} – clgauge`;
}
