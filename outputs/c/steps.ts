// Writes the steps of a frame, in the order in which they are to run.
import type { Contents } from '~/core/session/captured/objects';
import type { KernelArgument, Step, StepOf } from '~/core/session/captured/steps';
import { bitNames, MIGRATION_FLAGS } from '~/features/trace/analysis/opencl-names';
import { copyLines, fillLines, mapLines, svmPointer, transferLines, unmapLine, type Call } from './commands';
import { assigned, checked, flagsOf, sizes, type Draft } from './draft';
import { varying, type Statement } from './fold';
import { makingOf, releaseLine } from './objects';
import type { Turn } from './order';
import { comment, valueLiteral } from './text';

type Command = Step & { queue: number; waitsFor: number[] };

/** These are made once for all runs, even where the program made them in every frame. */
export const MADE_ONCE: ReadonlySet<string> = new Set(['queue', 'program', 'kernel']);

export class StepWriter {
  /** These lines must come before each run. */
  readonly preparations: string[] = [];
  readonly released = new Set<number>();
  private readonly steps: readonly Step[];
  private readonly awaited: ReadonlySet<number>;
  /** The place in `event` of each step that has one. */
  private readonly events = new Map<number, number>();
  /** The entry of `output` for each map that is open. */
  private readonly mappings = new Map<number, string>();
  /** What each kernel's arguments are set to. */
  private readonly argumentLines = new Map<number, string[]>();
  private readonly lastKernels = new Map<number, string>();

  constructor(
    private readonly draft: Draft,
    private readonly siteOf: (call: number) => string | null,
  ) {
    this.steps = draft.capture.frame.steps;
    this.awaited = new Set(
      this.steps.flatMap((step, number) => [
        ...('waitsFor' in step ? step.waitsFor : []),
        ...(step.kind === 'map' && !step.blocking ? [number] : []),
      ]),
    );
  }

  get eventCount(): number {
    return this.events.size;
  }

  statement(turn: Turn): Statement {
    if ('signal' in turn) return { lines: [this.signal(turn.signal)], site: null };
    const step = this.steps[turn.step]!;
    return { lines: this.lines(step, turn.step), site: this.siteOf(step.call) };
  }

  /** Unmaps what the frame leaves mapped. */
  closingLines(): string[] {
    return [...this.mappings.keys()].flatMap((map) => {
      const step = this.steps[map] as StepOf<'map'>;
      if (this.released.has(step.from.memory)) return [];
      const at = { ...this.callOf({ ...step, waitsFor: [] }, -1), queue: 'support_queue' };
      return [...this.unmap(at, map, null), checked('clFinish', at.queue)];
    });
  }

  /** Says which kernel last had this memory, since that is the first to suspect. */
  lastUse(memory: number): string {
    const kernel = this.lastKernels.get(memory);
    return kernel === undefined ? '' : `, last used by the kernel ${kernel}`;
  }

  private event(step: number): string {
    if (!this.events.has(step)) this.events.set(step, this.events.size);
    return `event[${varying(this.events.get(step)!)}]`;
  }

  private waitList(steps: readonly number[]): string {
    const events = steps.map((step) => this.event(step));
    if (events.length < 2) return events.length === 0 ? '0, NULL' : `1, &${events[0]}`;
    return `${events.length}, (cl_event[]){${events.join(', ')}}`;
  }

  private signal(event: number): string {
    return checked('clSetUserEventStatus', this.event(event), 'CL_COMPLETE');
  }

  private callOf(step: Command, number: number): Call {
    const { draft } = this;
    const site = this.siteOf(step.call);
    return {
      draft,
      queue: draft.name(step.queue),
      events: `${this.waitList(step.waitsFor)}, ${this.awaited.has(number) ? `&${this.event(number)}` : 'NULL'}`,
      describe: (entryPoint, memory) => ({
        name: `${entryPoint} of ${draft.name(memory)}${site ? ` at ${site}` : ''}${this.lastUse(memory)}`,
        memory,
        followsKernel: this.lastKernels.has(memory),
      }),
    };
  }

  private lines(step: Step, number: number): string[] {
    switch (step.kind) {
      case 'create':
        return this.create(step.object);
      case 'release':
        return this.release(step.object);
      case 'flush':
        return [checked('clFlush', this.draft.name(step.queue))];
      case 'finish':
        return [checked('clFinish', this.draft.name(step.queue))];
      case 'wait':
        return step.waitsFor.length > 0 ? [checked('clWaitForEvents', this.waitList(step.waitsFor))] : [];
      case 'user-event':
        return assigned(this.event(number), 'clCreateUserEvent', 'context');
      case 'signal':
        return [this.signal(step.event)];
      default:
        return this.command(step as Command, number);
    }
  }

