// Chooses the frame to keep from those whose contents the tracer took.
import type { NoCaptureCause } from '~/core/session/captured/summary';
import type { Stretch } from '~/features/trace/analysis/records/captured';
import { actionsIn, isCommand, type CallRange } from './actions';
import type { Frames, FrameSpan } from './frames';

export interface Choice extends FrameSpan {
  stretch: Stretch;
  /** The stretch's calls that have their contents. */
  captured: CallRange;
  /** A run with no loop is one frame, of which the tracer may have taken only a part. */
  isPart: boolean;
}

/** Later frames of a stretch would only have a longer lead-in. */
const MOST_PER_STRETCH = 16;

const CAUSES: Record<NonNullable<Stretch['failure']>['cause'], NoCaptureCause> = {
  limit: 'too-large',
  memory: 'no-memory',
  protected: 'protected',
  unreadable: 'unreadable',
  unfinished: 'unfinished',
};

function capturedRange({ calls }: Frames, { startNs, endNs, failure }: Stretch): CallRange {
  return { from: calls.firstFrom(startNs), to: Math.min(calls.firstFrom(endNs + 1), failure?.call ?? Infinity) };
}

function commandsOutside({ calls, process }: Frames, span: CallRange, { from, to }: CallRange): boolean {
  const ends = [
    { from: span.from, to: Math.min(from, span.to) },
    { from: Math.max(to, span.from), to: span.to },
  ];
  for (const end of ends) for (const [call] of actionsIn(calls, process, end)) if (isCommand(calls, call)) return true;
  return false;
}

/** A frame's arguments and releases need no contents, so only its commands must lie in the stretch. */
function framesWithin(frames: Frames, stretch: Stretch): Choice[] {
  const captured = capturedRange(frames, stretch);
  const first = Math.max(frames.numberAt(stretch.startNs), 1);
  const last = Math.min(frames.numberAt(stretch.endNs), frames.count, first + MOST_PER_STRETCH);
  const spans = Array.from({ length: Math.max(last - first + 1, 0) }, (_, at) => frames.span(first + at));
  const whole = spans.filter((span) => !commandsOutside(frames, span, captured));
  // A frame with a lead-in has the maps and the events that the one before it left open.
  return [...whole.slice(1), ...whole.slice(0, 1)].map((span) => ({ ...span, stretch, captured, isPart: false }));
}

function partOfRun(frames: Frames, stretch: Stretch): Choice {
  const captured = capturedRange(frames, stretch);
  return { number: 1, startNs: stretch.startNs, endNs: stretch.endNs, ...captured, stretch, captured, isPart: true };
}

export function chooseFrame(frames: Frames, all: readonly Stretch[], ordinary: FrameSpan[]): Choice | NoCaptureCause {
  const stretches = all.filter(({ process }) => process === frames.process).reverse();
  const candidates = stretches.flatMap((stretch) => framesWithin(frames, stretch));
  const warm = candidates.filter(({ number }) => number > frames.trace.frames.warmUp);
  const parts = frames.loop.how === 'none' ? stretches.map((stretch) => partOfRun(frames, stretch)) : [];
  const choice =
    frames.mostTypical([...warm, ...candidates], ordinary.length > 0 ? ordinary : warm) ??
    frames.mostTypical(parts, []);
  if (choice) return choice;
  // The opening stretch has a small budget, and is expected to overrun it where a loop follows.
  const failure = stretches.find(({ kind, failure }) => failure && (kind === 'loop' || parts.length > 0))?.failure;
  if (failure) return CAUSES[failure.cause];
  const hasCommands = frames.calls.roles.some((_, call) => isCommand(frames.calls, call));
  return hasCommands ? 'too-short' : 'no-commands';
}
