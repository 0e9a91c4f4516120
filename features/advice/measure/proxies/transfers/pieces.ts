// A frame's small transfers with the launches between them, one by one or merged.
import { CL } from '~/core/opencl-constants';
import { ASK_EVERY, piecesSchema, type Pieces } from '~/features/advice/analysis/transfers/pieces';
import { expectOutput, nextByte } from '~/engine/experiment/support/output';
import type { Word } from '~/engine/opencl/ffi';
import type { Bench } from '~/engine/worker/bench';
import type { ProxyProgram } from '../../proxy';
import { firstItem, type FirstItem } from './first-item';

const OF_ONE_BUFFER: readonly Pieces['remedy'][] = ['join', 'rectangle', 'pack', 'scatter'];

/** One way of moving the pieces of a step. */
interface Mover {
  move(step: number): void;
  /** The buffer that holds the first piece. It is 0 if no buffer lasts. */
  buffer: Word;
}

interface Setting {
  bench: Bench;
  shape: Pieces;
  kernel: FirstItem;
  /** The host's pieces, which are sent from here or read to here. */
  array: Word;
  /** Makes a buffer that holds what is to be read. */
  buffer(bytes: number): Word;
}

function transfer({ bench, shape }: Setting, buffer: Word, offset: number, bytes: number, array: Word): void {
  const { queue, host } = bench;
  const isWrite = shape.way === 'write';
  if (shape.by === 'map') {
    const view = queue.mapWith(buffer, isWrite ? CL.MAP_WRITE : CL.MAP_READ, bytes, 0, offset);
    host.copy(isWrite ? view : array, isWrite ? array : view, bytes);
    queue.unmap(buffer, view);
  } else if (isWrite) queue.write(buffer, shape.blocking, bytes, array, offset);
  else queue.read(buffer, shape.blocking, bytes, array, 0, offset);
}

/** Asks at one step in `every`. */
function oneByOne(setting: Setting, every: number): Mover {
  const { bench, shape, kernel, array } = setting;
  const { remedy, by, pieces, bytes, bufferPitch, hostPitch, clears } = shape;
  const shared = OF_ONE_BUFFER.includes(remedy) ? setting.buffer(pieces * bufferPitch) : 0;
  const places = Array.from({ length: pieces }, (_, at) => ({
    buffer: shared || (by === 'create' ? 0 : setting.buffer(bytes)),
    offset: shared ? at * bufferPitch : 0,
    from: bench.host.offset(array, at * hostPitch),
  }));
  if (by === 'create') {
    const release = (): void => places.forEach(({ buffer }) => buffer && bench.context.release(buffer));
    bench.onClose(release);
    const move = (): void => {
      release();
      for (const place of places) place.buffer = 0;
      for (const place of places) {
        place.buffer = bench.context.createBuffer(CL.MEM_READ_WRITE | CL.MEM_COPY_HOST_PTR, bytes, place.from);
        kernel.bind(place.buffer);
      }
    };
    return { move, buffer: 0 };
  }
  const first = places[0]!;
  const move = (step: number): void => {
    if ((step + 1) % every !== 0) return;
    for (const { buffer, offset, from } of places) transfer(setting, buffer, offset, bytes, from);
    if (clears) bench.queue.write(first.buffer, true, bytes, first.from);
  };
  return { move, buffer: first.buffer };
}

/** The host packs the pieces into an array of their own, or unpacks them, unless they already lie as one call needs. */
function merged(setting: Setting): Mover {
  const { bench, shape, kernel, array } = setting;
  const { remedy, way, blocking, bytes, bufferPitch, hostPitch, steps } = shape;
  const { queue, host } = bench;
  const pieces = shape.pieces * (remedy === 'batch' ? steps : 1);
  const packs = remedy !== 'join' && remedy !== 'rectangle';
  const [buffer, packed] = [setting.buffer(pieces * bufferPitch), packs ? bench.array(pieces * bytes) : array];
  const pitch = packs ? bytes : hostPitch;
  const rectangle = { ...bench.region(bytes, pieces), bufferPitch, hostPitch: pitch };
  const copies = Array.from({ length: packs ? pieces : 0 }, (_, at) => ({
    own: host.offset(array, (at % shape.pieces) * hostPitch),
    place: host.offset(packed, at * bytes),
  }));
  const move = (step: number): void => {
    if (remedy === 'batch' && step !== (way === 'write' ? 0 : steps - 1)) return;
    if (way === 'write') for (const { own, place } of copies) host.copy(place, own, bytes);
    if (remedy === 'scatter') kernel.launch();
    if (bufferPitch === bytes && pitch === bytes) transfer(setting, buffer, 0, pieces * bytes, packed);
    else queue.moveRectangle(way, buffer, blocking, rectangle, packed);
    if (way === 'write' || !packs) return;
    if (!blocking) queue.finish();
    for (const { own, place } of copies) host.copy(own, place, bytes);
  };
  return { move, buffer };
}

function moverOf(setting: Setting, variant: string): Mover {
  const { shape, kernel } = setting;
  if (variant === 'present') return oneByOne(setting, 1);
  if (shape.remedy === 'ask-less') return oneByOne(setting, ASK_EVERY);
  if (shape.remedy !== 'arguments') return merged(setting);
  const move = (step: number): void => {
    for (let piece = 0; piece < shape.pieces; piece++) kernel.expect(step & 0xff);
  };
  return { move, buffer: 0 };
}

export const piecesProxy: ProxyProgram<Pieces> = {
  name: 'pieces',
  params: piecesSchema,

  open(bench, shape, variant) {
    const { queue, host, now } = bench;
    const { way, bytes, pieces, hostPitch, launches, steps } = shape;
    const [kernel, byte, isWrite] = [firstItem(bench, false), nextByte(), way === 'write'];
    const array = bench.pages(pieces * hostPitch);
    host.fill(array, isWrite ? byte : 0, pieces * hostPitch);
    const buffer = (size: number): Word => {
      const contents = bench.array(size);
      host.fill(contents, isWrite ? 0 : byte, size);
      return bench.buffer(CL.MEM_READ_WRITE | CL.MEM_COPY_HOST_PTR, size, contents);
    };
    const mover = moverOf({ bench, shape, kernel, array, buffer }, variant);
    if (mover.buffer) kernel.bind(mover.buffer);

    return {
      run(last) {
        const startNs = now();
        for (let step = 0; step < steps; step++) {
          if (isWrite) mover.move(step);
          for (let launch = 0; launch < launches; launch++) kernel.launch();
          if (!isWrite) mover.move(step);
        }
        queue.finish();
        const total = now() - startNs;
        if (last && mover.buffer) {
          if (isWrite) queue.read(mover.buffer, true, bytes, array);
          expectOutput(host.isUniform(array, byte, bytes), 'a piece did not arrive');
        }
        return { total };
      },
    };
  },
};
