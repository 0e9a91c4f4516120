import type { Capture, CapturedFrame } from '~/core/session/captured';
import { contentsOf } from '~/core/session/captured/check';
import type { Contents } from '~/core/session/captured/objects';

/** Gives the SHA-256 of some bytes, in hexadecimal. */
export type Hash = (bytes: Uint8Array) => string;

/** Names bytes by their hash, and hashes each array once. */
export class Store {
  readonly byHash = new Map<string, Uint8Array>();
  private readonly known = new Map<Uint8Array, Contents>();

  constructor(private readonly hash: Hash) {}

  add(data: Uint8Array | string): Contents {
    const bytes = typeof data === 'string' ? new TextEncoder().encode(data) : data;
    const contents = this.known.get(bytes) ?? { hash: this.hash(bytes), bytes: bytes.length };
    this.known.set(bytes, contents);
    if (!this.byHash.has(contents.hash)) this.byHash.set(contents.hash, bytes);
    return contents;
  }
}

/** Joins a frame to those of the stored bytes that it refers to. */
export function withContents(frame: CapturedFrame, stored: Capture['contents']): Capture {
  const { needed, expected } = contentsOf(frame);
  return { frame, contents: new Map([...needed, ...expected].map(({ hash }) => [hash, stored.get(hash)!])) };
}
