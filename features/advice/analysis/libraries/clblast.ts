// CLBlast's remedies. They follow clblast.h of version 1.5, its src/routine.cpp and its doc/tuning.md.
import { all, AS_IT_IS, none, part, type Case, type Library, type Remedy } from './library';

/** The first pattern that matches a kernel's name gives its tuner. */
const TUNERS: [kernel: RegExp, tuner: string][] = [
  [/^XgemmDirect/, 'xgemm_direct'],
  [/^Xgemm/, 'xgemm'],
  [/^Xgemv/, 'xgemv'],
  [/^X(?:axpy|copy|scal|swap|had)/, 'xaxpy'],
  [/^X(?:dot|nrm2|asum|amax)/, 'xdot'],
  [/^X(?:ger|her)/, 'xger'],
  [/^Xconvgemm/, 'xconvgemm'],
  [/^CopyMatrixFast/, 'copy_fast'],
  [/^Copy/, 'copy_pad'],
  [/^TransposeMatrixFast/, 'transpose_fast'],
  [/^Transpose/, 'transpose_pad'],
  [/^(?:Invert|TripleMatMul)/, 'invert'],
];

function tuner({ kernel }: Case): Remedy | undefined {
  const name = TUNERS.find(([pattern]) => pattern.test(kernel))?.[1];
  return name
    ? part(`run clblast_tuner_${name} on this device at your sizes, and give its best parameters to OverrideParameters`)
    : undefined;
}

/** The C interface has a function for each precision, such as CLBlastSgemm, where C++ has the template clblast::Gemm. */
function routine({ entry }: Case, name: string, suffix: string): string {
  const precision = /^CLBlast([SDCZH])/.exec(entry)?.[1];
  return precision ? `CLBlast${precision}${name.toLowerCase()}${suffix}` : `${name}${suffix}`;
}

/** Only these two routines have batched forms. A product with a vector is one with a matrix of one column. */
function batched(found: Case): Remedy {
  const called = `${found.entry} ${found.kernel}`;
  const once = (name: string): string => `if no call needs another’s result, make them one ${name}`;
  if (/Batched/.test(called)) return part('put more into each batch');
  if (/axpy/i.test(called)) return all(once(routine(found, 'Axpy', 'Batched')));
  if (/gem[mv]/i.test(called)) return all(once(routine(found, 'Gemm', 'StridedBatched')));
  if (/dot/i.test(called)) return part(`${once(routine(found, 'Gemv', ''))}, with the vectors as a matrix’s rows`);
  return part('CLBlast has no batched form of it, so lay the data side by side for one longer call');
}

function temporaries(found: Case): Remedy {
  if (!/gemm/i.test(found.entry) || /Batched|conv/i.test(found.entry))
    return none('CLBlast makes them in every call of this routine');
  return found.entry.startsWith('CLBlast')
    ? all(
        `keep one buffer of the size that ${found.entry.slice(0, 8)}GemmTempBufferSize gives, and call ${routine(found, 'Gemm', 'WithTempBuffer')}`,
      )
    : all('keep one buffer of the size that GemmTempBufferSize gives, and pass it to Gemm as temp_buffer');
}

/** A large product first copies each matrix whose sizes or layout do not suit its kernel. */
function unpadded({ entry }: Case): Remedy {
  return /gemm/i.test(entry)
    ? part('make the sizes multiples of the tuned MWG, NWG and KWG, so that CLBlast has less to pad')
    : none('CLBlast has no routine that joins these steps');
}

export const clBlast: Library = {
  name: 'CLBlast',
  remedies: {
    'hot-kernel': tuner,
    'slow-kernel': tuner,
    'local-size': tuner,
    'fuse-kernels': (found) => (found.variant === 'tiny' ? batched(found) : unpadded(found)),
    'reuse-buffers': temporaries,
    // The user's code moves the data. CLBlast itself uploads only a batch's scalars and offsets.
    'merge-transfers': (found) =>
      /gemm/i.test(found.entry)
        ? part(
            `if the matrices are evenly spaced, call ${routine(found, 'Gemm', 'StridedBatched')}, which uploads no offsets`,
          )
        : part('put more into each batch'),
    'upload-once': () => none('CLBlast uploads a batch’s scalars and offsets in every call'),
    'build-once': (found) =>
      found.variant === 'kernel'
        ? none('CLBlast makes them in every call, so only fewer calls make fewer')
        : all('keep one context, and call neither ClearCache nor OverrideParameters in the loop'),
    'slow-start': () =>
      part(
        'CLBlast keeps programs only in memory, so keep the driver’s cache between runs, or call each routine early on another thread',
      ),
    'never-waits': () => AS_IT_IS,
    'late-result': () => AS_IT_IS,
    leak: ({ variant }) =>
      variant === 'event' ? all('release the event that each routine gives you, or pass it NULL') : undefined,
  },
};
