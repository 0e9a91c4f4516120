// Makes a capture from a trace. docs/method.md explains how.
import { messageOf } from '~/core/errors';
import { capturedFrameSchema, type Capture } from '~/core/session/captured';
import { checkCapture } from '~/core/session/captured/check';
import type { NoCaptureCause } from '~/core/session/captured/summary';
import type { Trace } from '~/core/session/trace';
import type { RecordedTrace } from '~/core/session/trace/header';
import type { CapturedRecords } from '~/features/trace/analysis/records/captured';
import { assemble } from './assemble';
import { chooseFrame } from './choose';
import { Frames } from './frames';
import { MemoryStates } from './memory-states';
import { OMISSIONS } from './omissions';
import { Store, type Hash } from './store';
import { Uses } from './uses';

const NO_RECORDS = { limitBytes: 0, stretches: [], programs: new Map(), samplers: new Map(), images: new Map() };

/** `fault` says what was wrong with a frame that could not be put together. */
export type Captured = { capture: Capture } | { cause: NoCaptureCause; fault?: string };

function chosenCapture(recorded: RecordedTrace, trace: Trace, records: CapturedRecords, hash: Hash): Captured {
  const frames = new Frames(recorded, trace);
  const ordinary = frames.sample(records.stretches);
  const choice = chooseFrame(frames, records.stretches, ordinary);
  if (typeof choice === 'string') return { cause: choice };
  const { stretch, captured: range } = choice;
  const store = new Store(hash);
  const uses = new Uses(frames.calls, frames.process, {
    from: Math.min(range.from, choice.from),
    to: Math.max(range.to, choice.to),
  });
  const states = new MemoryStates(stretch, uses, store);
  const captured = { calls: stretch.calls, states, from: states.leadInStart(frames, choice), since: range.from };
  const capture = assemble({ frames, span: choice, ordinary, uses, store, records, captured });
  if (choice.isPart) capture.frame.omissions.push({ call: null, what: OMISSIONS.part });
  capturedFrameSchema.parse(capture.frame);
  checkCapture(capture);
  return { capture };
}

/** Gives a typical frame of those whose contents the tracer took, or why there is none. The trace outlasts any failure here. */
export function captureOf(
  recorded: RecordedTrace,
  trace: Trace,
  records: () => CapturedRecords | null,
  hash: Hash,
): Captured {
  try {
    return chosenCapture(recorded, trace, records() ?? NO_RECORDS, hash);
  } catch (error) {
    return { cause: 'unsound', fault: messageOf(error) };
  }
}

/**
 * Gives a frame of a trace that has no capture: the one that holds `call`, or else a typical one. Its arguments, sizes and
 * gaps are the traced ones. Memory has no contents, writes give zeros, and there is no output to compare with. A trace lacks
 * binaries, pitches and samplers' modes too. It is null if no frame enqueues anything.
 */
export function frameFromTrace(recorded: RecordedTrace, trace: Trace, hash: Hash, call?: number): Capture | null {
  const frames = new Frames(recorded, trace);
  const ordinary = frames.sample(recorded.header.disturbed ?? []);
  const number = call === undefined ? 0 : frames.numberAt(frames.calls.startNs(call));
  const later = ordinary.slice(ordinary.length >> 1);
  const span = number > 0 && number <= frames.count ? frames.span(number) : frames.mostTypical(later, ordinary);
  if (!span) return null;
  const uses = new Uses(frames.calls, frames.process, span);
  return assemble({ frames, span, ordinary, uses, store: new Store(hash), records: NO_RECORDS, captured: null });
}
