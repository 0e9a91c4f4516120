// Which memory each command uses, and so which earlier calls a frame depends on.
import { CL } from '~/core/opencl-constants';
import { NONE } from '~/core/session/trace/tables';
import type { Calls } from '~/features/trace/analysis/calls';
import { ArgumentFollower, type KernelArgument } from '~/features/trace/analysis/kernel-arguments';
import { Role } from '~/features/trace/analysis/meanings';
import { actionsIn, isCommand, type CallRange } from './actions';

/** `root` is the row of the memory behind `object`, which may be that very one. */
export interface Use {
  call: number;
  object: number;
  root: number;
  /** A kernel that writes to read-only memory breaks OpenCL's rules, but most drivers let it. */
  writes: 'no' | 'not-by-rights' | 'maybe';
}

export class Uses {
  readonly argumentsAt = new Map<number, KernelArgument[]>();
  /** They are in the order of their calls. */
  readonly list: Use[] = [];
  readonly byRoot = new Map<number, Use[]>();

  constructor(
    private readonly calls: Calls,
    process: number,
    range: CallRange,
  ) {
    const follower = new ArgumentFollower(calls);
    const { calls: table, details, objects } = calls.tables;
    for (const [call, action] of actionsIn(calls, process, range)) {
      if (action === 'launch') {
        this.argumentsAt.set(call, follower.at(call));
        for (const { detail } of this.argumentsAt.get(call)!) {
          const object = details.other[detail] ?? NONE;
          this.add(call, object, objects.flags[object]! & CL.MEM_READ_ONLY ? 'not-by-rights' : 'maybe');
        }
      } else if (isCommand(calls, call) && action !== 'marker') {
        const isMap = calls.roles[call] === Role.map || calls.roles[call] === Role.unmap;
        const onlyReads = action === 'read' || (isMap && details.flags[table.detail[call]!] === CL.MAP_READ);
        this.add(call, calls.other(call), 'no');
        this.add(call, table.object[call]!, onlyReads ? 'no' : 'maybe');
      }
    }
  }

  rootOf(object: number): number {
    const parent = this.calls.tables.objects.parent[object] ?? NONE;
    return parent === NONE || parent >= object ? object : this.rootOf(parent);
  }

  within(root: number, { from, to }: CallRange): Use[] {
    return this.byRoot.get(root)?.filter(({ call }) => call >= from && call < to) ?? [];
  }

  private add(call: number, object: number, writes: Use['writes']): void {
    if (!this.calls.isMemory(object)) return;
    const use = { call, object, root: this.rootOf(object), writes };
    this.list.push(use);
    if (!this.byRoot.get(use.root)?.push(use)) this.byRoot.set(use.root, [use]);
  }
}
