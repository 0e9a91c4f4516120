import { counted, withCommas } from '~/core/text';
import { formatBytes, formatNs } from '~/core/units/format';
import { subjectText, type Subject } from '../drift/activities';
import { lateFrames, lateFramesSchema, type Cause, type LateFrames } from '../drift/late-frames';
import { advice, type Judgement, type PatternRule } from '../rule';

const REMEDIES: Record<Subject['kind'], string> = {
  kernel: 'Share that work out over the frames, or give it a queue of its own and do not wait for it in the frame.',
  build: 'Build it before the loop, or on another thread.',
  allocation: 'Make that memory before the loop, and keep it.',
  transfer: 'Move a part in each frame, or use another queue and do not block on it.',
  call: 'Make that call before the loop, or on another thread.',
  host: 'Look there for a write to disk, a lock or a garbage collection, and move it to another thread.',
};

function whatTheyDo({ subject, how, argument, late, usual }: Cause): string {
  const name = subjectText(subject);
  const size = (amount: number): string =>
    subject.kind === 'kernel' ? counted(Math.round(amount), 'work-item') : formatBytes(amount);
  const verb = subject.kind === 'kernel' ? 'run' : 'call';
  return {
    only: `only they ${verb} ${name}`,
    count: `they ${verb} ${name} ${withCommas(late.count)} times, and other frames ${withCommas(usual.count)}`,
    size: `they give ${name} ${size(late.size)}, and other frames ${size(usual.size)}`,
    argument: `they give ${name} another value of argument ${argument}`,
    longer: `${name} takes longer in them`,
  }[how];
}

/** Late frames with no cause are worth a word only where there is a deadline to miss. */
function unexplained({ count, descheduled }: LateFrames): Judgement {
  if (descheduled > count)
    return {
      reason: `${counted(descheduled, 'frame')} came late through waiting for a core, which is the machine's doing and not the program's.`,
    };
  return {
    reason: `${counted(count, 'frame')} came late with nothing in common that the trace shows. To find out, trace more frames on an idle machine.`,
    unjudged: true,
  };
}

export const stutter: PatternRule<LateFrames> = {
  name: 'stutter',
  pattern: lateFramesSchema,
  find: lateFrames,
  judge(found, _, { trace: { frames } }) {
    const { cause, count, excessNs, descheduled } = found;
    if (!cause) return frames.late ? unexplained(found) : null;
    const { subject, stride, late, usual, examined, row } = cause;
    // Only the latest frames were examined, so a count of all can be given only where the cause is in each of those.
    const blamed = cause.frames === examined ? count : cause.frames;
    const which = stride
      ? `One frame in ${stride} takes`
      : `${withCommas(blamed)} of ${counted(frames.count, 'frame')} take${blamed === 1 ? 's' : ''}`;
    const fault = `${which} ${formatNs(late.frameNs)} in place of ${formatNs(frames.medianNs)}: ${whatTheyDo(cause)}`;
    return {
      verdict: `${fault}.`,
      ...{ fault, traced: { variant: subject.kind } },
      evidence: [
        {
          text: `In such a frame, ${subjectText(subject)} takes ${formatNs(late.ns)}${usual.ns > 0 ? `, against the usual ${formatNs(usual.ns)}` : ''}. Frame ${row + frames.warmUp + 1} is one.`,
          call: subject.call,
        },
        subject.nextCall !== undefined && {
          text: 'The host comes back to OpenCL with this call.',
          call: subject.nextCall,
        },
        count > blamed &&
          `In all, ${counted(count, 'frame')} stand out, and this explains ${cause.frames} of the ${examined} longest.`,
        descheduled > 0 && `${counted(descheduled, 'other frame')} came late through waiting for a core.`,
        advice(REMEDIES[subject.kind]),
      ],
      ...(subject.kind === 'kernel' && { kernel: subject.label }),
      // Missed frames are all that a paced loop's user sees, so they lead whatever the other frames spend.
      aboutNs: Math.max(frames.paced ? frames.busyNs : 0, (excessNs * blamed) / count / frames.count),
    };
  },
};
