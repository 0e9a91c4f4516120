import type { AnalysisThread } from '~/electron/analysis/thread';
import type { Decoder, DecoderOptions } from '../analysis/decoder';
import type { jobs } from '../jobs';

/** Beyond this many bytes of records that wait for the thread, the engine is held back. */
const MOST_WAITING_BYTES = 16 * 2 ** 20;

/** Decodes and analyses one trace on the analysis thread, which it keeps until the final analysis or `close`. */
export class ThreadDecoder implements Decoder {
  /** Settles once the thread has started. The program waits for that, so that the two do not compete. */
  readonly ready: Promise<unknown>;
  /** Whether the final analysis has failed, so that only the recovery file has the whole trace. */
  hasFailed = false;
  private readonly job;
  private release: (() => void) | null;
  private waitingBytes = 0;
  /** Why some records could not be decoded. An analysis without them would be wrong. */
  private decodingError: unknown;

  constructor(analysis: AnalysisThread) {
    this.job = analysis.jobs<typeof jobs>();
    this.release = analysis.keep();
    this.ready = this.job('resetDecoder', null);
  }

  /** Failures are left for `analyse` to report, here and in `push`. */
  begin(options: DecoderOptions): Decoder {
    this.job('resetDecoder', options).catch(() => {});
    return this;
  }

  push(bytes: Uint8Array): Promise<unknown> | void {
    const { length } = bytes;
    this.waitingBytes += length;
    // A view would cross with the whole of its buffer.
    const decoding = this.job('decode', new Uint8Array(bytes))
      .catch((error: unknown) => void (this.decodingError ??= error))
      .finally(() => (this.waitingBytes -= length));
    if (this.waitingBytes > MOST_WAITING_BYTES) return decoding;
  }

  readonly unresolved: Decoder['unresolved'] = () => this.job('unresolved', undefined);

  readonly analyse: Decoder['analyse'] = async (request) => {
    try {
      // The thread answers in order, so every earlier push has settled by now.
      const decoded = await this.job('analyse', request);
      if (this.decodingError) throw this.decodingError;
      if (request.end) await this.close();
      return decoded;
    } catch (error) {
      this.hasFailed = Boolean(request.end);
      throw this.decodingError ?? error;
    }
  };

  async close(): Promise<void> {
    const { release } = this;
    this.release = null;
    if (release) await this.job('resetDecoder', null).then(release, release);
  }
}
