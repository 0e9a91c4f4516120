import { counted, printable, withCommas } from '~/core/text';
import { formatBytes, formatHz, formatNs } from '~/core/units/format';
import { subjectText } from '../drift/activities';
import { trendOf, trendSchema, type Companion, type Trend } from '../drift/trend';
import type { PatternRule } from '../rule';

function fromTo(ends: readonly number[], format: (value: number) => string): string {
  return `from ${ends.map((value) => format(value)).join(' to ')}`;
}

function companionText(companion: Companion, { subject }: Trend): string {
  switch (companion.what) {
    case 'count':
      return `Its calls in a frame grow ${fromTo(companion.ends, withCommas)}.`;
    case 'size':
      return `Its size in a frame grows ${fromTo(companion.ends, subject?.kind === 'kernel' ? (items) => counted(items, 'work-item') : formatBytes)}.`;
    case 'argument': {
      const values = companion.values.filter(Boolean).map(printable);
      return `Its argument ${companion.index} grows with it${values.length > 0 ? `, from ${values.join(' to ')}` : ''}.`;
    }
    case 'clock':
      return `The clock of ${printable(companion.label)} falls ${fromTo(companion.ends, formatHz)}.`;
    case 'objects':
      return 'More objects are alive after every frame.';
  }
}

function remedyFor([chief]: Companion[]): string {
  if (chief?.what === 'clock') return 'Check the board’s cooling and its governor.';
  if (chief?.what === 'objects') return 'Release them, and trace again.';
  const list = 'Look for a list, a history or a counter that is never emptied';
  return chief ? `${list}.` : `Nothing in the calls grows with it. ${list}, or trace again if the machine grew busier.`;
}

export const slowing: PatternRule<Trend> = {
  name: 'slowing',
  pattern: trendSchema,
  find: trendOf,
  judge(trend, _, { trace: { frames } }) {
    const { frameNs, part, partNs, subject, companions } = trend;
    return {
      verdict:
        `The loop slows down: over ${counted(frames.count, 'frame')}, ${frames.paced ? 'the busy time' : 'a frame'} grows ` +
        `${fromTo(frameNs, formatNs)}, chiefly in ${subject ? subjectText(subject) : `its ${part} part`}.`,
      evidence: [
        subject
          ? { text: `The time of ${subjectText(subject)} grows ${fromTo(subject.ns, formatNs)}.`, call: subject.call }
          : `The ${part} part grows ${fromTo(partNs, formatNs)}.`,
        subject?.nextCall !== undefined && {
          text: 'The host comes back to OpenCL with this call.',
          call: subject.nextCall,
        },
        ...companions.map((companion) => companionText(companion, trend)),
        remedyFor(companions),
      ],
      ...(subject?.kind === 'kernel' && { kernel: subject.label }),
      // The growth goes on, so it is about what the last frames lose.
      aboutNs: Math.min(frames.busyNs, frameNs[1] - frameNs[0]),
      parts: [part],
    };
  },
};
