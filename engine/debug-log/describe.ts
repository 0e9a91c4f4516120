// Puts a message of the protocol on one short line, without the user's secrets, sources and output.
import { isPlainlySecret } from '~/core/secret-names';
import { MASK, maskBuildOptions, maskCommand, maskProse } from '~/core/secrets';
import { clipped } from '~/core/text';

/** `text` may hold a password or a program's output. The other keys hold a kernel's source or data, or quote it. */
const WITHHELD = new Set(['text', 'source', 'codes', 'headers', 'dataFiles', 'log', 'diagnostics', 'notes']);
const MOST_ITEMS = 8;
const MOST_CHARACTERS = 400;
/** Masking takes time, and no secret that shows in the first characters needs more than this to be recognised. */
const MASKED_CHARACTERS = 16_384;

function shortened(items: unknown[]): unknown[] {
  return items.length > MOST_ITEMS ? [...items.slice(0, MOST_ITEMS), `${items.length - MOST_ITEMS} more`] : items;
}

export function describe(message: unknown, mask: (text: string) => string = maskProse): string {
  return JSON.stringify(message, function (this: Record<string, unknown>, key, value: unknown) {
    const whole = this[key]; // A Buffer has been made a list by now.
    if (value === null || value === undefined) return value;
    if (ArrayBuffer.isView(whole)) return `${whole.byteLength} bytes`;
    // A key may be the user's, as a macro's name is.
    if (WITHHELD.has(key) || isPlainlySecret(key)) return MASK;
    if (key === 'environment') return shortened(Object.keys(value));
    if (Array.isArray(value)) return shortened(key === 'command' ? maskCommand(value.map(String)) : value);
    if (typeof value === 'bigint') return String(value);
    if (typeof value !== 'string') return value;
    // An error goes on to quote a build log, and that a kernel's source.
    const text = (key === 'message' ? value.replace(/\n[^]*/, ' …') : value).slice(0, MASKED_CHARACTERS);
    return clipped(mask(key === 'options' ? maskBuildOptions(text) : text), MOST_CHARACTERS);
  });
}
