// How far each part of a traced frame is from the truth, on a driver whose every delay is known.
import { buildKnownFrame, knownPartsNs, SCENES } from '../../e2e/breakdown/known-frame.mjs';
import { interleave, median, printTable, verdict } from './common.mjs';

const FRAMES = 100;
const MOST_ROUNDS = 5;
const TARGET = 0.05;

/** @param {import('./common.mjs').Options} options @returns {Promise<void>} */
export async function breakdown({ rounds }) {
  const { trace, remove } = buildKnownFrame();
  const scenes = Object.entries(SCENES);
  const contenders = Object.fromEntries(
    scenes.map(([name, scene]) => [name, async () => trace(scene, FRAMES).frames.partsNs]),
  );
  const runs = await interleave(contenders, Math.min(rounds, MOST_ROUNDS)).finally(remove);

  /** @param {number} ns @returns {string} */
  const inMs = (ns) => (ns / 1e6).toFixed(2);
  let worst = 0;
  const rows = scenes.flatMap(([name, scene]) => {
    const known = knownPartsNs(scene);
    const frameNs = Object.values(known).reduce((sum, ns) => sum + ns);
    return /** @type {(keyof typeof known)[]} */ (Object.keys(known)).map((part) => {
      const foundNs = (runs[name] ?? []).map((partsNs) => partsNs[part]);
      const error = Math.max(...foundNs.map((ns) => Math.abs(ns - known[part]))) / frameNs;
      worst = Math.max(worst, error);
      return [name, part, inMs(known[part]), inMs(median(foundNs)), `${(100 * error).toFixed(1)}%`];
    });
  });
  printTable(['first use told by', 'part', 'known ms', 'median ms', 'worst error, of the frame'], rows);
  verdict(
    `every part of every run within ${100 * TARGET}% of the frame: worst ${(100 * worst).toFixed(1)}%`,
    worst <= TARGET,
  );
}
