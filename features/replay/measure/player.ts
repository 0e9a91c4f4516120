// The client's end of playing captured frames. Each call is one request, so a remote board works as this machine does.
import { createHash } from 'node:crypto';
import type { Warning } from '~/core/diagnostics/warnings';
import type { RequestReply } from '~/core/protocol/requests';
import type { Capture, CapturedFrame } from '~/core/session/captured';
import { regionBytes, type Memory } from '~/core/session/captured/layout';
import type { Contents } from '~/core/session/captured/objects';
import type { GovernorMode, SessionBase } from '~/core/session/schema';
import type { Engine } from '~/engine/host/client';
import {
  isRefusal,
  PIECE_BYTES,
  type LaunchChange,
  type OutputCheck,
  type Prepared,
  type Refusal,
  type Variant,
} from '../analysis/played';
import type { PlayerSetup } from '../requests';

export type { Variant };

const FRAME_SLICE_NS = 20e6;
const LAUNCH_SLICE_NS = 5e6;

export class Player {
  private count = 0;
  private readonly defined = new Set<number>();
  private readonly stored = new Set<string>();

  /** `session` is the start of a session on the machine that plays. Its warnings are whole once the player has closed. */
  constructor(
    private readonly engine: Engine,
    readonly session: SessionBase,
  ) {}

  get isStopped(): boolean {
    return this.engine.skipsRest;
  }

  /** Ends the call that is under way. It and all later ones are refused. */
  stop(): void {
    void this.engine.stop();
  }

  /** The frame is sent and built when it is first used. */
  variant(frame: CapturedFrame, { adapts = false } = {}): Variant {
    return { id: this.count++, frame, adapts };
  }

  /** Stores bytes, such as an edited source, for a changed frame to refer to. */
  async add(bytes: Uint8Array): Promise<Contents> {
    const hash = createHash('sha256').update(bytes).digest('hex');
    await this.store(new Map([[hash, bytes]]));
    return { hash, bytes: bytes.length };
  }

  /** Sends contents in messages of about one piece each, however large or many they are. */
  async store(all: Capture['contents']): Promise<void> {
    const pieces: { contents: Contents; at: number; text: string }[] = [];
    let waitingBytes = 0;
    for (const [hash, bytes] of all) {
      if (this.stored.has(hash)) continue;
      this.stored.add(hash);
      for (let at = 0; (at === 0 || at < bytes.length) && !this.isStopped; at += PIECE_BYTES) {
        const piece = Buffer.from(bytes.buffer, bytes.byteOffset + at, Math.min(PIECE_BYTES, bytes.length - at));
        pieces.push({ contents: { hash, bytes: bytes.length }, at, text: piece.toString('base64') });
        if ((waitingBytes += piece.length + hash.length) < PIECE_BYTES) continue;
        await this.engine.call('storeContents', pieces.splice(0));
        waitingBytes = 0;
      }
    }
    if (pieces.length > 0) await this.engine.call('storeContents', pieces);
  }

  /** Builds a variant, and plays it once. */
  async prepare(variant: Variant): Promise<Prepared | Refusal> {
    return this.engine.call('prepareVariant', { id: await this.idOf(variant) });
  }

  /** Checks a variant's output against the captured hashes, or against the bytes that `reference` gives here. */
  async check(variant: Variant, reference?: Variant): Promise<OutputCheck | Refusal> {
    const id = await this.idOf(variant);
    return this.engine.call('checkVariant', { id, reference: reference && (await this.idOf(reference)) });
  }

  /** Takes one burst of whole frames. */
  async time(variant: Variant, { sliceNs = FRAME_SLICE_NS } = {}): Promise<RequestReply<'timeVariant'>> {
    return this.engine.call('timeVariant', { id: await this.idOf(variant), sliceNs });
  }

  /** Takes one burst of a launch and the wait for it, on the data that it had in the frame. */
  async timeLaunch(
    variant: Variant,
    step: number,
    { sliceNs = LAUNCH_SLICE_NS, launch = {} }: { sliceNs?: number; launch?: LaunchChange } = {},
  ): Promise<{ launchNs: number[] } | Refusal> {
    return this.engine.call('timeVariantLaunch', { id: await this.idOf(variant), step, sliceNs, launch });
  }

  /** Gives what a memory object holds, without padding. */
  async bytes(
    variant: Variant,
    memory: number,
    when: { before: number } | { after: number },
  ): Promise<Uint8Array | Refusal> {
    const [id, steps] = [await this.idOf(variant), 'before' in when ? when.before : when.after + 1];
    const bytes = new Uint8Array(regionBytes(variant.frame.objects[memory] as Memory));
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
      const piece = await this.engine.call('readVariantMemory', { id, memory, steps, at });
      if (isRefusal(piece)) return piece;
      Buffer.from(bytes.buffer).write(piece.text, at, 'base64');
    }
    return bytes;
  }

  /** Frees what no other variant uses. */
  async drop({ id }: Variant): Promise<void> {
    if (this.defined.delete(id)) await this.engine.call('dropVariant', { id });
  }

  enter(mode: GovernorMode): Promise<void> {
    return this.engine.call('enterGovernor', mode);
  }

  private async idOf({ id, frame, adapts }: Variant): Promise<number> {
    if (!this.defined.has(id)) await this.engine.call('defineVariant', { id, adapts, text: JSON.stringify(frame) });
    this.defined.add(id);
    return id;
  }
}

/** Sends a capture to the engine, and lets `use` play it. This is the engine's one job until `use` has settled. */
export function withPlayer<Value>(
  engine: Engine,
  { capture, ...setup }: PlayerSetup & { capture: Capture },
  use: (player: Player) => Promise<Value>,
): Promise<Value> {
  return engine.job(
    () => {},
    async () => {
      const player = new Player(engine, await engine.call('openPlayer', setup));
      try {
        await player.store(capture.contents);
        return await use(player);
      } finally {
        player.session.warnings.push(...(await engine.call('closePlayer', null).catch((): Warning[] => [])));
      }
    },
  );
}
