// The checks of one object. A message is the end of a sentence whose subject is the object or the step.
import { IMAGE_TYPES, isMemory, regionBytes, spanBytes, type Memory, type Pitches, type Triple } from '../layout';
import type { CapturedObject } from '../objects';

type Objects = readonly CapturedObject[];
type ObjectOf<Kind> = Extract<CapturedObject, { kind: Kind }>;

/** No device has so much memory. Below this, sums of sizes are exact. */
const MOST_BYTES = 2 ** 44;
const MOST_ALIGNMENT = 4096;
const SAMPLER = { addressing: [0x1130, 0x1131, 0x1132, 0x1133, 0x1134], filter: [0x1140, 0x1141] };

/** The channels of each order in OpenCL 3.0, from CL_R on. A count of 0 marks one that is only for packed types. */
const CHANNELS = [1, 1, 2, 2, 0, 4, 4, 4, 1, 1, 2, 3, 0, 1, 0, 3, 4, 4, 4, 4];
const FIRST_ORDER = 0x10b0;
/** The bytes of a channel of each type, from CL_SNORM_INT8 on. A packed type gives the negated bytes of a whole pixel. */
const CHANNEL_BYTES = [1, 2, 1, 2, -2, -2, -4, 1, 2, 4, 1, 2, 4, 2, 4, -4, -4];
const FIRST_DATA_TYPE = 0x10d0;

export function expect(isSound: boolean, fault: string): asserts isSound {
  if (!isSound) throw new Error(fault);
}

export function expectAlignment(alignment: number): void {
  expect(alignment > 0 && MOST_ALIGNMENT % alignment === 0, 'has an alignment that is no power of two up to 4096');
}

export function objectAt<Kind extends CapturedObject['kind']>(
  objects: Objects,
  at: number,
  kind: Kind,
): ObjectOf<Kind> {
  expect(objects[at]?.kind === kind, `names object ${at}, which is no ${kind}`);
  return objects[at] as ObjectOf<Kind>;
}

export function memoryAt(objects: Objects, at: number): Memory {
  const object = objects[at];
  expect(isMemory(object), `names object ${at}, which is no memory`);
  return object;
}

/** Checks the pitches of a region of this memory, wherever that lies, and gives its span. */
export function checkedSpan(memory: Memory, region: Triple, pitches: Pitches): number {
  const { rowPitch, slicePitch } = pitches;
  const rowBytes = regionBytes(memory, [region[0], 1, 1]);
  expect(!region.includes(0), 'has an empty region');
  expect(rowPitch === 0 || rowPitch >= rowBytes, 'has rows that overlap');
  if (memory.kind === 'image' && memory.type === IMAGE_TYPES['1d-array']) {
    // Drivers step from one image of such an array to the next by either pitch.
    expect(rowPitch === slicePitch, 'has two pitches for an array of rows');
  } else {
    expect(slicePitch === 0 || slicePitch >= (rowPitch || rowBytes) * region[1], 'has slices that overlap');
  }
  const bytes = spanBytes(pitches, rowBytes, region);
  expect(Math.max(bytes, rowPitch, slicePitch) <= MOST_BYTES, 'is larger than any memory');
  return bytes;
}

/** The driver moves as many bytes as the format says, whatever the frame claims. A vendor's own format cannot be checked. */
function checkPixel({ order, dataType, pixelBytes }: ObjectOf<'image'>): void {
  const [channels, bytes] = [CHANNELS[order - FIRST_ORDER], CHANNEL_BYTES[dataType - FIRST_DATA_TYPE]];
  const known = bytes !== undefined && bytes < 0 ? -bytes : channels && bytes && channels * bytes;
  // Drivers disagree on whether the x of such an order takes room.
  const isPadded = order === 0x10ba || order === 0x10bb || order === 0x10bf;
  expect(pixelBytes > 0 && (!known || isPadded || known === pixelBytes), 'has pixels of another size than its format');
}

function checkImage(objects: Objects, at: number, image: ObjectOf<'image'>): void {
  const { type, region, parent } = image;
  const sides = [IMAGE_TYPES['3d'], IMAGE_TYPES['2d-array']].includes(type)
    ? 3
    : [IMAGE_TYPES['2d'], IMAGE_TYPES['1d-array']].includes(type)
      ? 2
      : 1;
  expect(Object.values(IMAGE_TYPES).includes(type), 'is an image of no known type');
  expect(
    region.slice(sides).every((side) => side === 1),
    'has more sides than its type',
  );
  checkPixel(image);
  const span = checkedSpan(image, region, image);
  if (parent === null) return expect(type !== IMAGE_TYPES['1d-buffer'], 'lacks its buffer');
  expect(parent < at, 'comes before its parent');
  const behind = memoryAt(objects, parent);
  expect(behind.kind !== 'svm' && image.contents === null, 'cannot lie in its parent');
  expect(
    behind.kind === 'image' ? regionBytes(behind) === regionBytes(image) : span <= behind.bytes,
    'overruns its parent',
  );
}

function checkProgram(objects: Objects, at: number, program: ObjectOf<'program'>): void {
  const { origin, code, inputs, options, headers } = program;
  expect(origin === 'linked' ? inputs.length > 0 : code !== null && inputs.length === 0, 'is a program with no code');
  expect(![options, ...headers.map(({ name }) => name)].join().includes('\0'), 'has a NUL in its text');
  for (const input of inputs) {
    expect(input < at, 'comes before a program that it links');
    objectAt(objects, input, 'program');
  }
}

export function checkObject(objects: Objects, at: number): void {
  const object = objects[at]!;
  if ('bytes' in object) expect(object.bytes > 0 && object.bytes <= MOST_BYTES, 'has a size that no memory has');
  if ('contents' in object) {
    if (object.hostAlignment !== null) expectAlignment(object.hostAlignment);
    expect(!object.contents || object.contents.bytes === regionBytes(object), 'has contents of another size');
  }
  switch (object.kind) {
    case 'sub-buffer':
      expect(object.parent < at, 'comes before its parent');
      return expect(
        object.offset + object.bytes <= objectAt(objects, object.parent, 'buffer').bytes,
        'overruns its parent',
      );
    case 'image':
      return checkImage(objects, at, object);
    case 'sampler':
      return expect(
        SAMPLER.addressing.includes(object.addressing) && SAMPLER.filter.includes(object.filter),
        'is a sampler of no known mode',
      );
    case 'program':
      return checkProgram(objects, at, object);
    case 'kernel':
      expect(object.program < at, 'comes before its program');
      expect(!objectAt(objects, object.program, 'program').compiledOnly, 'is of a program that was never linked');
      return expect(/^[\p{L}_$][\p{L}\p{N}_$.]*$/u.test(object.name), 'has a name that no kernel can have');
  }
}
