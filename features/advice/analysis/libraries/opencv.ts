// OpenCV's remedies, for C++ and Python. They follow modules/core/src/ocl.cpp of version 4.6.
import { localSizeSample, OPENCV_LAUNCH } from '../snippets/wrapped-launches';
import { all, none, part, setting, type Case, type Library, type Remedy } from './library';

const MIB = 2 ** 20;
/** The pool keeps no buffer over an eighth of its limit, and first rounds a buffer up by at most 1 MiB. */
const POOL_PARTS = 8;

function isPython({ site }: Case): boolean {
  return site.module === null && site.file !== null;
}

/** Spells a name such as "cv::ocl::finish" for the user's language. */
function spelled(name: string, found: Case): string {
  return isPython(found) ? name.replace(/^cv::/, 'cv2.').replaceAll('::', '.') : name;
}

function callee(found: Case): string {
  return found.entry.startsWith('cv::') ? spelled(found.entry, found) : 'OpenCV';
}

/** The limit is 0 by default, and 128 MB on Intel's devices. Memory that the host can reach has a pool of its own. */
function pool({ largestBytes = 0, totalBytes = 0, flags = [] }: Case): Remedy {
  const limitMib = 2 ** Math.ceil(Math.log2(Math.max(POOL_PARTS * (largestBytes + MIB), 2 * totalBytes) / MIB));
  const name = `OPENCV_OPENCL_${flags.includes('ALLOC_HOST_PTR') ? 'HOST_PTR_' : ''}BUFFERPOOL_LIMIT`;
  const variable = `${name}=${limitMib}MB`;
  return { ...setting(all(`let OpenCV pool its buffers with ${variable} in the environment`)), variable };
}

/** OpenCV makes a buffer over each Mat that meets a UMat in a call, and waits for every kernel that uses one. */
function onlyUMats(found: Case): Remedy {
  return part(`give ${callee(found)} only UMat arguments, made before the loop, since OpenCV wraps any other anew`);
}

function lessWork(found: Case): Remedy {
  if (found.entry.startsWith('cv::dnn::')) {
    return part(
      'let OpenCV tune its convolutions, by setting OPENCV_OCL4DNN_CONFIG_PATH to a folder that exists, or give the network a smaller input',
    );
  }
  const hasWindow = /blur|filter|morph|erode|dilate/i.test(found.entry);
  return part(`give ${callee(found)} less to do, with a smaller ${hasWindow ? 'window, ' : ''}picture or region`);
}

function finish(found: Case): string {
  return spelled('cv::ocl::finish()', found);
}

const CACHE = setting(
  part(
    'keep OpenCV’s kernel cache between runs, in a writable OPENCV_OPENCL_CACHE_DIR (by default under ~/.cache/opencv)',
  ),
);

export const openCv: Library = {
  name: 'OpenCV',
  remedies: {
    'reuse-buffers': (found) => (found.variant === 'wrapped' ? onlyUMats(found) : pool(found)),
    'align-host-pointer': onlyUMats,
    'avoid-use-host-ptr': onlyUMats,
    'batch-launches': (found) =>
      /::finish$/.test(found.entry) ? all(`call ${finish(found)} only once, at the end`) : onlyUMats(found),
    'map-instead-of-copy': (found) =>
      isPython(found)
        ? none('OpenCV’s Python interface can only copy into and out of a UMat')
        : part('keep UMat objects made with cv::USAGE_ALLOCATE_HOST_MEMORY, and work in what their getMat gives'),
    'upload-once': () => all('if that data never changes, put it in a UMat before the loop, and pass that'),
    'needless-round-trip': (found) =>
      all(
        `if the host does not change it, pass the UMat on, without ${isPython(found) ? 'get()' : 'a Mat'} in between`,
      ),
    'merge-transfers': () => part('move one whole UMat each way, and take its regions on the device'),
    'hot-kernel': lessWork,
    'fuse-kernels': (found) =>
      found.variant === 'tiny'
        ? part(`call ${callee(found)} on one large UMat in place of many small ones`)
        : part('look for one function that does several of those steps, as addWeighted and convertScaleAbs do'),
    'local-size': (found) =>
      found.variant === 'global' ? part(`give ${callee(found)} a picture whose width is a multiple of 64`) : undefined,
    'build-once': (found) =>
      found.variant === 'changes'
        ? all(
            `keep the sizes and parameters of ${callee(found)} to a few values, since OpenCV builds a program for each`,
          )
        : found.variant === 'program'
          ? setting(
              part(
                'unset OPENCV_OPENCL_PROGRAM_CACHE, which limits the programs that OpenCV keeps, and keep one context',
              ),
            )
          : undefined,
    'slow-start': ({ variant }) => (variant === 'cached' ? undefined : CACHE),
    'never-waits': (found) => all(`to time a frame, end it with ${finish(found)}`),
    'late-result': (found) => all(`fetch the result or call ${finish(found)} in place of sleeping`),
    leak: () => all('look for a list or a cache that keeps a UMat of every frame'),
    stutter: ({ variant }) =>
      variant === 'allocation'
        ? setting(
            part('let OpenCV keep its buffers, by raising OPENCV_OPENCL_BUFFERPOOL_LIMIT to eight times the largest'),
          )
        : undefined,
    'host-work': (found) => {
      if (found.variant !== 'fallback') return undefined;
      return found.entry === 'cv::medianBlur'
        ? part('OpenCV has a kernel only for a ksize of 3 or 5')
        : part('try other parameters or types, or do that step before the upload or after the download');
    },
    'no-kernel-ran': (found) => {
      if (found.variant === 'device')
        return {
          ...setting(all('OpenCV takes only a GPU unless OPENCV_OPENCL_DEVICE names another device, as :CPU:0 does')),
          variable: 'OPENCV_OPENCL_DEVICE=:CPU:0',
        };
      return found.variant === 'only-asked' || found.variant === 'unused'
        ? all(
            `pass UMat in place of ${isPython(found) ? 'arrays' : 'Mat'}, leave ${spelled('cv::ocl::setUseOpenCL', found)} on, and set OPENCV_OPENCL_DEVICE for a device that is no GPU`,
          )
        : undefined;
    },
  },
  wrappers: {
    has: (entry) => /^cv::ocl::(?:Kernel::(?:run|create|Kernel)|Program::|Context::getProg)/.test(entry),
    remedies: {
      'batch-launches': () =>
        part('give Kernel::run false for sync, and only UMat arguments that are not made from a Mat'),
      'never-waits': (found) => all(`to time a frame, end it with ${finish(found)}`),
      'slow-start': ({ variant }) => (variant === 'cached' ? undefined : CACHE),
    },
    words: { 'empty the program’s kernel cache': 'set OPENCV_OPENCL_CACHE_ENABLE=0' },
    samples: { 'local-size': (found) => localSizeSample(OPENCV_LAUNCH, found) },
    launch: OPENCV_LAUNCH,
  },
};
