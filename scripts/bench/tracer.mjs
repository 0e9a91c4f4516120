// What tracing adds to examples/tiny_launches.c, which is launch-bound, and to a loop of OpenCV.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { geometricMean, median, output, printTable, pythonWith, verdict } from './common.mjs';
import { releasedCli } from './released.mjs';
import { takeTurns } from './turns.mjs';

/** A shared host changes speed within a tenth of a second or so, and a process keeps a speed of its own for life. So
 * turns are short, and each round starts new processes. */
const PLAN = { turns: 50, turnNs: 10e6 };
/** On a CPU, one frame of OpenCV outlasts ten turns. */
const LONG_FRAMES_PLAN = { ...PLAN, turns: 5 };
const LIMIT_NS = 250;
const GPU_LIMIT = 1.05;
const PAUSED_LIMIT = 1.01;

/** @typedef {Record<string, import('./turns.mjs').Turn[]>} Round */

/**
 * Each round gives the median of its turns' ratios to the untraced turn beside them. The error is twice the standard
 * error of the rounds' geometric mean.
 * @param {Round[]} rounds @param {string} name @param {'medianNs' | 'meanNs'} [frame]
 * @returns {{ ratio: number, error: number }}
 */
function overUntraced(rounds, name, frame = 'medianNs') {
  const ratios = rounds.map(({ untraced = [], [name]: turns = [] }) =>
    median(turns.map((turn, at) => turn[frame] / (untraced[at]?.[frame] ?? NaN))),
  );
  const ratio = geometricMean(ratios);
  const variance = ratios.reduce((sum, each) => sum + (each - ratio) ** 2, 0) / (ratios.length - 1);
  return { ratio, error: 2 * Math.sqrt(variance / ratios.length) };
}

/** @param {string} mode @param {Round[]} rounds @param {number} callsPerFrame @param {boolean} onGpu @returns {void} */
function report(mode, rounds, callsPerFrame, onGpu) {
  /** @param {string} name */
  const frameNs = (name) => median(rounds.flatMap((round) => round[name] ?? []).map((turn) => turn.medianNs));
  /** @param {number} ratio */
  const addedNs = (ratio) => ((ratio - 1) * frameNs('untraced')) / callsPerFrame;
  printTable(
    [mode, 'frame, µs', 'ratio', '±', 'of mean frames', 'added per call, ns'],
    Object.keys(rounds[0] ?? {})
      .sort()
      .map((name) => {
        const { ratio, error } = overUntraced(rounds, name);
        return [
          name,
          (frameNs(name) / 1000).toFixed(1),
          ...[ratio, error, overUntraced(rounds, name, 'meanNs').ratio].map((figure) => figure.toFixed(3)),
          callsPerFrame ? addedNs(ratio).toFixed(0) : '',
        ];
      }),
  );
  const { ratio } = overUntraced(rounds, 'traced');
  const paused = overUntraced(rounds, 'paused').ratio;
  verdict(`${mode}: at most ${PAUSED_LIMIT}x paused: ${paused.toFixed(3)}x`, paused <= PAUSED_LIMIT);
  const before = overUntraced(rounds, 'traced by the release').ratio;
  const noise = Math.abs(overUntraced(rounds, 'untraced, again').ratio - 1);
  verdict(
    `${mode}: no dearer than the release, within the baseline's own ${noise.toFixed(3)}: ${ratio.toFixed(3)}x for ${before.toFixed(3)}x`,
    ratio <= before + noise,
  );
  if (onGpu) verdict(`${mode}: at most ${GPU_LIMIT.toFixed(2)}x traced: ${ratio.toFixed(3)}x`, ratio <= GPU_LIMIT);
  else if (callsPerFrame)
    verdict(
      `${mode}: at most ${LIMIT_NS} ns added per call: ${addedNs(ratio).toFixed(0)} ns`,
      addedNs(ratio) <= LIMIT_NS,
    );
}

/** @param {import('./common.mjs').Options} options @param {string | undefined} baseline @returns {Promise<void>} */
export async function tracer({ rounds, device, allVariants }, baseline) {
  const released = await releasedCli(baseline);
  const folder = mkdtempSync(join(tmpdir(), 'clgauge-bench-'));
  const tiny = join(folder, 'tiny-turns');
  const onGpu = device === 'gpu';
  const kind = onGpu ? 'gpu' : 'cpu';
  const env = {
    CL_DEVICE: kind,
    OPENCV_OPENCL_DEVICE: `:${kind.toUpperCase()}:0`,
    ...(!onGpu && { POCL_DEVICES: 'basic' }),
  };
  try {
    await output('gcc', ['-O2', 'scripts/bench/tiny-turns.c', '-o', tiny, '-lOpenCL']);
    const subjects = [
      { mode: 'slow', program: [tiny, 'slow'], callsPerFrame: 401 },
      { mode: 'fixed', program: [tiny, 'fixed'], callsPerFrame: 201 },
      // Its calls depend on the device and on OpenCV's version.
      { mode: 'opencv', program: [await pythonWith('cv2'), 'scripts/bench/opencv-loop.py'], callsPerFrame: NaN },
    ];
    for (const { mode, program, callsPerFrame } of subjects) {
      /** @param {string[]} options @returns {string[]} */
      const traced = (options, cli = 'dist/cli.js') => [
        ...[process.execPath, cli, 'trace', '--no-advice'],
        ...[...options, '--', ...program],
      ];
      /** @param {string} name */
      const saved = (name) => ['-o', join(folder, `${name}.clgauge`)];
      const contenders = {
        untraced: program,
        'untraced, again': program,
        paused: traced(['--paused']),
        traced: traced(saved('traced')),
        'traced by the release': traced(saved('release'), released),
        ...(allVariants && {
          'paused, no device times': traced(['--paused', '--device-times', 'off']),
          'traced, no device times': traced([...saved('off'), '--device-times', 'off']),
          'traced, all device times': traced([...saved('all'), '--device-times', 'all']),
        }),
      };
      await takeTurns({ program }, env, { ...PLAN, turns: 0 }); // Fills the driver's cache of kernels.
      const results = [];
      for (let round = 0; round < rounds; round++) {
        console.error(`  round ${round + 1} of ${rounds}`);
        results.push(await takeTurns(contenders, env, mode === 'opencv' && !onGpu ? LONG_FRAMES_PLAN : PLAN));
      }
      report(mode, results, callsPerFrame, onGpu);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
