// A frame's whole cycle, one step after another: the host writes every byte, a kernel touches them, the host reads.
// Drivers move a transfer's cost into the unmap or the next kernel, so nothing less compares two ways fairly.
import { CL } from '~/core/opencl-constants';
import { movesOf, scriptSchema, type Move, type Script } from '~/features/advice/analysis/transfers/script';
import type { Sample } from '~/engine/experiment/experiment';
import { Unsupported } from '~/engine/experiment/support/needs';
import type { ProxyProgram } from '../../proxy';
import { BufferSet } from './buffer-set';
import { extraPassLauncher } from './extra-passes';
import { worksInHostMemory } from './in-place';

/** Every copy becomes a map, of a buffer that the driver has been told will be mapped. */
function mapping(script: Script, inPlace: boolean): Script {
  const copied = new Set(movesOf(script).flatMap(({ by, buffer }) => (by === 'copy' ? [buffer] : [])));
  const mapped = (move: Move): Move =>
    move.by === 'copy' ? { ...move, by: 'map', blocking: true, array: inPlace ? null : move.array } : move;
  return {
    ...script,
    buffers: script.buffers.map((buffer, at) =>
      copied.has(at) && !(buffer.flags & CL.MEM_USE_HOST_PTR)
        ? { ...buffer, flags: buffer.flags | CL.MEM_ALLOC_HOST_PTR }
        : buffer,
    ),
    arrays: inPlace ? [] : script.arrays,
    passes: script.passes.map(({ sends, fetches }) => ({ sends: sends.map(mapped), fetches: fetches.map(mapped) })),
  };
}

function aligned(script: Script): Script {
  return { ...script, buffers: script.buffers.map((buffer) => ({ ...buffer, pastPageBytes: 0 })) };
}

/** Each buffer over the host's own memory is made once by the driver, and the host works in mappings of it. */
function allocated(script: Script): Script {
  const wraps = (buffer: number): boolean => (script.buffers[buffer]!.flags & CL.MEM_USE_HOST_PTR) !== 0;
  const mapped = (move: Move): Move =>
    wraps(move.buffer) && move.array === null ? { ...move, by: 'map', blocking: true } : move;
  const passes = script.passes.map(({ sends, fetches }) => ({
    sends: sends.map(mapped),
    fetches: fetches.map(mapped),
  }));
  const buffers = script.buffers.map((buffer, at) =>
    wraps(at)
      ? { ...buffer, flags: (buffer.flags & ~CL.MEM_USE_HOST_PTR) | CL.MEM_ALLOC_HOST_PTR, fresh: false }
      : buffer,
  );
  return { ...script, buffers, passes };
}

const VARIANTS: Record<string, (script: Script) => Script> = {
  present: (script) => script,
  map: (script) => mapping(script, true),
  'map-memcpy': (script) => mapping(script, false),
  aligned,
  allocated,
};

/**
 * Its metrics are `total`, the `host`'s pass over the data, and for the present pattern the time spent `moving`. For
 * `allocated`, `inPlace` is 1 if the device works in USE_HOST_PTR memory itself, and otherwise 0.
 */
export const cycleProxy: ProxyProgram<Script> = {
  name: 'cycle',
  params: scriptSchema,

  open(bench, traced, variant) {
    const script = VARIANTS[variant]?.(traced);
    if (!script) throw new Unsupported(`There is no variant "${variant}".`);
    const { passes } = script;
    const set = new BufferSet(bench, bench.queue, script);
    const launchExtraPasses = extraPassLauncher(bench, script, (buffer) => set.buffer(buffer));
    const { now, queue } = bench;
    const facts = variant === 'allocated' ? { inPlace: Number(worksInHostMemory(bench)) } : null;

    /** With `apart`, the kernels are waited for on their own, which gives their time. */
    const runFrame = (apart: boolean): { total: number; host: number; kernels: number } => {
      set.hostNs = 0;
      let kernels = 0;
      const startNs = now();
      for (const pass of passes) {
        set.begin();
        for (const move of pass.sends) set.send(move);
        if (apart) queue.finish();
        const launchedNs = now();
        set.launch(pass);
        if (pass === passes.at(-1)) launchExtraPasses();
        if (apart) {
          queue.finish();
          kernels += now() - launchedNs;
        }
        set.fetch(pass);
      }
      set.release();
      return { total: now() - startNs, host: set.hostNs, kernels };
    };

    return {
      run(last): Sample {
        const split = variant === 'present' ? runFrame(true) : null;
        const { total, host } = runFrame(false);
        if (last) set.check();
        if (!split) return { total, host, ...facts };
        // A saving is set against `moving`, so both come from one frame: a copy that takes twice as long now and then
        // cancels. The other frame's own figure guards against a stall in its kernels.
        const leastNs = (split.total - split.host - split.kernels) / 2;
        return { total, host, moving: Math.max(total - host - split.kernels, leastNs) };
      },
    };
  },
};
