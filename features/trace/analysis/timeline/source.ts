// A trace as the timeline reads it: its calls, commands and frames as spans, and what each is called.
import { columnMemory } from '~/core/column-memory';
import { printable } from '~/core/text';
import { formatBytes, formatNs } from '~/core/units/format';
import type { Declared } from '~/features/kernel/analysis/declarations';
import { tracedParameters } from '~/features/kernel/analysis/traced-signature';
import { commandName, isEnqueue, meaningOf, Role, type Meaning } from '../meanings';
import { textFacts } from '~/core/session/trace/facts';
import { isEndedRange, rangeName } from '~/core/session/trace/marks';
import { NONE, OBJECT_KINDS } from '~/core/session/trace/tables';
import type { Trace, TraceData } from '~/core/session/trace';
import { firstWhere } from '../numbers';
import { TONES } from './model';
import type { Spans } from './packing';

const [WAIT, FRAME, LATE] = [TONES.indexOf('wait'), TONES.indexOf('frame'), TONES.indexOf('late')];

function tonesOf(count: number, tone: (row: number) => number): Uint8Array {
  const tones = new Uint8Array(columnMemory(count));
  for (let row = 0; row < count; row++) tones[row] = tone(row);
  return tones;
}

export class TraceSource {
  /** Each entry point's Role. */
  readonly roles: Uint8Array;
  /** The rows of `objects` that are queues. */
  readonly queues: number[] = [];
  private readonly names = new Map<number, string>();
  private readonly parameters = new Map<string, Declared[] | null>();
  /** By a program's row of `objects`. */
  private readonly foundSources = new Map<number, string>();
  private readonly rangeNames = new Map<number, string>();

  constructor(
    readonly trace: Trace,
    readonly data: TraceData,
  ) {
    this.roles = Uint8Array.from(trace.apis, (api) => meaningOf(api).role);
    const queue = OBJECT_KINDS.indexOf('queue');
    data.objects.kind.forEach((kind, object) => kind === queue && this.queues.push(object));
  }

  api(call: number): string {
    return this.trace.apis[this.data.calls.api[call]!]!;
  }

  meaning(call: number): Meaning {
    return meaningOf(this.api(call));
  }

  role(call: number): number {
    return this.roles[this.data.calls.api[call]!]!;
  }

  /** The queue that a call puts a command in, or NONE. */
  queueOf(call: number): number {
    const { calls, details } = this.data;
    const detail = calls.detail[call]!;
    return detail !== NONE && calls.status[call]! >= 0 && isEnqueue(this.role(call)) ? details.queue[detail]! : NONE;
  }

  /** The name is empty for an object that has none. */
  nameOf(object: number): string {
    return this.nameIn(this.data.objects.text[object] ?? NONE);
  }

  /** The name in an object's row of `texts`. */
  nameIn(text: number): string {
    if (!this.names.has(text)) this.names.set(text, textFacts(this.data, text).name ?? '');
    return this.names.get(text)!;
  }

  /** Takes the sources that a capture found for binaries, by the rows of `calls` that launched their kernels. */
  learnSources(sources: ReadonlyMap<number, string>): void {
    const known = this.foundSources.size;
    for (const [call, text] of sources)
      this.foundSources.set(this.data.objects.parent[this.data.calls.object[call]!]!, text);
    if (this.foundSources.size > known) this.parameters.clear();
  }

  /** A kernel's parameters, if its source is known. */
  parametersOf(kernel: number): Declared[] | null {
    const program = this.data.objects.parent[kernel]!;
    const key = `${program} ${this.nameOf(kernel)}`;
    if (!this.parameters.has(key)) {
      const trace = { header: this.trace, tables: this.data };
      this.parameters.set(key, tracedParameters(trace, kernel, this.foundSources.get(program)));
    }
    return this.parameters.get(key)!;
  }

  /** The name is empty unless the call is a launch. */
  kernelName(call: number): string {
    return this.role(call) === Role.kernel ? this.nameOf(this.data.calls.object[call]!) : '';
  }

  callTitle(call: number): string {
    return `${this.api(call)} ${this.kernelName(call)}`.trim();
  }

