// Tells which of a trace's calls a replay repeats, and as what kind of step.
import type { Step } from '~/core/session/captured/steps';
import { NONE } from '~/core/session/trace/tables';
import type { Calls } from '~/features/trace/analysis/calls';
import { isEnqueue, Role } from '~/features/trace/analysis/meanings';

const CL_EVENT_COMMAND_EXECUTION_STATUS = 0x11d3;

/** A poll may become a wait. A `foreign` command is one that no step can stand for. */
export type Action = Step['kind'] | 'poll' | 'foreign';

const BY_ROLE: Record<number, Action> = {
  [Role.signal]: 'signal',
  [Role.create]: 'create',
  [Role.release]: 'release',
  [Role.flush]: 'flush',
  [Role.finish]: 'finish',
  [Role.wait]: 'wait',
  [Role.free]: 'marker',
  [Role.write]: 'write',
  [Role.read]: 'read',
  [Role.map]: 'map',
  [Role.unmap]: 'unmap',
};

function copyAction(calls: Calls, call: number): Action {
  const { operation, flags } = calls.meaning(call);
  if (flags === 'migration') return 'migrate';
  if (operation === 'hand-over') return 'marker';
  const [to, from] = [calls.tables.calls.object[call]!, calls.other(call)];
  if (operation === 'fill') return to === NONE ? 'foreign' : 'fill';
  if (to !== NONE && from !== NONE) return 'copy';
  if (operation !== 'copy-pointers' || to === from) return 'foreign';
  return to === NONE ? 'read' : 'write';
}

/** Gives null for a call that only takes the host's time. */
export function actionOf(calls: Calls, call: number): Action | null {
  const role = calls.roles[call]!;
  const { operation, launchesKernel } = calls.meaning(call);
  const { calls: table, details } = calls.tables;
  if (table.status[call]! < 0) return null;
  if (operation === 'create-user-event') return 'user-event';
  if (role === Role.poll)
    return details.flags[table.detail[call]!] === CL_EVENT_COMMAND_EXECUTION_STATUS ? 'poll' : null;
  if (role === Role.kernel) return launchesKernel ? 'launch' : 'foreign';
  if (role === Role.marker) return operation === 'barrier' ? 'barrier' : 'marker';
  if (role === Role.copy) return copyAction(calls, call);
  return BY_ROLE[role] ?? null;
}

/** The calls from `from` up to `to`, but for that one. */
export interface CallRange {
  from: number;
  to: number;
}

/** The calls of one process that do something. */
export function* actionsIn(calls: Calls, process: number, { from, to }: CallRange): Generator<[number, Action]> {
  for (let call = from; call < to; call++) {
    const action = calls.processOf(calls.tables.calls.thread[call]!) === process && actionOf(calls, call);
    if (action) yield [call, action];
  }
}

export function isCommand(calls: Calls, call: number): boolean {
  return isEnqueue(calls.roles[call]!);
}
