// Code for a PyOpenCL script's own buffers, copies and launches, by rule. A sample that the trace cannot fill is left out.
import type { Traced } from '../rule';
import { identifier, lines, namesText, type Snippet } from './snippet';
import { localSizeSample, PYOPENCL_LAUNCH } from './wrapped-launches';

type Sample = (found: Traced & { kernel: string }) => Snippet | undefined;

const LOOP = 'for frame in frames';

function suite(head: string, ...body: (string | false)[]): string {
  return lines(`${head}:`, lines(...body).replace(/^/gm, '    '));
}

function launches({ kernels = [] }: Traced): string {
  return `...  # Launch ${namesText(kernels)}.`;
}

function flagsText(flags: readonly string[]): string {
  return (flags.length > 0 ? flags : ['READ_WRITE']).map((name) => `cl.mem_flags.${identifier(name)}`).join(' | ');
}

function mapped(buffer: string, flag: string, bytes: number, use: string): string {
  return lines(
    `array, _ = cl.enqueue_map_buffer(queue, ${buffer}, cl.map_flags.${flag}, 0, (${bytes},), np.uint8)`,
    suite('with array.base', `${use}(array.view(dtype))`),
  );
}

export const PYTHON_SAMPLES: Record<string, Sample> = {
  'map-instead-of-copy': (found) => {
    const { sentBytes = 0, fetchedBytes = 0 } = found;
    return {
      before: lines(
        sentBytes > 0 && lines('produce(data)', 'cl.enqueue_copy(queue, source, data)'),
        launches(found),
        fetchedBytes > 0 && lines('cl.enqueue_copy(queue, result, target)', 'consume(result)'),
      ),
      after: lines(
        '# Make these buffers with cl.mem_flags.ALLOC_HOST_PTR.',
        sentBytes > 0 && mapped('source', 'WRITE', sentBytes, 'produce'),
        launches(found),
        fetchedBytes > 0 && mapped('target', 'READ', fetchedBytes, 'consume'),
      ),
    };
  },

  'reuse-buffers': (found) => {
    const { bytes, flags = [] } = found;
    if (!bytes || flags.includes('USE_HOST_PTR')) return undefined;
    const kept = `buffer = cl.Buffer(context, ${flagsText(flags.filter((name) => name !== 'COPY_HOST_PTR'))}, ${bytes})`;
    const isCopied = flags.includes('COPY_HOST_PTR');
    const made = isCopied ? `buffer = cl.Buffer(context, ${flagsText(flags)}, hostbuf=data)` : kept;
    return {
      before: suite(LOOP, made, launches(found)),
      after: lines(kept, suite(LOOP, isCopied && 'cl.enqueue_copy(queue, buffer, data)', launches(found))),
    };
  },

  'upload-once': (found) => {
    if (found.variant === 'resets') return undefined;
    const upload =
      found.variant === 'made'
        ? `buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, ${found.bytes}, hostbuf=data)`
        : `cl.enqueue_copy(queue, buffer, data)  # ${found.bytes} bytes`;
    return { before: suite(LOOP, upload, launches(found)), after: lines(upload, suite(LOOP, launches(found))) };
  },

  'batch-launches': (found) => {
    const loop = `for step in range(${found.count})`;
    return {
      before: suite(loop, launches(found), 'queue.finish()'),
      after: lines(suite(loop, launches(found)), 'queue.finish()  # Or the copy of the result.'),
    };
  },

  'merge-transfers': ({ variant, count, bytes, sentBytes }) => {
    if (variant !== 'join' || !count || !bytes) return undefined;
    const [ends, whole, offset] = sentBytes
      ? ['buffer, rows[i]', 'buffer, rows', 'dst']
      : ['rows[i], buffer', 'rows, buffer', 'src'];
    return {
      before: suite(`for i in range(${count})`, `cl.enqueue_copy(queue, ${ends}, ${offset}_offset=i * ${bytes})`),
      after: `cl.enqueue_copy(queue, ${whole})  # All ${count * bytes} bytes, in one contiguous array.`,
    };
  },

  'local-size': (found) => localSizeSample(PYOPENCL_LAUNCH, found),
};
