// The programs in examples/, as a package brought them, or compiled where they are to run.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, statSync, utimesSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { DeviceError, InputError, orNull } from '~/core/errors';
import { listed, printable, quoted } from '~/core/text';
import type { Example, ExampleMode } from '~/core/session/trace/launch';
import { packagedFile } from '~/engine/host/native';
import { causeOf } from '~/engine/session-file/file-errors';

export const EXAMPLES: Example[] = [
  {
    name: 'frame_copy',
    title: '4K video frames',
    slow: 'Writes each frame to the device and reads it back.',
    fixed: 'Maps the buffers, and works in them.',
  },
  {
    name: 'alloc_loop',
    title: 'A 64 MiB matrix',
    slow: 'Creates a new buffer for every frame.',
    fixed: 'Reuses one buffer.',
  },
  {
    name: 'tiny_launches',
    title: '200 tiny kernels a frame',
    slow: 'Waits after each launch.',
    fixed: 'Waits once a frame.',
  },
  {
    name: 'row_fill',
    title: 'Zeroing a buffer',
    slow: 'Each work-item walks along a row.',
    fixed: 'Calls clEnqueueFillBuffer.',
  },
  {
    name: 'image_copy',
    title: 'Copying an 8-bit image',
    slow: 'Each work-item copies one pixel.',
    fixed: 'Each work-item copies four, packed as RGBA.',
  },
];

/** Many boards have the loader and not its development link, and some only the Mali driver. */
const LIBRARIES = ['-lOpenCL', '-l:libOpenCL.so.1', '-lmali'];
const OPTIONS = ['-O2', '-g'];
const COMPILE_LIMIT_MS = 120_000;

async function compile(source: string, program: string): Promise<void> {
  const [compiler = 'cc', ...flags] = process.env.CC?.match(/\S+/g) ?? [];
  const fail = (why: string): DeviceError => new DeviceError(`Cannot build the example: ${why}`);
  for (const library of LIBRARIES) {
    try {
      const args = [...flags, ...OPTIONS, source, '-o', program, library];
      await promisify(execFile)(compiler, args, { env: { ...process.env, LC_ALL: 'C' }, timeout: COMPILE_LIMIT_MS });
      return;
    } catch (error) {
      const { code, stderr = '' } = error as { code?: unknown; stderr?: string };
      if (code === 'ENOENT')
        throw fail(`there is no C compiler (${quoted(compiler)}). Install gcc, or name one in CC.`);
      if (/CL\/cl\.h.*(No such|not found)/.test(stderr))
        throw fail('the OpenCL headers are missing. On Debian and Ubuntu, install opencl-c-headers.');
      if (!stderr.includes(library)) throw fail(stderr.trim().slice(0, 600) || causeOf(error));
    }
  }
  throw fail('there is no OpenCL library to link with. On Debian and Ubuntu, install ocl-icd-libopencl1.');
}

/** A packaged example links to libOpenCL.so.1. With this variable the dynamic linker says what it finds, and runs nothing. */
async function findsLibraries(program: string): Promise<boolean> {
  const listing = promisify(execFile)(program, [], { env: { ...process.env, LD_TRACE_LOADED_OBJECTS: '1' } });
  return listing.then(
    ({ stdout }) => !stdout.includes('not found'),
    () => false,
  );
}

function lastWrittenMs(paths: readonly string[]): number {
  return Math.max(...paths.map((path) => statSync(path).mtimeMs));
}

/** Gives the command that runs it. A program that is compiled here is kept in the user's cache, under a digest of its source. */
export async function buildExample(name: string, mode: ExampleMode, distDir: string): Promise<string[]> {
  const names = EXAMPLES.map((example) => example.name);
  if (!names.includes(name)) throw new InputError(`Unknown example ${quoted(name)}. Choose ${listed(names, 'or')}.`);
  const packaged = packagedFile(distDir, `examples/${name}`);
  if (packaged && (await findsLibraries(packaged))) return [packaged, mode];
  const [source, header] = [join(distDir, 'examples', `${name}.c`), join(distDir, 'examples', 'common.h')];
  const digest = createHash('sha256')
    .update([process.arch, ...OPTIONS].join())
    .update(readFileSync(source))
    .update(readFileSync(header));
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  const program = join(cache, 'clgauge', 'examples', digest.digest('hex').slice(0, 12), name);
  if (!existsSync(program)) {
    try {
      mkdirSync(dirname(program), { recursive: true });
    } catch (error) {
      throw new DeviceError(`Cannot build the example in ${printable(cache)}: ${causeOf(error)}.`);
    }
    // Two clients may build it at once.
    const draft = `${program}.${process.pid}`;
    await compile(source, draft);
    renameSync(draft, program);
  } else {
    // The digest shows that it is of this very source, however lately that was installed. Its date must say so too.
    orNull(
      () => statSync(program).mtimeMs < lastWrittenMs([source, header]) && utimesSync(program, new Date(), new Date()),
    );
  }
  return [program, mode];
}
