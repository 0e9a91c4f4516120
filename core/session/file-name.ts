import type { Session } from './schema';

export const SESSION_EXTENSION = 'clgauge';

/** A name to offer for saving, such as "mali-g610-2026-03-01-1405.clgauge". */
export function sessionFileName({ device, startedAt }: Session): string {
  const words = device?.name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['session'];
  const minute = startedAt.slice(0, 16).replace('T', '-').replace(':', '');
  return `${words.join('-').slice(0, 40)}-${minute}.${SESSION_EXTENSION}`;
}
