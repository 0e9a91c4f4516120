// PyOpenCL's remedies. They follow array.py, tools.py and cache.py of version 2022.3.
import { PYTHON_SAMPLES } from '../snippets/python';
import { PYOPENCL_LAUNCH } from '../snippets/wrapped-launches';
import { all, part, setting, type Library, type Remedies } from './library';

/** These functions stand for one call of OpenCL's. Those of the extension module, such as Buffer, leave no entry. */
const WRAPPERS =
  /^(?:$|_?enqueue_|kernel_|program_|image_init$|context_init$|create_some_context$|svm|memory_map_|command_queue_|wait_for_events$|build$|compile$|link_program$|all_kernels$|__getattr__$|__exit__$|pyopencl::|PyInit_|pybind11::|nanobind::)/;

const SHARED: Remedies = {
  'slow-start': ({ variant }) =>
    variant === 'cached'
      ? part('PyOpenCL already loads them from its cache, so make each kernel only when it is first needed')
      : setting(
          part(
            'keep PyOpenCL’s cache (~/.cache/pyopencl) and the driver’s between runs, and leave PYOPENCL_NO_CACHE unset',
          ),
        ),
  'never-waits': () => all('to time a frame, end it with queue.finish()'),
  'late-result': () => all('call queue.finish() or the event’s wait() in place of sleeping'),
  leak: () => all('look for a list or a cache that keeps the arrays, buffers or events of every frame'),
};

export const pyOpenCl: Library = {
  name: 'PyOpenCL',
  remedies: {
    ...SHARED,
    // The result of an operation takes the allocator of its operand.
    'reuse-buffers': () =>
      all(
        'make one MemoryPool(ImmediateAllocator(queue)) from pyopencl.tools, and pass it as the allocator of your arrays',
      ),
    'fuse-kernels': ({ variant }) =>
      variant === 'tiny'
        ? all('work on one large array in place of many small ones or slices')
        : all('write the whole expression as one ElementwiseKernel, or as one ReductionKernel if it ends in a sum'),
    // A kernel that the user made from an expression is entered by calling it.
    'hot-kernel': ({ entry }) =>
      entry === '__call__'
        ? part('simplify the expression that you gave PyOpenCL, or give it fewer elements')
        : part('use fewer elements or a narrower dtype, or join steps in one ElementwiseKernel'),
    'map-instead-of-copy': () =>
      part(
        'keep the arrays, give them an ImmediateAllocator with ALLOC_HOST_PTR, and work in what map_to_host() gives',
      ),
    'overlap-transfers': () =>
      part('if no frame needs the one before, keep two in flight on two queues, with set(async_=True) and get_async()'),
    'upload-once': () => all('if that data never changes, call to_device once, before the loop'),
    'needless-round-trip': () => all('if the host does not change it, pass the array on, without get() and to_device'),
    'merge-transfers': ({ variant }) =>
      variant === 'ask-less'
        ? all('if they only decide when a loop ends, call get() less often')
        : part('keep the data in one array, and move it with one set() or get()'),
    'batch-launches': ({ entry }) => (entry === 'finish' ? all('call finish() only once, at the end') : undefined),
    'build-once': ({ variant }) =>
      variant === 'changes'
        ? all('pass that value as an argument, and keep it out of the kernel’s text')
        : all('make the context, the queue and each ElementwiseKernel or ReductionKernel once, before the loop'),
  },
  wrappers: {
    has: (entry) => WRAPPERS.test(entry),
    remedies: {
      ...SHARED,
      'build-once': ({ variant }) =>
        variant === 'kernel'
          ? all('fetch each kernel from its program once, before the loop, since program.name makes a new one')
          : undefined,
    },
    words: {
      clEnqueueWriteBufferRect: 'enqueue_copy with a region',
      clEnqueueReadBufferRect: 'enqueue_copy with a region',
      clEnqueueFillBuffer: 'enqueue_fill_buffer',
      CL_MEM_USE_HOST_PTR: 'mem_flags.USE_HOST_PTR',
      CL_MEM_ALLOC_HOST_PTR: 'mem_flags.ALLOC_HOST_PTR',
      'empty the program’s kernel cache': 'set PYOPENCL_NO_CACHE=1',
      'let the driver choose': 'pass None as the local size',
    },
    samples: PYTHON_SAMPLES,
    launch: PYOPENCL_LAUNCH,
  },
};
