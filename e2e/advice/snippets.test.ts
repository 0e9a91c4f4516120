// All the code that advice shows is built here as a user would build it: against the headers and the loader.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { IMPORT_KINDS } from '~/core/imports';
import { OBJECT_KINDS } from '~/core/session/trace/tables';
import { quickRun } from '../support/cli';
import { buildKernels } from '../support/build-kernels';
import { useFolder } from '../support/use-board';

const ADVICE = resolve(__dirname, '../../features/advice/analysis');
const BOTH = [false, true];
const APIS = [110, 120];

/** Every object that has these keys, each true or false. */
const switches = (...keys) =>
  keys.reduce((all, key) => all.flatMap((one) => BOTH.map((on) => ({ ...one, [key]: on }))), [{}]);

/** A damaged session may name a kernel anything. */
const NAMES = ['blur', '*/ "\n#error'];
const COPIES = [
  { sentBytes: 4096, fetchedBytes: 1024, kernels: NAMES },
  { sentBytes: 0, fetchedBytes: 1024, kernels: NAMES },
  { sentBytes: 'size', fetchedBytes: 0, kernels: [] },
];

/** The lists of arguments to try, for each function that takes any. */
const ARGUMENTS = {
  mapInsteadOfCopyCode: COPIES.flatMap((copies) => BOTH.flatMap((lacks) => APIS.map((api) => [copies, lacks, api]))),
  overlapCode: [null, [16, 8]].map((local) => [COPIES[0], [640, 480], local]),
  alignCode: [[1000001]],
  roundTripCode: [[2 ** 20]],
  importCode: IMPORT_KINDS.flatMap((kind) => APIS.map((api) => [kind, api, 2 ** 20, NAMES])),
  importOnceCode: [[NAMES]],
  uploadOnceCode: switches('made', 'resets').map((upload) => [{ ...upload, bytes: 2 ** 20 }, NAMES]),
  allocHostPtrCode: [[2 ** 20]],
  piecesCode: ['Write', 'Read'].flatMap((verb) =>
    switches('packs').flatMap((packs) =>
      [64, 80].map((hostPitch) => [{ ...packs, verb, pieces: 9, bytes: 64, bufferPitch: 64, hostPitch }]),
    ),
  ),
  argumentsCode: [[4, NAMES]],
  askLessCode: [[4, 10, NAMES]],
  batchCode: [[false, 'count', []], ...BOTH.map((onEvents) => [onEvents, 50, NAMES])],
  bigCoresCode: [[[4, 5, 6, 7]]],
  reuseBuffersCode: [
    ['size', null, []],
    ...[[], ['READ_ONLY', 'COPY_HOST_PTR', 'HOST_NO_ACCESS'], ['USE_HOST_PTR']].map((flags) => [4096, flags, NAMES]),
  ],
  buildOnceCode: [
    [['kernel'], ['blur']],
    [['context', 'queue', 'program', 'kernel'], NAMES],
  ],
  leakCode: [...OBJECT_KINDS, 'event'].map((kind) => [kind, 2]),
  localSizeCode: [['blur', [640, 480], [1, 1]]],
  tunedSizeCode: ['same', 'rounded', 'guarded', 'split', 'given'].flatMap((fit) =>
    [null, [3]].map((offset) => [
      NAMES[Number(!offset)],
      { global: [1009], local: null, offset },
      { fit, global: [1024], local: [64], localArguments: [{ index: 1, bytes: 256 }] },
    ]),
  ),
  roundUpCode: [
    ['blur', [1048573], [1048576]],
    [NAMES[1], [3, 1021], [3, 1024]],
  ],
  itemPerElementCode: NAMES.map((name) => [name, 1080]),
  packPixelsCode: switches('normalized').map((format) => [{ ...format, width: 1918, height: 1080 }]),
};