  commandTitle(call: number): string {
    const bytes = this.data.details.bytes[this.data.calls.detail[call]!];
    const verb = commandName(this.api(call));
    return this.kernelName(call) || (bytes ? `${verb} ${formatBytes(bytes)}` : verb);
  }

  queueName(queue: number): string {
    return `Queue ${this.queuePlace(queue) + 1}`;
  }

  private callTones(): Uint8Array {
    const { startNs, durationNs, api, detail } = this.data.calls;
    const { commands, details } = this.data;
    const byApi = this.trace.apis.map((name) => TONES.indexOf(meaningOf(name).cost));
    const tones = tonesOf(api.length, (call) => byApi[api[call]!]!);
    // A blocking transfer that mostly waited for earlier work must not look like a slow transfer.
    commands.call.forEach((call, row) => {
      const waitedNs = commands.startNs[row]! - startNs[call]!;
      if (details.blocking[detail[call]!] && waitedNs > durationNs[call]! / 2) tones[call] = WAIT;
    });
    return tones;
  }

  /** These four work the tones out unless they are given. */
  callSpans(tones = this.callTones()): Spans {
    const { startNs, durationNs, thread } = this.data.calls;
    return {
      startNs,
      untilNs: durationNs,
      durations: true,
      tones,
      label: (call) => this.callTitle(call),
      groups: this.trace.threads.length,
      group: (call) => thread[call]!,
    };
  }

  /** A command with unsound stamps has no place in time, and is left out. */
  commandSpans(tones?: Uint8Array): Spans {
    const { call, startNs, endNs } = this.data.commands;
    const { api } = this.data.calls;
    const byApi = this.trace.apis.map((name) => TONES.indexOf(meaningOf(name).commandCost));
    const isSound = (row: number): boolean =>
      call[row] !== NONE && Number.isFinite(endNs[row]! - startNs[row]!) && startNs[row]! <= endNs[row]!;
    return {
      startNs,
      untilNs: endNs,
      durations: false,
      tones: tones ?? tonesOf(call.length, (row) => byApi[api[call[row]!]!]!),
      label: (row) => this.commandTitle(call[row]!),
      groups: this.queues.length,
      group: (row) => (isSound(row) ? this.queuePlace(this.queueOf(call[row]!)) : NONE),
    };
  }

  /** `flagged` has the rows of the frames that are late or slow. */
  frameSpans(flagged: Iterable<number>, tones?: Uint8Array): Spans {
    const { startNs, endNs } = this.data.frames;
    if (!tones) {
      tones = tonesOf(startNs.length, () => FRAME);
      for (const row of flagged) tones[row] = LATE;
    }
    const looped = this.trace.frames.loop !== 'none';
    return {
      startNs,
      untilNs: endNs,
      durations: false,
      tones,
      label: (row) => `Frame ${this.trace.frames.warmUp + row + 1}: ${formatNs(endNs[row]! - startNs[row]!)}`,
      groups: 1,
      group: (row) => (looped && startNs[row]! <= endNs[row]! ? 0 : NONE),
    };
  }

  /** A range has the colour of a frame, since it is no kind of cost. One that never ended is left out. */
  rangeSpans(tones?: Uint8Array): Spans {
    const { startNs, durationNs, thread, name } = this.data.marks;
    return {
      startNs,
      untilNs: durationNs,
      durations: true,
      tones: tones ?? tonesOf(startNs.length, () => FRAME),
      label: (mark) => {
        if (!this.rangeNames.has(name[mark]!)) this.rangeNames.set(name[mark]!, printable(rangeName(this.data, mark)));
        return this.rangeNames.get(name[mark]!)!;
      },
      groups: this.trace.threads.length,
      group: (mark) => (isEndedRange(this.data, mark) ? thread[mark]! : NONE),
    };
  }

  private queuePlace(queue: number): number {
    const { queues } = this;
    const place = queues[0] === queue ? 0 : firstWhere(queues.length, (at) => queues[at]! >= queue);
    return queues[place] === queue ? place : NONE;
  }
}
