import { expect, onTestFinished } from 'vitest';
import { pocl } from '../support/drivers';
import { launchApp } from './app.mjs';
import './own-display';

/** The least that gives a session results. */
export const TINY_RUN = { quick: true, experiments: ['transfer'], variants: ['copy'], sizes: '4K' };

export function eventually(read) {
  return expect.poll(read, { timeout: 30_000 });
}

/** The app on PoCL, closed when the test ends. The test fails if the page throws or logs an error. */
export async function start({ env = {}, allowErrors = false, ...options } = {}) {
  const app = await launchApp({ ...options, env: { ...pocl(), ...env } });
  const errors = [];
  app.page.on('pageerror', (error) => errors.push(error.message));
  app.page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  onTestFinished(async () => {
    await app.close();
    if (!allowErrors) expect(errors).toEqual([]);
  });
  return app;
}

export const answerOf = (app) => app.page.getByRole('heading', { level: 1 }).innerText();
export const switchOf = (app, name = 'Performance') => app.page.getByRole('switch', { name });
export const statusOf = (app) => app.page.locator('.status-bar').innerText();
export const alertsOf = async (app) => (await app.page.getByRole('alert').allInnerTexts()).join('\n');

export function closeWindow(app) {
  return app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
}

/** Starts a run that is far from over when its first results show. */
export async function startLongRun(app) {
  await app.setOptions({ quick: false, sizes: '4K,16K,64K,256K,1M,4M,16M,64M' });
  await app.button('Run').click();
  await eventually(() => statusOf(app)).toMatch(/[1-9]\d* results?\s+Measuring/);
}

export async function unfoldAll({ page }) {
  const folded = page.getByRole('main').locator('button.unfolds[aria-expanded=false]:visible');
  for (let left = await folded.count(); left > 0; left--) await folded.nth(left - 1).press('Enter');
}

/** Every rule in the light theme, and the one that colours can break in the dark. The page must have axe. */
export async function violationsOf({ page }) {
  const found = [];
  for (const [colorScheme, options] of Object.entries({ light: {}, dark: { runOnly: 'color-contrast' } })) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(
      (given) => window.axe.run({ ...given, resultTypes: ['violations'], selectors: false, preload: false }),
      options,
    );
    found.push(...violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme}, ${id}: ${html}`)));
  }
  return found;
}
