// What each program costs before its kernels first run.
import { NONE } from '~/core/session/trace/tables';
import { commandOf, type Calls } from '~/features/trace/analysis/calls';
import type { Kernels } from '~/features/trace/analysis/kernels';
import { Role } from '~/features/trace/analysis/meanings';
import { LONGEST_ROUND_TRIP_NS } from '~/features/trace/analysis/split/untimed-commands';

export interface ProgramCost {
  /** This is a row of `objects`. What was linked counts for the program that it went into. */
  program: number;
  /** The time in the calls that build it, fetch its binary and create its kernels, and the longest of those calls. */
  buildNs: number;
  call: number;
  /** The time for which the host waited on an idle device for the first launches of its kernels. */
  deferredNs: number;
  /** The names of its kernels, with the launched ones first. */
  kernels: string[];
  isFromBinary: boolean;
}

export interface BuildCosts {
  programs: ProgramCost[];
  /** Builds on several threads may overlap, and count once in this. */
  buildNs: number;
  deferredNs: number;
  /** This is the first launch that was held up the longest, or NONE. */
  deferredCall: number;
}

/** Later kinds of launch are not looked at, which bounds the memory for a program whose work sizes keep changing. */
const MOST_FIRST_LAUNCHES = 4096;
const MOST_NAMES = 64;

/** Gives the time in a stretch that some thread spent in a launch or a wait. The host may do its own work in the rest. */
function heldNs(calls: Calls, launch: number, fromNs: number, toNs: number): number {
  let ns = 0;
  for (let call = launch; call < calls.count && calls.startNs(call) < toNs && fromNs < toNs; call++) {
    const role = calls.roles[call];
    if (role !== Role.kernel && role !== Role.flush && !calls.blocks(call)) continue;
    ns += Math.max(0, Math.min(toNs, calls.endNs(call)) - Math.max(fromNs, calls.startNs(call)));
    fromNs = Math.max(fromNs, calls.endNs(call));
  }
  return ns;
}

/** Covers the calls that start before `endNs`. Some drivers compile a kernel at its first launch with each work size. */
export function buildCosts(calls: Calls, kernels: Kernels, endNs: number): BuildCosts {
  const { objects, commands } = calls.tables;
  const costs = new Map<number, ProgramCost>();
  const costOf = (program: number, call: number): ProgramCost => {
    if (!costs.has(program)) {
      const isFromBinary = calls.objectFacts(program).origin === 'binary';
      costs.set(program, { program, buildNs: 0, call, deferredNs: 0, kernels: [], isFromBinary });
    }
    return costs.get(program)!;
  };
  const total = { buildNs: 0, deferredNs: 0, deferredCall: NONE };
  const launched = new Set<number>();
  let [builtToNs, idleFromNs, longestNs] = [0, 0, 0];
  for (let call = 0, end = calls.firstFrom(endNs), row = 0; call < end; call++) {
    const [role, object] = [calls.roles[call]!, calls.tables.calls.object[call]!];
    const { operation } = calls.meaning(call);
    if (object !== NONE && (role === Role.build || operation === 'query-program' || operation === 'create-kernel')) {
      const cost = costOf(calls.kindOf(object) === 'kernel' ? objects.parent[object]! : object, call);
      const ns = Math.max(0, Math.min(endNs, calls.endNs(call)) - Math.max(builtToNs, calls.startNs(call)));
      builtToNs = Math.max(builtToNs, calls.endNs(call));
      total.buildNs += ns;
      cost.buildNs += ns;
      if (calls.durationNs(call) > calls.durationNs(cost.call)) cost.call = call;
    }
    while (commands.call[row]! < call) row++;
    const isTimed = commands.call[row] === call && commands.fault[row] === 0;
    const key = role === Role.kernel ? kernels.numberOf(call) + kernels.list.length * (calls.text(call) + 1) : NONE;
    if (key !== NONE && launched.size < MOST_FIRST_LAUNCHES && !launched.has(key)) {
      launched.add(key);
      const fromNs = Math.max(idleFromNs, builtToNs, calls.startNs(call), awaitedEndNs(calls, call));
      const waitedNs = isTimed ? heldNs(calls, call, fromNs, Math.min(endNs, commands.startNs[row]!)) : 0;
      const ns = Math.max(0, waitedNs - LONGEST_ROUND_TRIP_NS);
      if (ns > longestNs) [longestNs, total.deferredCall] = [ns, call];
      costOf(objects.parent[object] ?? NONE, call).deferredNs += ns;
      total.deferredNs += ns;
    }
    if (isTimed) idleFromNs = Math.max(idleFromNs, commands.endNs[row]!);
  }
  nameKernels(calls, kernels, costs);
  joinLinked(calls, costs);
  return { programs: [...costs.values()], ...total };
}

function nameKernels(calls: Calls, kernels: Kernels, costs: Map<number, ProgramCost>): void {
  const { objects } = calls.tables;
  const launchedNames = new Set(kernels.list.map(({ name }) => name));
  for (let object = 0; object < objects.kind.length; object++) {
    const cost = calls.kindOf(object) === 'kernel' ? costs.get(objects.parent[object]!) : undefined;
    const name = cost && calls.objectFacts(object).name?.slice(0, 200);
    if (!name || cost.kernels.includes(name) || cost.kernels.length >= MOST_NAMES) continue;
    if (launchedNames.has(name)) cost.kernels.unshift(name);
    else cost.kernels.push(name);
  }
}

function joinLinked(calls: Calls, costs: Map<number, ProgramCost>): void {
  for (const cost of costs.values()) {
    for (const input of calls.objectFacts(cost.program).inputs ?? []) {
      const part = input < cost.program ? costs.get(input) : undefined;
      if (!part) continue;
      cost.buildNs += part.buildNs;
      if (calls.durationNs(part.call) > calls.durationNs(cost.call)) cost.call = part.call;
      costs.delete(input);
    }
  }
}

/** A launch that waits for a user event, or for another command that was not timed, may be held up by that. */
function awaitedEndNs(calls: Calls, launch: number): number {
  const { endNs } = calls.tables.commands;
  return calls
    .events(launch)
    .reduce((last, event) => Math.max(last, endNs[commandOf(calls.tables, event)] || Infinity), 0);
}
