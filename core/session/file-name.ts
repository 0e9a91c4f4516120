import type { Session } from './schema';

export const SESSION_EXTENSION = 'clgauge';

/** A name to offer for saving, such as "mali-g610-2026-03-01-1405.clgauge". A trace is named for its program. */
export function sessionFileName({ device, trace, startedAt }: Session): string {
  const subject = trace ? trace.settings.command[0]?.split('/').at(-1) : device?.name;
  const words = subject?.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['session'];
  const minute = startedAt.slice(0, 16).replace('T', '-').replace(':', '');
  return `${words.join('-').slice(0, 40)}-${minute}.${SESSION_EXTENSION}`;
}
