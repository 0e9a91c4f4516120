import * as z from 'zod';
import { hasCapture } from '~/core/session/captured/recording';
import type { Trace } from '~/core/session/trace';
import { counted, listed, printable } from '~/core/text';
import { formatNs, formatShare } from '~/core/units/format';
import { kernelTitle, workSizeText } from '~/features/trace/analysis/kernel-sizes';
import { canTune, waitedNs, type KernelRow } from '../kernels/load';
import { tunedSizes, tuningEvidence, untunable, untunedSizes } from '../kernels/tuned';
import { groupFault, idleShare, roundedUp } from '../kernels/work-groups';
import { programFrameNs } from '../program-frame';
import { advice, type PatternRule } from '../rule';
import { localSizeCode, roundUpCode } from '../snippets/work-sizes';
import { sumOf } from '../steps';

const faultSchema = z.object({
  /** The row of `calls` that the summary has for the kernel. */
  call: z.number(),
  groupItems: z.number(),
  lanes: z.number().nullable(),
  usesGroups: z.boolean().nullable(),
});

type Fault = z.infer<typeof faultSchema>;

/** A kernel is examined from the first share of the busy time up. Those with a fault must take the second together. */
const [EXAMINED_SHARE, LARGE_SHARE] = [0.03, 0.1];
const MOST_NAMED = 3;

function causeOf({ groupItems }: Fault, { global, local }: KernelRow): string {
  const groups = `work-groups of ${counted(groupItems, 'work-item')}`;
  return local ? `runs in ${groups}` : `has a global size of ${global.join('x')}, which at best divides into ${groups}`;
}

function launchText({ groupItems, lanes }: Fault, row: KernelRow, trace: Trace): string {
  const ns = Math.min(waitedNs(trace, row), programFrameNs(trace));
  const takes = `takes ${formatNs(ns)} (${formatShare(ns / programFrameNs(trace))})`;
  const size = `${printable(row.label)} ${takes}, at ${workSizeText(row)}${row.local ? '' : ' with no local size'}`;
  if (lanes === null) return `${size}.`;
  const idle = formatShare(idleShare(groupItems, lanes));
  const isCpu = trace.devices[0]?.type === 'cpu';
  const waste = isCpu ? '' : `, so ${idle} of the lanes are idle`;
  return `${size}. The driver prefers groups of a multiple of ${row.preferredMultiple ?? lanes}${waste}.`;
}

export const localSize: PatternRule<Fault[]> = {
  name: 'local-size',
  pattern: z.array(faultSchema),

  find(data, session) {
    const { trace } = session;
    const faults = trace.kernels
      .filter((row) => waitedNs(trace, row) >= EXAMINED_SHARE * programFrameNs(trace))
      .flatMap((row) => {
        const fault = groupFault(data, trace, row);
        return fault ? [{ call: row.call, ...fault }] : [];
      });
    return faults.length > 0 || hasCapture(session) ? faults : null;
  },

  judge(faults, _, session, inWindow) {
    const { trace } = session;
    const tuned = tunedSizes(session, inWindow);
    if (tuned) return tuned;
    const all = faults.flatMap((fault) => {
      const row = trace.kernels.find(({ call }) => call === fault.call);
      // What was measured not to help overrules what the sizes suggest.
      const refusal = row && untunable(session, row.label);
      if (!row || (refusal && !refusal.unjudged)) return [];
      return [{ fault, row, name: printable(kernelTitle(trace.kernels, row)), ns: waitedNs(trace, row) }];
    });
    all.sort((a, b) => b.ns - a.ns);
    const isLarge = (some: typeof all): boolean => sumOf(some, ({ ns }) => ns) >= LARGE_SHARE * programFrameNs(trace);
    // A kernel that lets the driver choose cannot depend on the size of its groups.
    const free = all.filter(({ fault, row }) => !(fault.usesGroups && row.local));
    if (!free[0] || !isLarge(free)) {
      const bound = all.find((each) => !free.includes(each));
      if (!bound || !isLarge(all)) return untunedSizes(session);
      return {
        reason: `Kernel ${bound.name} ${causeOf(bound.fault, bound.row)}, which leaves lanes idle, but it uses local memory or its group’s ids. To find out, change its code for a multiple of ${bound.fault.lanes ?? 64} and trace again.`,
        unjudged: true,
        fault: `Kernel ${bound.name} ${causeOf(bound.fault, bound.row)}, which leaves lanes idle`,
        ...{ call: bound.row.call, kernel: bound.row.name },
      };
    }
    const { fault, row, name } = free[0];
    const named = free.slice(0, MOST_NAMED);
    const others = named.slice(1).map((each) => each.name);
    const fix = row.local ? 'let the driver choose, or try larger ones' : 'round it up, and skip the extra work-items';
    const { global, local } = row;
    const rounded = roundedUp(global, row.preferredMultiple ?? 1);
    return {
      verdict: `Kernel ${name} ${causeOf(fault, row)}: ${fix}${others.length > 0 ? `; the groups of ${listed(others)} fit badly too` : ''}.`,
      fault: `Kernel ${name} ${causeOf(fault, row)}`,
      traced: { variant: local ? 'local' : 'global', global, local, rounded },
      kernel: row.name,
      evidence: [
        ...named.map((each) => ({ text: launchText(each.fault, each.row, trace), call: each.row.call })),
        advice(tuningEvidence(session, row.label)),
        fault.usesGroups === null &&
          row.local &&
          advice('Its source is not in the trace. Check first that it does not depend on the size of its groups.'),
      ],
      aboutNs: Math.floor(
        Math.min(
          sumOf(free, ({ ns }) => ns),
          programFrameNs(trace),
        ),
      ),
      parts: ['compute'],
      ...(local ? localSizeCode(row.name, global, local) : roundUpCode(row.name, global, rounded)),
      ...(canTune(trace, row) && { next: { to: 'workbench', kernel: row.object, call: row.call } }),
    };
  },
};
