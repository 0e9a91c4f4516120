// Does a replayed frame take as long as the program's own, untraced?
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { interleave, median, output, printTable, ROOT, verdict } from './common.mjs';

const TOLERANCE = 0.1;
const FRAMES = 120;
const PYTHON = process.env.PYTHON ?? '/usr/bin/python3';
const PROGRAMS = join(ROOT, 'scripts/bench/programs');

/**
 * @typedef {object} Program
 * @property {string} name
 * @property {(frames: number) => string[]} command
 * @property {boolean} [isSilent] It does not print its frame's time, which two runs of different lengths then give.
 */

/** @param {string} folder @returns {Program[]} */
function programsIn(folder) {
  /** @type {(name: string, file: string, ...more: string[]) => Program} */
  const python = (name, file, ...more) => ({
    name,
    command: (frames) => [PYTHON, '-B', join(PROGRAMS, file), `${frames}`, ...more],
  });
  const filters = 'format=yuv420p,hwupload,unsharp_opencl,hwdownload,format=yuv420p';
  /** @type {(frames: number) => string[]} */
  const ffmpeg = (frames) =>
    `ffmpeg -v error -init_hw_device opencl=d:0.0 -filter_hw_device d -f lavfi -i testsrc2=size=640x360 -frames:v ${frames} -vf ${filters} -f null -`.split(
      ' ',
    );
  return [
    ...['filters', 'warp', 'tiles'].map((loop) => python(`OpenCV ${loop}`, 'opencv.py', loop)),
    python('PyOpenCL', 'arrays.py'),
    { name: 'CLBlast', command: (frames) => [join(folder, 'blas'), `${frames}`] },
    { name: 'ffmpeg', command: ffmpeg, isSilent: true },
    python('GEGL', 'gegl.py'),
  ];
}

/** @param {unknown} error @returns {string} */
function lastLine(error) {
  return String(error).trim().split('\n').at(-1) ?? '';
}

/** @param {Program} program @param {NodeJS.ProcessEnv} env @returns {Promise<number>} */
async function untracedNs({ command, isSilent }, env) {
  /** @type {(frames: number) => Promise<number>} */
  const run = async (frames) => {
    const [[file = '', ...args], startMs] = [command(frames), performance.now()];
    const printed = await output(file, args, env);
    return isSilent ? (performance.now() - startMs) * 1e6 : Number(printed);
  };
  return isSilent ? ((await run(5 * FRAMES)) - (await run(FRAMES))) / (4 * FRAMES) : run(FRAMES);
}

/**
 * Each round captures afresh, since one capture holds the gaps of one frame.
 * @param {Program} program @param {string} file @param {NodeJS.ProcessEnv} env @param {Set<string>} outputs
 * @returns {Promise<number>}
 */
async function replayedNs({ command }, file, env, outputs) {
  /** @type {(...args: string[]) => Promise<string>} */
  const clgauge = (...args) => output(process.execPath, ['dist/cli.js', ...args], env);
  await clgauge('trace', '--capture', '--no-advice', '-o', file, '--', ...command(FRAMES));
  const { trace } = JSON.parse(await clgauge('report', file, '--format', 'json'));
  const { replay } = JSON.parse(await clgauge('replay', file, '--json'));
  outputs.add(replay.output);
  // Where a program's frame repeats one pattern, as over tiles, the trace may take each repetition for a frame.
  return replay.frameNs * Math.max(Math.round(trace.frames.count / FRAMES), 1);
}

/** The programs take OpenCL's first device, so choose one with OCL_ICD_VENDORS. @param {import('./common.mjs').Options} options */
export async function replay({ rounds, device }) {
  const folder = mkdtempSync(join(tmpdir(), 'clgauge-bench-'));
  const env = {
    OPENCV_OPENCL_DEVICE: process.env.OPENCV_OPENCL_DEVICE ?? (device === 'gpu' ? ':GPU:0' : ':CPU:0'),
    GEGL_USE_OPENCL: device ?? 'cpu',
  };
  const [rows, ratios, controls] = /** @type {[string[][], number[], number[]]} */ ([[], [], []]);
  try {
    const build = ['-O2', join(PROGRAMS, 'blas.c'), '-o', join(folder, 'blas'), '-lclblast', '-lOpenCL'];
    await output('gcc', build).catch((error) => console.log(`CLBlast's program does not build: ${lastLine(error)}`));
    for (const program of programsIn(folder)) {
      const untraced = () => untracedNs(program, env);
      // The first run also fills the caches of built kernels.
      const lack = await untraced().then(() => null, lastLine);
      if (lack !== null) {
        console.log(`${program.name} is skipped, since it does not run here: ${lack}`);
        continue;
      }
      /** @type {Set<string>} */
      const outputs = new Set();
      const replayed = () => replayedNs(program, join(folder, 'frame.clgauge'), env, outputs);
      const runs = await interleave({ untraced, replayed, control: untraced }, rounds).catch(lastLine);
      if (typeof runs === 'string') {
        verdict(`${program.name} replays: ${runs}`, false);
        continue;
      }
      const [ownNs = NaN, playedNs = NaN, controlNs = NaN] = ['untraced', 'replayed', 'control'].map((name) =>
        median(runs[name] ?? []),
      );
      ratios.push(playedNs / ownNs);
      controls.push(controlNs / ownNs);
      rows.push([
        program.name,
        (ownNs / 1e6).toFixed(3),
        (playedNs / ownNs).toFixed(3),
        (controlNs / ownNs).toFixed(3),
        [...outputs].join(', '),
      ]);
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  printTable(['program', 'untraced, ms', 'replayed / untraced', 'control', 'output'], rows);
  /** @type {(all: number[]) => number} */
  const errorOf = (all) => median(all.map((ratio) => Math.abs(ratio - 1)));
  const [error, control] = [ratios, controls].map((all) => `${(100 * errorOf(all)).toFixed(1)}%`);
  verdict(
    `The replayed frame is off by a median ${error} over ${ratios.length} programs (control ${control}); the target is 10%`,
    errorOf(ratios) <= TOLERANCE,
  );
}
