// Each traced kernel's time in a frame, and that of all of them together.
import { mean, median, sum } from 'simple-statistics';
import type { Calls } from '~/features/trace/analysis/calls';
import { Kernels } from '~/features/trace/analysis/kernels';
import { Role } from '~/features/trace/analysis/meanings';
import { WorkSizes } from '~/features/trace/analysis/work-sizes';
import { kernelTitle, workSizeText } from '~/features/trace/analysis/kernel-sizes';
import type { KernelIdentity } from '~/core/session/earlier';
import { NO_SOURCE } from '~/core/session/kernel-options';
import { NONE } from '~/core/session/trace/tables';
import type { Trace } from '~/core/session/trace';
import { isTime, traceResult, type SampleBlock, type ResultSeries } from './series';

const MOST_KERNELS = 200;

/** What a kernel at one work size did in the frames. */
interface Use {
  /** This row of `calls` is any one of its launches. */
  call: number;
  launches: number;
  /** The mean of the timed launches in each block; NaN where there is none. */
  meansNs: number[];
}

function usesOf(calls: Calls, sized: WorkSizes, blocks: readonly SampleBlock[]): Use[] {
  const uses = sized.list.map((): Use => ({ call: NONE, launches: 0, meansNs: [] }));
  const { commands } = calls.tables;
  for (const { firstCall, endCall } of blocks) {
    for (let call = firstCall; call < endCall; call++) {
      if (calls.roles[call] !== Role.kernel) continue;
      const use = uses[sized.numberOf(call)]!;
      use.call = call;
      use.launches++;
    }
    const [totalsNs, counts] = [new Float64Array(uses.length), new Float64Array(uses.length)];
    commands.call.forEach((call, row) => {
      if (call < firstCall || call >= endCall || calls.roles[call] !== Role.kernel || commands.fault[row]) return;
      totalsNs[sized.numberOf(call)]! += commands.endNs[row]! - commands.startNs[row]!;
      counts[sized.numberOf(call)]!++;
    });
    uses.forEach(({ meansNs }, at) => meansNs.push(totalsNs[at]! / counts[at]!));
  }
  return uses;
}

/** Only a sample of the launches may have been timed, so a block's figure is their mean, times the launches a frame. */
export function kernelSeries(trace: Trace, calls: Calls, blocks: readonly SampleBlock[]): ResultSeries[] {
  const sized = new WorkSizes(calls, new Kernels(calls));
  const frames = blocks.at(-1)?.end ?? 0;
  const rows = usesOf(calls, sized, blocks).flatMap(({ call, launches, meansNs }, number) => {
    if (!meansNs.some(isTime)) return [];
    const { workSizes, launches: inAll } = sized.list[number]!;
    const blocksNs = meansNs.map((ns) => (ns * launches) / frames);
    const reported = trace.kernels.find((row) => sized.numberOf(row.call) === number && row.launches === inAll);
    // The report leaves out deferred allocation, but its mean holds every stall.
    const ns = Math.min(reported?.perFrameNs ?? Infinity, median(blocksNs.filter(isTime)));
    return { ...sized.kernels.of(call), ...calls.facts(call), workSizes, ns, blocksNs, count: launches / frames };
  });
  if (rows.length === 0) return [];

  const own = rows
    .sort((a, b) => b.ns - a.ns)
    .slice(0, MOST_KERNELS)
    .map((row): ResultSeries => {
      const title = kernelTitle(rows, row);
      const kernel: KernelIdentity = {
        name: row.name,
        code: row.code?.includes(NO_SOURCE) ? null : row.code,
        fetchedDigest: row.fetchedDigest,
        options: row.buildOptions,
        workSize: row.workSizes > 1 ? 'several' : workSizeText(row),
        global: row.workSizes > 1 ? null : workSizeText({ global: row.global }),
        hasOneSize: title === row.label,
      };
      return { ...traceResult('kernel', title, row.ns, row.blocksNs, row.count), kernel };
    });
  // How often a kernel runs is the program's own doing, and no noise. So a block that lacks it gets its usual time.
  const totalsNs = blocks.map((_, at) =>
    sum(rows.map(({ blocksNs }) => (isTime(blocksNs[at]!) ? blocksNs[at]! : mean(blocksNs.filter(isTime))))),
  );
  const [ns, count] = [sum(rows.map((row) => row.ns)), sum(rows.map((row) => row.count))];
  return [traceResult('kernels', 'total', ns, totalsNs, count), ...own];
}
