// Makes a trace's summary from its tables. docs/method.md explains the method.
import type { RecordedTrace } from '~/core/session/trace/header';
import type { TraceSettings } from '~/core/session/trace/launch';
import type { FrameTable, TraceSummary } from '~/core/session/trace/summary';
import { NONE } from '~/core/session/trace/tables';
import { Calls } from './calls';
import { divideHostTime } from './host';
import { Kernels } from './kernels';
import { findLoop, loopFacts } from './loop';
import { partEstimates, traceNotes } from './notes';
import { sitesToKeep } from './sites/kept';
import { estimateDeferred } from './split/deferred-allocation';
import { findRunOrders } from './split/run-order';
import { splitTime } from './split';
import { Schedule } from './split/schedule';
import { bufferRows } from './tables/buffer-rows';
import { entryPointRows, failureRows } from './tables/entry-points';
import { busyTime, frameTimes } from './tables/frame-times';
import { kernelRows } from './tables/kernel-rows';
import { lineRows } from './tables/line-rows';
import { findLeaks, liveMemory } from './tables/memory';
import { rangeRows } from './tables/range-rows';
import { atDevicePace } from './loop/device-pace';
import { withDisturbed } from './loop/disturbed';
import { LoopRange } from './loop/range';
import { withoutWarmUp } from './loop/warm-up';
import { WorkSizes } from './work-sizes';

const MAX_ROWS = 200;

export function analyseTrace(
  trace: RecordedTrace,
  { frameKernel, frameLoop }: Pick<TraceSettings, 'frameKernel' | 'frameLoop'>,
): { summary: TraceSummary; frames: FrameTable } {
  const calls = new Calls(trace);
  const kernels = new Kernels(calls);
  const sized = new WorkSizes(calls, kernels);
  const found = findLoop(calls, kernels, frameKernel, frameLoop);
  const schedule = new Schedule(calls, sized);
  const loop = withDisturbed(withoutWarmUp(calls, sized, atDevicePace(calls, schedule, found)), trace.header);
  const range = new LoopRange(calls, loop);

  estimateDeferred(calls, schedule);
  const orders = findRunOrders(calls, schedule);
  const split = splitTime(calls, schedule, orders, loop, sized.list.length);
  const host = divideHostTime(calls, loop, split.frames, split.host);

  const times = frameTimes(split.frames, host, loop);
  // A loop that keeps a pace has shown which of its readings is the frame.
  if (times.paced && loop.other?.loop === 'outer') loop.other = null;

  const lists = {
    calls: entryPointRows(calls, range),
    kernels: kernelRows(calls, sized, schedule, range, split.loop.kernelsNs),
    buffers: bufferRows(calls, schedule, range),
    leaks: findLeaks(calls, { ...loop, ...loop.enqueued }),
    failures: failureRows(calls),
    ranges: rangeRows(calls, loop, range, (part) => splitTime(calls, schedule, orders, part, sized.list.length).frames),
  };
  const omitted = (list: keyof typeof lists): number => lists[list].splice(MAX_ROWS).length;
  const inputs = { calls, schedule, loop, range, totals: split.loop, frameKernel, kernels: lists.kernels };
  const summary: TraceSummary = {
    frames: {
      ...times,
      ...loopFacts(loop),
      loop: loop.how,
      thread: loop.threads[0] ?? NONE,
      estimates: partEstimates(inputs),
    },
    startUp: loop.how === 'none' || calls.beginsMidway ? null : split.startUp,
    shutDown: loop.how === 'none' || calls.endsMidway ? null : split.shutDown,
    memory: liveMemory(calls),
    busy: busyTime(schedule, orders, range),
    notes: traceNotes(inputs),
    ...lists,
    lines: [],
    sites: [],
    omitted: {
      calls: omitted('calls'),
      kernels: omitted('kernels'),
      buffers: omitted('buffers'),
      leaks: omitted('leaks'),
      failures: omitted('failures'),
      ranges: omitted('ranges'),
    },
  };
  summary.lines = lineRows(trace.tables, split.sites, summary.frames);
  summary.sites = sitesToKeep(trace.tables, summary);
  return { summary, frames: split.frames };
}