/** What a snippet may take from the user's program. */
const PROGRAM = `#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_ENABLE_BETA_EXTENSIONS
#include <CL/cl_ext.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
cl_platform_id platform; cl_device_id device; cl_context context; cl_program program; cl_int status;
cl_command_queue queue, queues[2];
cl_kernel kernel, blur, second, kernels[2];
cl_sampler sampler; cl_command_buffer_khr commands;
cl_mem buffer, image, packets, in, out, from, to, ins[2], outs[2];
cl_event done, ran[2], fetched[2];
cl_mem_flags flags; cl_image_format format; cl_image_desc shape;
void *pixels, *result, *data, *sources[2], *results[2];
const char *source, *options, *name;
size_t size, items;
int count, frame, running, fd;
void produce(void *array) {} void consume(void *array) {} void run_frame(void *object) {} void run_frames(void) {}
enum { SLOTS = 4 }; cl_uint parameter;
int next_slot(void) { return 0; } cl_mem import_slot(int slot) { return in; }
int is_done(void *flag) { return 1; } void *piece(size_t at) { return pixels; }
int main(void) {}
`;

/** A function of the user's that takes and gives whatever the snippet needs. */
const KERNEL = `#define work(value) (value)
constant sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
`;

async function snippetsIn(files) {
  const modules = await Promise.all(files.map((file) => import(join(ADVICE, 'snippets', file))));
  return modules.flatMap(Object.entries).flatMap(([name, make]) => {
    expect(name in ARGUMENTS || make.length === 0, `${name} needs its arguments`).toBe(true);
    return (ARGUMENTS[name] ?? [[]]).flatMap((args) => Object.values(make(...args)));
  });
}

function link(snippets) {
  const file = join(useFolder(), 'snippets.c');
  writeFileSync(file, PROGRAM + snippets.map((code, at) => `void snippet_${at}(void) {\n${code}\n}\n`).join(''));
  execFileSync('gcc', ['-Wall', '-Werror', file, '-o', `${file}.out`, '-lOpenCL'], { stdio: 'pipe' });
}

test("every snippet of the host's code compiles without a warning, and links against the loader", async () => {
  const files = readdirSync(join(ADVICE, 'snippets')).filter(
    (file) => !['snippet.ts', 'kernels.ts', 'python.ts', 'wrapped-launches.ts'].includes(file),
  );
  const snippets = await snippetsIn(files);
  expect(snippets.length).toBeGreaterThan(80);
  link(snippets);
  expect(() => link(['in = clImportMemoryARM(context, flags, NULL, pixels, size, &status);'])).toThrow(
    /undefined reference/,
  );
});

test("every snippet of a kernel's body builds", async () => {
  const head = 'read_only image2d_t from, write_only image2d_t to, global int *out, int n';
  const kernels = (await snippetsIn(['kernels.ts'])).map((code, at) => `kernel void k${at}(${head}) {\n${code}\n}\n`);
  expect(buildKernels([KERNEL + kernels.join('')])).toEqual([kernels.length]);
});

test('so does the code of each way to fill and to copy, of which advice shows the best', async () => {
  const { report } = await quickRun('fill image --frame 64x16:gray8');
  const sources = (wanted) => [...new Set(report.kernels.filter(wanted).map(({ source }) => source))];
  const calls = sources(({ workItems }) => workItems === null);
  expect(calls).toHaveLength(3);
  link(calls);
  const kernels = sources(({ workItems, local }) => workItems !== null && !/^\d/.test(local));
  expect(buildKernels(kernels)).toEqual(new Array(10).fill(1));
});

test('no other rule writes code of its own, which these tests would miss', () => {
  const rules = readdirSync(join(ADVICE, 'rules'), { recursive: true }).filter((file) => /(?<!\.test)\.ts$/.test(file));
  const writers = rules.filter((file) =>
    /(^\s*|[{,] )after(:(?! \(round\))|,$)/m.test(readFileSync(join(ADVICE, 'rules', file), 'utf8')),
  );
  expect(writers.map((file) => basename(file))).toEqual(['best-way.ts']);
});
