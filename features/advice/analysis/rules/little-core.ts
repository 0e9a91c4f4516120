import * as z from 'zod';
import { busyParts } from '~/features/trace/analysis/host/busy';
import { isDisturbed } from '~/features/trace/analysis/loop/disturbed';
import { busyNsOf } from '~/features/trace/analysis/host/late';
import { LEAST_SHARE } from '~/core/stats/verdict';
import { firstWhere } from '~/features/trace/analysis/numbers';
import type { TraceData } from '~/core/session/trace';
import { formatNs, formatShare } from '~/core/units/format';
import type { PatternRule } from '../rule';
import { bigCoresCode } from '../snippets/launches';
import { medianFrameNs } from '../session/loop';

const patternSchema = z.object({
  /** This share of the frames whose core is known ran on little cores. */
  share: z.number(),
  /** This row of `calls` was made on a little core. */
  call: z.number(),
  core: z.number(),
  big: z.array(z.number()),
  /** The median frame on the little cores, and on the others. */
  littleNs: z.number().nullable(),
  othersNs: z.number().nullable(),
});

const MAX_FRAMES = 1000;
const MAX_CALLS = 200;

/** The thread's first calls of a frame whose core is known. */
function callsOf({ calls, frames }: TraceData, row: number, thread: number): number[] {
  const first = firstWhere(calls.startNs.length, (call) => calls.startNs[call]! >= frames.startNs[row]!);
  return Array.from({ length: MAX_CALLS }, (_, at) => first + at).filter(
    (call) => calls.startNs[call]! < frames.endNs[row]! && calls.thread[call] === thread && calls.core[call]! >= 0,
  );
}

export const littleCore: PatternRule<z.infer<typeof patternSchema>> = {
  name: 'little-core',
  pattern: patternSchema,
  find(data, { board, trace }) {
    const [big, little] = [board.coreKinds[0], board.coreKinds.at(-1)];
    if (!big || !little || big === little) return null;
    const { startNs } = data.frames;
    const onLittle: { call: number; ns: number }[] = [];
    const othersNs: number[] = [];
    for (let row = 0; row < startNs.length; row += Math.ceil(startNs.length / MAX_FRAMES)) {
      if (isDisturbed(trace.frames, row)) continue;
      const calls = callsOf(data, row, trace.frames.thread);
      const slow = calls.filter((call) => little.includes(data.calls.core[call]!));
      const ns = busyNsOf(data.frames, row);
      if (slow.length * 2 > calls.length) onLittle.push({ call: slow[0]!, ns });
      else if (calls.length > 0) othersNs.push(ns);
    }
    if (onLittle.length <= othersNs.length) return null;
    const { call } = onLittle[onLittle.length >> 1]!;
    return {
      share: onLittle.length / (onLittle.length + othersNs.length),
      call,
      core: data.calls.core[call]!,
      big,
      littleNs: medianFrameNs(onLittle.map(({ ns }) => ns)),
      othersNs: medianFrameNs(othersNs),
    };
  },
  judge({ share, call, core, big, littleNs, othersNs }, _, { trace }, inWindow) {
    const [busyNs, partsNs] = [trace.frames.busyNs, busyParts(trace.frames)];
    const hostNs = partsNs.host + partsNs.allocate + partsNs.transfer + partsNs.launch;
    if (hostNs < LEAST_SHARE * busyNs) {
      return {
        reason: `The frame's thread ran on little cores, but only ${formatNs(hostNs)} of a frame is not compute.`,
      };
    }
    const evidence = [
      { text: `${formatShare(share)} of the frames ran on a little core, as this call did on CPU ${core}.`, call },
    ];
    if (littleNs !== null && othersNs !== null) {
      const times = `A frame took ${formatNs(littleNs)} on the little cores, and ${formatNs(othersNs)} on the others`;
      if (littleNs - othersNs < LEAST_SHARE * busyNs) {
        // Linux moves a thread to a big core when it has more to do, so those frames are no fair trial.
        const way = inWindow
          ? `trace the “Program” taskset, with -c ${big.join(',')} and your command as its “Arguments”,`
          : `trace it under taskset -c ${big.join(',')}`;
        const cure = `To find out, ${way} and compare the two traces.`;
        return { reason: `${times}, where it may have had more to do. ${cure}`, unjudged: true };
      }
      evidence.push({ text: `${times}.`, call });
    }
    return {
      verdict: `The frame's thread ran on little cores: try it on the big ones, with taskset -c ${big.join(',')}.`,
      evidence,
      ...bigCoresCode(big),
    };
  },
};
