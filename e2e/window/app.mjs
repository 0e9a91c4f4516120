// Drives the real window, for the tests, the benchmark and the screenshot. Needs dist/ and a display.
import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { _electron } from 'playwright-core';
import { findElectron } from '../../scripts/setup/electron.mjs';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const RUN_LIMIT_MS = 600_000;

/**
 * @typedef {object} WindowOptions As on the command line. What is left out stays as it is.
 * @property {string[]} [experiments]
 * @property {string[]} [variants]
 * @property {string} [sizes]
 * @property {string} [frame]
 * @property {string} [budget]
 * @property {string} [cpus]
 * @property {string} [sustain]
 * @property {boolean} [quick]
 * @property {number} [device] Its number in `clgauge devices`.
 */

/**
 * @typedef {object} LaunchOptions
 * @property {string[]} [args]
 * @property {Record<string, string | undefined>} [env] Added to this process's.
 * @property {string} [profile] A folder for the settings and unsaved work, which is kept. Otherwise a new one is used.
 * @property {string} [executable] The launcher of an installed package, to run in place of the checkout.
 */

/** @param {string | undefined} executable */
function programOf(executable) {
  if (executable) return { executablePath: executable, operands: [], variables: {} };
  const executablePath = findElectron();
  if (!executablePath) throw new Error('Electron is not installed. Run "npm test" once to fetch it.');
  const operands = [...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), ROOT];
  return { executablePath, operands, variables: { CLGAUGE_NODE: process.execPath } };
}

/**
 * Starts the app, and waits until it has looked for devices. Nothing that it remembers reaches the real home folder.
 * @param {LaunchOptions} [options]
 */
export async function launchApp({ args = [], env = {}, profile, executable = process.env.CLGAUGE_TEST_APP } = {}) {
  const { executablePath, operands, variables } = programOf(executable);
  const home = profile ?? mkdtempSync(join(tmpdir(), 'clgauge-profile-'));
  const folders = { XDG_CONFIG_HOME: join(home, 'config'), XDG_STATE_HOME: join(home, 'state') };
  const electron = await _electron.launch({
    executablePath,
    args: [...operands, ...args],
    env: /** @type {Record<string, string>} */ ({ ...process.env, ...folders, ...variables, ...env }),
    colorScheme: null,
  });
  const app = new App(electron, await electron.firstWindow());
  // After a kill Chromium's other processes write on for a moment. Unlike rmSync, rm lists the folder anew on each try.
  if (!profile) app.exited = app.exited.finally(() => rm(home, { recursive: true, force: true, maxRetries: 10 }));
  await app.page.getByLabel('Device', { exact: true }).filter({ hasNotText: 'Looking for devices' }).waitFor();
  // An evaluation that interrupts the main process's busy start can lose its reply, and this one is safe to repeat.
  await app.replaceDialogs().catch(() => app.replaceDialogs());
  return app;
}

export class App {
  /**
   * @param {import('playwright-core').ElectronApplication} electron
   * @param {import('playwright-core').Page} page
   */
  constructor(electron, page) {
    this.electron = electron;
    this.page = page;
    const child = electron.process();
    /** @type {Promise<number | null>} The exit status. */
    this.exited = new Promise((resolve) => child.once('exit', resolve));
  }

  /** Native dialogs cannot be clicked from outside, so they take the answers given to `answer`. */
  async replaceDialogs() {
    await this.electron.evaluate(({ dialog }) => {
      const script = {
        button: 'Cancel',
        path: /** @type {string | null} */ (null),
        asked: /** @type {string[]} */ ([]),
      };
      Object.assign(globalThis, { script });
      Object.assign(dialog, {
        showOpenDialog: async () => ({ canceled: !script.path, filePaths: script.path ? [script.path] : [] }),
        showSaveDialog: async () => ({ canceled: !script.path, filePath: script.path ?? '' }),
        /** @param {unknown} _window @param {{ message: string, buttons?: string[] }} options */
        async showMessageBox(_window, { message, buttons = [] }) {
          script.asked.push(message);
          return { response: buttons.indexOf(script.button) };
        },
      });
    });
  }

  /** @param {{ button?: string, path?: string | null }} answers What to press, and which file to pick, from now on. */
  async answer(answers) {
    await this.electron.evaluate((_, given) => void Object.assign(Reflect.get(globalThis, 'script'), given), answers);
  }

  /** @returns {Promise<string[]>} The questions that message boxes have put so far. */
  asked() {
    return this.electron.evaluate(() => Reflect.get(globalThis, 'script').asked);
  }

