// What tracing adds to examples/tiny_launches.c, which is launch-bound, and to a loop of OpenCV.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { interleave, median, output, printTable, verdict } from './common.mjs';
import { releasedCli } from './released.mjs';

const FRAMES = { cpu: 2000, gpu: 300 };
const OPENCV_FRAMES = { cpu: 20, gpu: 1000 };
const LIMIT_NS = 250;
const GPU_LIMIT = 1.05;
const PAUSED_LIMIT = 1.01;

/** Debian's cv2 is for its own Python, which need not be the first in PATH. @returns {Promise<string>} */
async function pythonWithOpenCv() {
  for (const python of ['python3', '/usr/bin/python3']) {
    if (await output(python, ['-c', 'import cv2; print(1)']).catch(() => '')) return python;
  }
  throw new Error('No Python has OpenCV. Install python3-opencv.');
}

/** @param {import('./common.mjs').Options} options @param {string | undefined} baseline @returns {Promise<void>} */
export async function tracer({ rounds, device }, baseline) {
  const released = await releasedCli(baseline);
  const folder = mkdtempSync(join(tmpdir(), 'clgauge-bench-'));
  const tiny = join(folder, 'tiny_launches');
  const onGpu = device === 'gpu';
  const kind = onGpu ? 'gpu' : 'cpu';
  const env = {
    CL_DEVICE: kind,
    OPENCV_OPENCL_DEVICE: `:${kind.toUpperCase()}:0`,
    ...(!onGpu && { POCL_DEVICES: 'basic' }),
  };
  try {
    await output('gcc', ['-O2', 'examples/tiny_launches.c', '-o', tiny, '-lOpenCL']);
    const loop = ['scripts/bench/opencv-loop.py', String(OPENCV_FRAMES[kind])];
    const subjects = [
      { mode: 'slow', program: tiny, args: ['slow', String(FRAMES[kind])], callsPerFrame: 401 },
      { mode: 'fixed', program: tiny, args: ['fixed', String(FRAMES[kind])], callsPerFrame: 201 },
      // Its calls depend on the device and on OpenCV's version.
      { mode: 'opencv', program: await pythonWithOpenCv(), args: loop, callsPerFrame: NaN },
    ];
    for (const { mode, program, args, callsPerFrame } of subjects) {
      // The program prints its median frame.
      const untraced = async () => parseFloat(await output(program, args, env));
      /** @param {string[]} options @returns {() => Promise<number>} */
      const traced =
        (options, cli = 'dist/cli.js') =>
        async () =>
          parseFloat(
            await output(process.execPath, [cli, 'trace', '--no-advice', ...options, '--', program, ...args], env),
          );
      const saved = ['-o', join(folder, 'trace.clgauge')];
      await untraced(); // Fills the driver's cache of kernels.
      const contenders = {
        untraced,
        'untraced, again': untraced,
        paused: traced(['--paused']),
        'paused, no device times': traced(['--paused', '--device-times', 'off']),
        traced: traced(saved),
        'traced by the release': traced(saved, released),
        'traced, no device times': traced([...saved, '--device-times', 'off']),
        'traced, all device times': traced([...saved, '--device-times', 'all']),
      };
      const frames = await interleave(contenders, rounds);

      /** Within each round, so that drift cancels. @param {string} name */
      const compare = (name) => {
        const pairs = (frames[name] ?? []).map((ns, round) => ({ ns, baseNs: frames.untraced?.[round] ?? NaN }));
        const ratios = pairs.map(({ ns, baseNs }) => ns / baseNs);
        return { ratios, addedNs: median(pairs.map(({ ns, baseNs }) => (ns - baseNs) / callsPerFrame)) };
      };
      printTable(
        [mode, 'frame, µs', 'ratio', 'lowest', 'highest', 'added per call, ns'],
        Object.keys(contenders).map((name) => {
          const { ratios, addedNs } = compare(name);
          const spread = [median(ratios), Math.min(...ratios), Math.max(...ratios)].map((ratio) => ratio.toFixed(3));
          return [
            name,
            (median(frames[name] ?? []) / 1000).toFixed(1),
            ...spread,
            callsPerFrame ? addedNs.toFixed(0) : '',
          ];
        }),
      );
      const { ratios, addedNs } = compare('traced');
      const ratio = median(ratios);
      const paused = median(compare('paused').ratios);
      verdict(`${mode}: at most ${PAUSED_LIMIT}x paused: ${paused.toFixed(3)}x`, paused <= PAUSED_LIMIT);
      const before = median(compare('traced by the release').ratios);
      const noise = Math.abs(median(compare('untraced, again').ratios) - 1);
      verdict(
        `${mode}: no dearer than the release, within the baseline's own ${noise.toFixed(3)}: ${ratio.toFixed(3)}x for ${before.toFixed(3)}x`,
        ratio <= before + noise,
      );
      if (onGpu) verdict(`${mode}: at most ${GPU_LIMIT.toFixed(2)}x traced: ${ratio.toFixed(3)}x`, ratio <= GPU_LIMIT);
      else if (callsPerFrame)
        verdict(`${mode}: at most ${LIMIT_NS} ns added per call: ${addedNs.toFixed(0)} ns`, addedNs <= LIMIT_NS);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