  private command(step: Command, number: number): string[] {
    const at = this.callOf(step, number);
    switch (step.kind) {
      case 'launch':
        return this.launch(at, step);
      case 'read':
      case 'write':
        return transferLines(at, step);
      case 'copy':
        return copyLines(at, step);
      case 'fill':
        return fillLines(at, step);
      case 'map': {
        const { lines, mapping } = mapLines(at, step);
        this.mappings.set(number, mapping);
        return lines;
      }
      case 'unmap':
        return this.unmap(at, step.map, step.given);
      case 'migrate':
        return this.migrate(at, step);
      default:
        return [checked(`clEnqueue${step.kind === 'barrier' ? 'Barrier' : 'Marker'}WithWaitList`, at.queue, at.events)];
    }
  }

  private create(object: number): string[] {
    const { draft } = this;
    if (MADE_ONCE.has(draft.objects[object]!.kind)) return [comment(`The program made ${draft.name(object)} here.`)];
    const { create, prepare, fill } = makingOf(draft, object);
    this.preparations.push(...prepare);
    return [...create, ...fill];
  }

  private release(object: number): string[] {
    const { kind } = this.draft.objects[object]!;
    if (kind === 'queue') return [checked('clFlush', this.draft.name(object))];
    // Shared memory is freed after the frame, since clSVMFree does not wait for the commands that use it.
    if (MADE_ONCE.has(kind) || kind === 'svm') return [];
    this.released.add(object);
    return [releaseLine(this.draft, object)];
  }

  private argumentLine(kernel: string, index: number, argument: KernelArgument): string {
    const { pointerBytes } = this.draft;
    const mayBeNull =
      argument.kind === 'local'
        ? argument.bytes === pointerBytes
        : argument.kind === 'value' && argument.hex === '00'.repeat(pointerBytes);
    const set = (size: string, address: string): string =>
      checked(mayBeNull ? 'set_arg_or_null' : 'clSetKernelArg', kernel, index, size, address);
    if (argument.kind === 'null') return set('sizeof(cl_mem)', 'NULL');
    if (argument.kind === 'local') return set(varying(argument.bytes), 'NULL');
    if (argument.kind === 'value') {
      const { size, address } = valueLiteral(argument.hex, varying);
      return set(size, address);
    }
    const { object, offset } = argument;
    const { kind } = this.draft.objects[object]!;
    if (kind === 'svm')
      return checked('clSetKernelArgSVMPointer', kernel, index, svmPointer(this.draft, object, offset));
    return set(kind === 'sampler' ? 'sizeof(cl_sampler)' : 'sizeof(cl_mem)', `&${this.draft.name(object)}`);
  }

  /** An argument is set only where it differs from the last launch's. */
  private launch({ draft, queue, events }: Call, step: StepOf<'launch'>): string[] {
    const [name, kernel] = [draft.name(step.kernel), draft.objects[step.kernel]!];
    const lines = step.args.map((argument, index) => this.argumentLine(name, index, argument));
    const last = this.argumentLines.get(step.kernel) ?? [];
    this.argumentLines.set(step.kernel, lines);
    for (const argument of step.args) {
      if (argument.kind === 'object' && kernel.kind === 'kernel') this.lastKernels.set(argument.object, kernel.name);
    }
    const ranges = [step.offset, step.global, step.local].map((values) => (values ? sizes(values) : 'NULL'));
    return [
      ...lines.filter((line, index) => line !== last[index]),
      checked('clEnqueueNDRangeKernel', queue, name, step.global.length, ...ranges, events),
    ];
  }

  private unmap(at: Call, map: number, given: Contents | null): string[] {
    const step = this.steps[map] as StepOf<'map'>;
    const mapping = this.mappings.get(map)!;
    const { memory } = step.from;
    const layout = { size: this.draft.hostSize(memory, step.region) };
    const input =
      given && given.hash !== step.got?.hash && this.draft.input(`${this.draft.name(memory)}_written`, given, layout);
    const uses = [
      ...(step.got ? [`check(&${mapping});`] : []),
      ...(input ? [`write_mapped(&${mapping}, &${input});`] : []),
    ];
    const waits = !step.blocking && uses.length > 0 ? [checked('clWaitForEvents', this.waitList([map]))] : [];
    this.mappings.delete(map);
    return [...waits, ...uses, unmapLine(at, step, mapping)];
  }

  /** Shared memory migrates only from OpenCL 2.1 on, and that is no more than a hint. */
  private migrate({ draft, queue, events }: Call, step: StepOf<'migrate'>): string[] {
    const names = step.objects.flatMap((object) => (draft.objects[object]!.kind === 'svm' ? [] : draft.name(object)));
    if (names.length === 0) return [checked('clEnqueueMarkerWithWaitList', queue, events)];
    const flags = flagsOf('CL_MIGRATE_MEM_OBJECT_', bitNames(step.flags, MIGRATION_FLAGS));
    return [
      checked('clEnqueueMigrateMemObjects', queue, names.length, `(cl_mem[]){${names.join(', ')}}`, flags, events),
    ];
  }
}