  title() {
    return this.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.getTitle());
  }

  /** @param {string} name A button of the top bar. */
  button(name) {
    return this.page.locator('.top-bar').getByRole('button', { name, exact: true });
  }

  /** @param {string} id */
  async menu(id) {
    await this.electron.evaluate(
      ({ Menu }, name) => void Menu.getApplicationMenu()?.getMenuItemById(name)?.click(),
      id,
    );
  }

  /** @param {string} name */
  async show(name) {
    await this.page.getByRole('tablist', { name: 'Views' }).getByRole('tab', { name }).click();
    await this.page.getByRole('tabpanel', { name }).waitFor();
  }

  /** @returns {Promise<string[]>} The open sessions, each with "(unsaved)" if it is. */
  async tabs() {
    const tabs = this.page.getByRole('tablist', { name: 'Sessions' }).getByRole('tab');
    return (await tabs.evaluateAll((all) => all.map((tab) => tab.ariaLabel ?? ''))).slice(1);
  }

  /** @param {string | RegExp} name That of a session's tab, or "Start". */
  async showTab(name) {
    const tab = this.page.getByRole('tablist', { name: 'Sessions' }).getByRole('tab', { name });
    await tab.click();
    await tab.and(this.page.locator('[aria-selected=true]')).waitFor();
  }

  /** @returns {Promise<string[]>} The side list. */
  views() {
    return this.page.getByRole('tablist', { name: 'Views' }).getByRole('tab').allInnerTexts();
  }

  /** @param {number} width @param {number} height Of the whole window, with its menu. */
  async resize(width, height) {
    await this.electron.evaluate(({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0]?.setBounds(size), {
      width,
      height,
    });
    await this.page.waitForFunction((wanted) => innerWidth === wanted, width);
  }

  /** @param {WindowOptions} options */
  async setOptions({ experiments, variants, sizes, frame, budget, cpus, sustain, quick, device }) {
    if (device !== undefined) await this.page.getByLabel('Device', { exact: true }).selectOption(String(device));
    await this.button('Settings').click();
    const dialog = this.page.getByRole('dialog');
    await dialog.waitFor();
    const details = dialog.getByRole('button', { name: 'Details' });
    if ((await details.getAttribute('aria-expanded')) === 'false') await details.click();
    const depth = dialog.getByRole('radiogroup', { name: 'Depth' });
    if (quick !== undefined) await depth.getByRole('radio', { name: quick ? 'Quick' : 'Full' }).check();
    for (const [name, text] of Object.entries({
      Sizes: sizes,
      'Frame size': frame,
      'Frame budget': budget,
      CPUs: cpus,
      'Sustained load': sustain,
    })) {
      if (text !== undefined) await dialog.getByRole('textbox', { name, exact: true }).fill(text);
    }
    /** @param {string} selector @param {string[] | undefined} wanted */
    const tick = async (selector, wanted) => {
      for (const label of wanted ? await dialog.locator(selector).all() : []) {
        await label.getByRole('checkbox').setChecked(Boolean(wanted?.includes(await label.innerText())));
      }
    };
    await tick('legend > label', experiments);
    await tick('fieldset:enabled > label', variants);
    await dialog.getByRole('button', { name: 'Close' }).click();
  }

  /** Starts a run and waits for its end, without a poll that would disturb it. `answer` is for any question. */
  async runToEnd(button = this.button('Run'), answer = "Don't save") {
    await this.answer({ button: answer });
    const watch = await this.page.evaluateHandle((limitMs) => {
      const root = /** @type {HTMLElement} */ (document.querySelector('.app'));
      const ended = new Promise((resolve, reject) => {
        new MutationObserver(() => root.dataset.measuring === 'false' && resolve(null)).observe(root, {
          attributeFilter: ['data-measuring'],
        });
        setTimeout(() => reject(new Error('The run did not end.')), limitMs);
      });
      return { ended };
    }, RUN_LIMIT_MS);
    await button.click();
    await watch.evaluate(({ ended }) => ended);
    await this.answer({ button: 'Cancel' });
  }

  /** @param {string} path Ends in .clgauge. */
  async save(path) {
    await this.answer({ path });
    await this.menu('save-as');
    await this.waitForFile(path);
  }

  /** @param {string} path */
  async open(path) {
    await this.answer({ path });
    await this.button('Open').click();
    await this.waitForFile(path);
  }

  /** Drags files in from outside, as a file manager does. @param {string[]} files @param {string[]} [steps] */
  async drop(files, steps = ['dragEnter', 'dragOver', 'drop']) {
    const session = await this.page.context().newCDPSession(this.page);
    const drag = { x: 500, y: 300, data: { items: [], files, dragOperationsMask: 1 } };
    for (const type of steps)
      await session.send('Input.dispatchDragEvent', { ...drag, type: /** @type {'drop'} */ (type) });
    await session.detach();
  }

  /** @param {string} path */
  async waitForFile(path) {
    await this.page
      .locator('.status-bar')
      .getByText(path.slice(path.lastIndexOf('/') + 1), { exact: true })
      .waitFor();
  }

  /** Quits without saving, and gives the exit status. */
  async close() {
    // Either call fails if the app is already gone.
    await this.answer({ button: "Don't save" }).catch(() => {});
    await this.electron.close().catch(() => {});
    return this.exited;
  }
}
