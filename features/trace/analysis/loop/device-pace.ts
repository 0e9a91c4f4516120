// A loop that only enqueues runs ahead of the device, so the host's times say nothing of its frames. Each then ends when
// the device has run its last command.
import type { Calls } from '../calls';
import { isEnqueue, Role } from '../meanings';
import { Sample } from '../numbers';
import type { Schedule } from '../split/schedule';
import type { Loop } from './loop';

/** The host's figure is false if a frame takes the device a quarter longer. Less may be the error of sampled times. */
const SLOWER = 1.25;

export function waitsIn(calls: Calls, call: number): boolean {
  return calls.blocks(call) || calls.roles[call] === Role.poll;
}

/** When the device has done each frame and all before it, or null if most frames wait for it. */
function doneEdges(
  calls: Calls,
  schedule: Schedule,
  { edgesNs, threads, otherLoopThreads }: Loop,
): Float64Array | null {
  const isOwn = new Uint8Array(calls.threadCount);
  for (const thread of threads) isOwn[thread] = 1;
  const hasOwnLoop = new Set(otherLoopThreads);
  const doneNs = new Float64Array(edgesNs.length);
  let [call, lastNs, waiting] = [0, 0, 0];
  for (let edge = 0; edge < edgesNs.length; edge++) {
    let waits = false;
    for (; call < calls.count && calls.startNs(call) < edgesNs[edge]!; call++) {
      const thread = calls.tables.calls.thread[call]!;
      // A helping thread may do the loop's waiting.
      waits ||= waitsIn(calls, call) && !hasOwnLoop.has(thread);
      if (isOwn[thread] && isEnqueue(calls.roles[call]!)) lastNs = Math.max(lastNs, schedule.endNs[call]!);
    }
    if (edge > 0 && waits && 2 * ++waiting >= edgesNs.length - 1) return null;
    doneNs[edge] = Math.min(calls.lastNs, Math.max(edgesNs[edge]!, Math.floor(lastNs)));
  }
  return doneNs;
}

export function atDevicePace(calls: Calls, schedule: Schedule, loop: Loop): Loop {
  const doneNs = loop.how === 'none' ? null : doneEdges(calls, schedule, loop);
  if (!doneNs) return loop;
  // Frames that the device had not done when the trace ended have no length.
  const unfinished = doneNs.findIndex((ns, edge) => ns >= calls.lastNs && loop.edgesNs[edge]! < ns);
  const edges = unfinished < 0 || unfinished === doneNs.length - 1 ? doneNs.length : unfinished;
  const [host, device, lag] = [new Sample(), new Sample(), new Sample()];
  for (let edge = 1; edge < edges; edge++) {
    host.add(loop.edgesNs[edge]! - loop.edgesNs[edge - 1]!);
    device.add(doneNs[edge]! - doneNs[edge - 1]!);
    lag.add(doneNs[edge]! - loop.edgesNs[edge]!);
  }
  // A device that keeps up may still be a frame behind, but it takes no longer over each than the host does.
  if (edges < 3 || lag.median() <= device.median() || device.median() <= SLOWER * host.median()) return loop;
  return {
    ...loop,
    edgesNs: doneNs.subarray(0, edges),
    enqueued: { edgesNs: loop.edgesNs.subarray(0, edges), medianNs: host.median() },
  };
}
