import type { RunMessage } from '~/core/protocol/messages';
import type { Progress, SessionEvent } from '~/core/session/events';
import { appendRows, emptyTables, type Row, type Tables } from '~/core/session/tables';
import type { StampRow } from '../worker/event-reader';
import type { Burst } from '../worker/messages';
import type { CellKey } from './cell';

/** Where a run sends its rows, events and progress: to the client. */
export interface RunSink {
  send(message: RunMessage): void;
  /** Settles once the client has drawn what it was sent. */
  pause(): Promise<void>;
  signal: AbortSignal;
}

const UPDATE_INTERVAL_NS = 700e6;

type BurstPlace = Omit<Row<'bursts'>, 'burst' | keyof Burst | keyof CellKey>;

/** Collects a run's rows, and passes them on only while nothing is being timed. */
export class Journal {
  /** Every launch whose timestamps were judged. */
  readonly stamps: StampRow[] = [];
  private pending = emptyTables();
  private bursts = 0;
  private updatedNs = 0;

  constructor(
    private readonly sink: RunSink,
    readonly elapsedNs: () => number,
  ) {}

  tell(event: SessionEvent): void {
    this.sendRows();
    this.sink.send({ type: 'session', event });
  }

  sendRows(): void {
    this.sink.send({ type: 'rows', rows: this.pending });
    this.pending = emptyTables();
  }

  add(rows: Partial<Tables>): void {
    appendRows(this.pending, rows);
  }

  addStamps(burst: number, stamps: readonly StampRow[]): void {
    this.stamps.push(...stamps);
    this.add({ stamps: stamps.map((row) => ({ burst, ...row })) });
  }

  addBurst(
    key: CellKey,
    place: BurstPlace,
    { cpu, pageFaults, systemNs, userNs, runs, first, samples, stamps, ...more }: Burst,
  ): void {
    const burst = this.bursts++;
    this.add({
      bursts: [{ burst, ...key, governor: key.governor ?? '', ...place, cpu, pageFaults, systemNs, userNs, runs }],
      samples: [
        ...Object.entries(first ?? {}).map(([metric, ns]) => ({ burst, metric, phase: 'first', ns })),
        ...Object.entries(samples).flatMap(([metric, values]) =>
          values.map((ns) => ({ burst, metric, phase: 'warm', ns })),
        ),
      ],
      launches: more.launches.map(({ timeNs, ns }) => ({
        burst,
        timeNs: Math.round(place.endNs - (more.nowNs - timeNs)),
        ns: Math.round(ns),
      })),
    });
    this.addStamps(burst, stamps);
  }

  /** Reports progress, and waits for the client to draw. */
  async update(progress: Progress): Promise<void> {
    this.sink.send({ type: 'progress', progress });
    await this.sink.pause();
    this.updatedNs = this.elapsedNs();
  }

  get updateIsDue(): boolean {
    return this.elapsedNs() - this.updatedNs >= UPDATE_INTERVAL_NS;
  }
}
