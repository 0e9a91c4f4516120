import { counted } from '~/core/text';
import { formatBytes } from '~/core/units/format';
import type { SessionRule } from '../rule';
import { leakCode } from '../snippets/lifetimes';

/** What is merely alive at the end does no harm, so only growth counts. */
export const leak: SessionRule = {
  name: 'leak',
  judge({ trace, device }) {
    const growing = trace?.leaks.filter(({ type }) => type === 'growing') ?? [];
    const [chief] = growing;
    if (!trace || !chief) return null;
    if (trace.dropped + trace.damaged > 0) {
      return { reason: 'Objects seem to pile up, but calls that were lost may have released them.', unjudged: true };
    }
    const bytesPerFrame = growing.reduce((sum, each) => sum + each.bytesPerFrame, 0);
    const frames = Math.floor((device?.globalMemoryBytes ?? 0) / bytesPerFrame);
    const fault =
      bytesPerFrame > 0
        ? `The loop leaks ${formatBytes(Math.round(bytesPerFrame))} a frame` +
          `${frames > 0 ? `, which fills the device's memory in ${counted(frames, 'frame')}` : ''}`
        : chief.kind === 'event'
          ? `The loop leaks ${counted(Number(chief.countPerFrame.toFixed(chief.countPerFrame < 1 ? 3 : 1)), 'event')} a frame, and the driver keeps memory for each`
          : `The loop leaks ${chief.kind} objects: more are alive as the frames go by`;
    return {
      verdict: `${fault}.`,
      ...{ fault, traced: { variant: chief.kind } },
      evidence: growing.map(({ kind, count, bytes, call }) => ({
        text: `${counted(count, `${kind} object`)}${bytes > 0 ? ` (${formatBytes(bytes)})` : ''} made in the loop outlived it.`,
        call,
      })),
      ...leakCode(chief.kind, chief.countPerFrame),
    };
  },
};
