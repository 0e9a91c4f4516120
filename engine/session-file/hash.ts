import { createHash } from 'node:crypto';

/** The name under which a capture stores these bytes. */
export function hashOf(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}
