// Checks a file of data against the argument that it is for.
import { InputError } from '~/core/errors';
import { counted } from '~/core/text';
import type { ArgumentValue, FileFacts } from './argument';
import { CHANNEL_ORDERS, CHANNEL_TYPES, type ChannelOrder, type ChannelType } from './image-formats';
import { DTYPES } from './npy';
import { SCALARS, type TypeLayout } from './types';

type Image = Extract<ArgumentValue, { kind: 'image' }>;

/** `wantedBytes` is the size that the user gave, or an image's. The layout is null for a type that is not understood. */
export function checkFile({ bytes, npy }: FileFacts, layout: TypeLayout | null, wantedBytes: number): void {
  const scalars = [...new Set(layout?.fields.map(({ scalar }) => scalar))];
  const [scalar] = scalars;
  if (npy && layout && scalar) {
    if (scalars.length > 1) throw new InputError('Its fields have several types. Write the file raw with tofile().');
    if (npy.scalar !== scalar) {
      throw new InputError(
        `The file holds ${DTYPES[npy.scalar]}, and it takes ${DTYPES[scalar]}. ` +
          `Save it with astype('${DTYPES[scalar]}'), or raw with tofile() if the bytes are meant as they are.`,
      );
    }
    const lanes = layout.bytes / SCALARS[scalar].bytes;
    if (lanes > layout.fields.length && npy.shape.at(-1) === layout.fields.length) {
      throw new InputError(`Each element takes the room of ${lanes} values. Pad the array's last side to that.`);
    }
  }
  const has = `The file has ${counted(bytes, 'byte')} of data`;
  if (bytes !== wantedBytes) throw new InputError(`${has}, and its size is ${counted(wantedBytes, 'byte')}.`);
  if (layout && bytes % layout.bytes !== 0) {
    throw new InputError(`${has}, which is no whole number of its elements of ${layout.bytes} bytes.`);
  }
}

/**
 * Fills in what the user left out of an image with `count` sides from an array's shape, which is (height, width) or
 * (height, width, channels). `usual` is the channel type that the kernel's calls suggest.
 */
export function imageFor(
  given: Image,
  { scalar, shape }: NonNullable<FileFacts['npy']>,
  count: number,
  usual: ChannelType,
): Image {
  const [sides, channels = 1] = [shape.slice(0, count).reverse(), shape[count]];
  const order = given.order ?? ({ 1: 'r', 2: 'rg', 4: 'rgba' } as Record<number, ChannelOrder>)[channels];
  const has = `The file's shape is (${shape.join(', ')})`;
  if (sides.length < count || shape.length > count + 1 || !order) {
    const names = ['depth', 'height', 'width'].slice(-count).join(', ');
    throw new InputError(`${has}, and this image needs (${names}) or (${names}, channels), with 1, 2 or 4 channels.`);
  }
  if (String(given.sides ?? sides) !== String(sides) || CHANNEL_ORDERS[order].channels !== channels) {
    throw new InputError(`${has}, which is ${sides.join('x')} with ${counted(channels, 'channel')}.`);
  }
  const readsIntegers = (type: ChannelType): boolean => type.includes('signed');
  const type = (Object.keys(CHANNEL_TYPES) as ChannelType[]).find(
    (each) => CHANNEL_TYPES[each].scalar === scalar && readsIntegers(each) === readsIntegers(usual),
  );
  return { ...given, sides, order, type: given.type ?? type ?? usual };
}
