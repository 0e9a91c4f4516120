// Times the timeline's answer to real input, in the page's own clock.
/* global addEventListener, document, MutationObserver, requestAnimationFrame */
import { setTimeout as sleep } from 'node:timers/promises';

/** @typedef {{ gesture: string, ms: number }} Redraw */

const ZOOM_LEVELS = 6;
const REPEATS = 8;
/** Between gestures, so that none waits behind the one before. */
const REST_MS = 40;

/**
 * Runs in the page. A redraw lasts from the input's own time stamp until a frame has been drawn and handed to the
 * compositor, which is when a task posted from within it runs. It must show the new range's own data.
 */
function watchRedraws() {
  const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector('canvas'));
  const watch = { seen: false, done: Promise.resolve(NaN) };
  /** @param {Event} event */
  const onInput = ({ timeStamp }) => {
    const before = canvas.dataset.range;
    watch.done = new Promise((resolve, reject) => {
      const limit = setTimeout(() => reject(new Error('The timeline did not move.')), 10_000);
      const observer = new MutationObserver(() => {
        if (canvas.dataset.range === before || canvas.ariaBusy !== 'false') return;
        observer.disconnect();
        clearTimeout(limit);
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(performance.now() - timeStamp);
        port2.postMessage(null);
      });
      observer.observe(canvas, { attributes: true });
    });
    watch.seen = true;
  };
  for (const type of ['wheel', 'keydown']) addEventListener(type, onInput, { capture: true });
  return watch;
}

/**
 * Zooms in and out by wheel, and pans by wheel and by key, from the whole trace down to single calls.
 * @param {import('../../e2e/window/app.mjs').App} app @param {() => void} between Called while nothing is being timed.
 * @returns {Promise<Redraw[]>}
 */
export async function timeRedraws({ page, electron }, between) {
  const canvas = page.locator('canvas');
  await canvas.hover();
  await canvas.press('0');
  const { x, y, width, height } = (await canvas.boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
  const middle = { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
  /**
   * Playwright's wheel goes through DevTools, which stamps it and then holds it back for a frame. A real one is not held.
   * @param {number} right @param {number} down
   */
  const wheel = (right, down) =>
    electron.evaluate(
      ({ webContents }, turn) => webContents.getAllWebContents()[0]?.sendInputEvent({ type: 'mouseWheel', ...turn }),
      { ...middle, deltaX: -right, deltaY: -down },
    );
  const watch = await page.evaluateHandle(watchRedraws);
  /** @type {Redraw[]} */
  const redraws = [];
  /** @param {string} gesture @param {() => Promise<void>} act */
  const time = async (gesture, act) => {
    await act();
    // Nothing is asked of the page until the redraw should be over.
    await sleep(REST_MS);
    const ms = await watch.evaluate(async (own) => {
      while (!own.seen) await new Promise(requestAnimationFrame);
      own.seen = false;
      return own.done;
    });
    redraws.push({ gesture, ms });
  };
  for (let level = 0; level < ZOOM_LEVELS; level++) {
    const depth = `1/${2 * 10 ** level} of the trace`;
    // A notch of 100 zooms 1.49 times, so these make about 2 and about 10 times.
    await time(`zoom, ${depth}`, () => wheel(0, level === 0 ? -174 : -577));
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      const way = repeat % 2 ? 1 : -1;
      await time(`zoom, ${depth}`, () => wheel(0, 100 * way));
      await time(`pan, ${depth}`, () => wheel(120 * way, 0));
      await time(`pan, ${depth}`, () => page.keyboard.press(way > 0 ? 'ArrowRight' : 'ArrowLeft'));
    }
    between();
  }
  return redraws;
}
