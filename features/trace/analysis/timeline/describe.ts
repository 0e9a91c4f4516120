// Objects and bytes in words.
import { objectFacts } from '~/core/session/trace/facts';
import { NONE, OBJECT_KINDS } from '~/core/session/trace/tables';
import { formatBytes } from '~/core/units/format';
import { bitNames, constantName, hex, memoryFlagNames, QUEUE_FLAGS } from '../opencl-names';
import type { TraceSource } from './source';

const MAX_HEX_DIGITS = 256;
export const LEFT_OUT = 'Left out';

export function bytesInHex(digits: string): string {
  return digits.slice(0, MAX_HEX_DIGITS).replace(/(.{8})(?=.)/g, '$1 ') + (digits.length > MAX_HEX_DIGITS ? '…' : '');
}

/** "buffer 0x55d0c8a0, 2 MiB, READ_WRITE". */
export function describeObject(source: TraceSource, object: number): string | null {
  if (object === NONE) return null;
  const { objects } = source.data;
  const kind = OBJECT_KINDS[objects.kind[object]!];
  const [bytes, flags] = [objects.bytes[object]!, objects.flags[object]!];
  const { name, origin, image } = objectFacts(source.data, object);
  if (kind === 'queue') return [source.queueName(object), ...bitNames(flags, QUEUE_FLAGS)].join(', ');
  const parts = [
    `${kind} ${name ?? hex(objects.handle[object]!)}`,
    origin && (origin === 'linked' || origin === 'built-in' ? origin : `from ${origin}`),
    image && [image.width, image.height, image.depth].filter((size, axis) => axis === 0 || size > 1).join('×'),
    image && [image.type, image.order, image.dataType].map(constantName).join(' '),
    bytes > 0 && formatBytes(bytes),
    flags > 0 && memoryFlagNames(flags).join(' | '),
  ];
  return parts.filter(Boolean).join(', ');
}
