import { groupsOf } from '~/core/groups';
import type { Trace } from '~/core/session/trace';
import { counted, listed, printable } from '~/core/text';
import { formatBytes, formatNs, formatShare } from '~/core/units/format';
import { workSizeText } from '~/features/trace/analysis/kernel-sizes';
import type { Evidence } from '../finding';
import { ofFrame } from '../gate';
import { canTune, isTiny, partNs, waitedNs, type KernelRow } from '../kernels/load';
import { tuningEvidence } from '../kernels/tuned';
import { programFrameNs } from '../program-frame';
import { advice, type SessionRule } from '../rule';
import { sumOf } from '../steps';

/** A kernel is named from this share of the busy time up. */
const NAMED_SHARE = 0.1;
/** The named kernels must take this share together, unless most of the frame is spent on kernels. */
const HOT_SHARE = 1 / 3;
const MOST_NAMED = 3;

/** A kernel at all its work sizes. `row` is the size that takes longest. */
interface Load {
  row: KernelRow;
  sizes: number;
  launches: number;
  ns: number;
}

function loadsOf(trace: Trace): Load[] {
  const lasting = trace.kernels.filter((row) => !isTiny(row)).sort((a, b) => b.waitedPerFrameNs - a.waitedPerFrameNs);
  return groupsOf(lasting, ({ label }) => label)
    .map((rows) => ({
      row: rows[0]!,
      sizes: sumOf(rows, ({ workSizes }) => workSizes),
      launches: sumOf(rows, ({ launchesPerFrame }) => launchesPerFrame),
      ns: sumOf(rows, (row) => waitedNs(trace, row)),
    }))
    .sort((a, b) => b.ns - a.ns);
}

function launchEvidence({ row, sizes, launches, ns }: Load, trace: Trace): Evidence {
  const often =
    launches < 1 ? 'in some frames' : Math.round(launches) === 1 ? 'once' : counted(Math.round(launches), 'time');
  const when = trace.frames.loop === 'none' || launches < 1 ? often : `${often} a frame`;
  const size =
    sizes > 1 ? ` at ${counted(sizes, 'work size')}` : row.global.length > 0 ? ` at ${workSizeText(row)}` : '';
  const share = formatShare(Math.min(1, ns / programFrameNs(trace)));
  const text = `${printable(row.label)} runs ${when}${size}, and the program waits ${formatNs(ns)} for it (${share}).`;
  return { text, call: row.call };
}

function spillEvidence({ row: { label, spills, privateBytes } }: Load): string | null {
  const held = privateBytes ? `${formatBytes(privateBytes)} of private memory` : 'values in memory';
  return spills
    ? `${printable(label)} spills: each work-item keeps ${held}, outside its registers. Try narrower vectors, less unrolling, and constant indices into private arrays.`
    : null;
}

export const hotKernel: SessionRule = {
  name: 'hot-kernel',

  judge(session) {
    if (!session.trace) return null;
    const { trace } = session;
    const busyNs = programFrameNs(trace);
    const named = loadsOf(trace)
      .filter(({ ns }) => ns > 0 && ns >= NAMED_SHARE * busyNs)
      .slice(0, MOST_NAMED);
    const aboutNs = Math.floor(
      Math.min(
        sumOf(named, ({ ns }) => ns),
        busyNs,
      ),
    );
    if (!named[0] || (aboutNs < HOT_SHARE * busyNs && partNs(trace, 'compute') < busyNs / 2)) return null;
    // A kernel does not fill a frame that is nearly all headroom.
    if (trace.frames.paced && aboutNs < NAMED_SHARE * trace.frames.medianNs) return null;
    const { row } = named[0];
    const names = listed(named.map((load) => printable(load.row.label)));
    const amount =
      trace.frames.loop === 'none'
        ? `${formatNs(aboutNs)} of the ${formatNs(busyNs)} run (${formatShare(aboutNs / busyNs)})`
        : ofFrame(aboutNs, session);
    const isTimed = named.every((load) => load.row.meanNs !== null);
    const [subject, them] = named.length > 1 ? [`Kernels ${names} take`, 'them'] : [`Kernel ${names} takes`, 'it'];
    const fault = `${subject} ${isTimed ? '' : 'about '}${amount}`;
    return {
      verdict: `${fault}: tune ${them}, or give ${them} less to do.`,
      fault,
      kernel: row.name,
      evidence: [
        ...named.map((load) => launchEvidence(load, trace)),
        ...named.map((load) => advice(tuningEvidence(session, load.row.label))),
        ...named.map((load) => advice(spillEvidence(load))),
        !canTune(trace, row) &&
          row.global.length > 0 &&
          advice(
            `To tune ${printable(row.label)} the trace needs its source: empty the program’s kernel cache, and trace it again.`,
          ),
        !isTimed && 'The trace has no device times, so these are the host’s waits.',
      ],
      aboutNs,
      describes: true,
      parts: ['compute'],
      ...(canTune(trace, row) && { next: { to: 'workbench', kernel: row.object, call: row.call } }),
    };
  },
};
