// Ten programs on four libraries: are their frames found, and does the first finding name their bottleneck?
// Each also has a mode without its fault, or without its largest step, which shows how much of the frame that is.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { interleave, median, output, printTable, pythonWith, verdict } from './common.mjs';

const FOLDER = 'scripts/bench/real-programs';
const HOT = ['hot-kernel', 'slow-kernel'];

/**
 * A program's `rules` name its bottleneck. Where the fix saves under half of the frame, those of `otherwise` do.
 * @type {{ name: string, frames: number, rules: string[], otherwise?: string[], filter?: string, output?: string }[]}
 */
const PROGRAMS = [
  { name: 'denoise.py', frames: 8, rules: HOT },
  { name: 'contours.py', frames: 30, rules: ['host-work'] },
  { name: 'tiles.py', frames: 15, rules: ['merge-transfers', 'fuse-kernels', 'batch-launches'] },
  { name: 'undistort.py', frames: 40, rules: ['upload-once'], otherwise: HOT },
  { name: 'histogram.py', frames: 25, rules: ['merge-transfers'] },
  { name: 'diffuse.py', frames: 20, rules: ['build-once'] },
  { name: 'blas_samples.c', frames: 20, rules: ['fuse-kernels'] },
  { name: 'blas_power.c', frames: 20, rules: HOT },
  { name: 'ffmpeg, sharpening', frames: 24, rules: HOT, filter: 'unsharp_opencl=lx=13:ly=13:la=1' },
  {
    name: 'ffmpeg, encoding',
    frames: 36,
    rules: ['host-work'],
    filter: 'transpose_opencl',
    output: '-c:v libx264 -preset slower -tune zerolatency',
  },
];

/** @typedef {(mode: string) => string[]} Command */

/** @param {string} file @returns {Promise<string>} */
function pythonFor(file) {
  return pythonWith(readFileSync(file, 'utf8').includes('import cv2') ? 'cv2' : 'pyopencl');
}

/** @param {(typeof PROGRAMS)[number]} program @param {string} folder @returns {Promise<Command>} */
async function commandOf({ name, frames, filter, output: encoder }, folder) {
  const [source, built] = [join(FOLDER, name), join(folder, 'program')];
  if (filter) {
    await output('ffmpeg', ['-version']);
    return (mode) => {
      const filters = [
        'format=yuv420p,hwupload',
        ...(mode === 'slow' || encoder ? [filter] : []),
        'hwdownload,format=yuv420p',
      ];
      const input = `-f lavfi -i testsrc2=size=${encoder ? '640x360' : '1280x720'} -frames:v ${frames}`;
      const words = `ffmpeg -v error -init_hw_device opencl=d -filter_hw_device d ${input} -vf ${filters.join(',')}`;
      return `${words} ${(mode === 'slow' && encoder) || ''} -f null -`.split(/ +/);
    };
  }
  if (name.endsWith('.c')) await output('gcc', ['-O2', '-g', source, '-o', built, '-lclblast', '-lOpenCL']);
  const program = name.endsWith('.c') ? [built] : [await pythonFor(source), '-B', source];
  return (mode) => [...program, mode, String(frames)];
}

/** @param {import('./common.mjs').Options} options @returns {Promise<void>} */
export async function realPrograms({ rounds, device = 'cpu' }) {
  const env = { CL_DEVICE: device, OPENCV_OPENCL_DEVICE: `:${device.toUpperCase()}:0` };
  const folder = mkdtempSync(join(tmpdir(), 'clgauge-bench-'));
  const file = join(folder, 'trace.clgauge');
  const results = [];
  try {
    for (const program of PROGRAMS) {
      const command = await commandOf(program, folder).catch(() => null);
      if (!command) {
        console.log(`${program.name} is left out, since its library is not installed.`);
        continue;
      }
      /** A program prints its median frame, but ffmpeg does not, so its whole run counts. @param {string} mode */
      const timed = (mode) => async () => {
        const [word = '', ...words] = command(mode);
        const startMs = performance.now();
        return parseFloat(await output(word, words, env)) || (performance.now() - startMs) * 1e6;
      };
      await timed('slow')();
      await timed('fixed')();
      const times = await interleave({ slow: timed('slow'), fixed: timed('fixed') }, Math.min(rounds, 3));
      const share = 1 - median(times.fixed ?? []) / median(times.slow ?? []);
      await output(process.execPath, ['dist/cli.js', 'trace', '-o', file, '--', ...command('slow')], env);
      /** @type {import('../../outputs/json').JsonReport} */
      const { trace, findings } = JSON.parse(await output(process.execPath, ['dist/cli.js', 'report', file, '--json']));
      const rules = (share < 0.5 && program.otherwise) || program.rules;
      results.push({ ...program, share, rules, count: trace?.frames.count, first: findings[0]?.rule ?? '' });
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  printTable(
    ['program', 'frames', 'found', 'the fix saves', 'bottleneck', 'first finding'],
    results.map(({ name, frames, count, share, rules, first }) => [
      name,
      String(frames),
      String(count),
      `${Math.round(100 * share)}%`,
      rules[0] ?? '',
      first,
    ]),
  );
  const counted = results.filter(({ frames, count }) => frames === count).length;
  const named = results.filter(({ rules, first }) => rules.includes(first)).length;
  verdict(`true frames: ${counted} of ${results.length}`, counted === results.length);
  verdict(`causes: ${named} of ${results.length}`, named >= results.length - 1);
}
