import { stringify } from 'csv-stringify/sync';
import { advise } from '~/features/advice/analysis/advise';
import { resultSchema, type Session } from '~/core/session/schema';
import { printable } from '~/core/text';
import { kernelTitle } from '~/features/trace/analysis/kernel-sizes';
import { PARTS } from '~/core/session/trace/summary';
import type { Trace } from '~/core/session/trace';
import type { Writer } from './format';

const TRACE_COLUMNS = (
  'table name count countPerFrame totalNs perFrameNs medianNs meanNs p90Ns p99Ns worstNs estimated ' +
  'bytes flagNames createNs firstUseNs releaseNs savingNsPerFrame savingKind'
).split(' ');

/** Where a spreadsheet could see a formula begin. Many are set to trim spaces, or to split at semicolons. */
const FORMULA_START = /(?<=^|;)(?=[\s"]*[=+\-@＝＋－＠])/g;

function cellText(text: string): string {
  return printable(text).replace(FORMULA_START, "'");
}

/** A trace has no results, so its lists share one table. */
function traceRows(session: Session, { frames, ranges, calls, kernels, buffers }: Trace): object[] {
  const isEstimate = (part: string): boolean => frames.estimates.some((estimate) => estimate.part === part);
  const tables = {
    frames: [{ ...frames, name: frames.loop === 'none' ? 'whole run' : 'frame' }],
    partsNs: PARTS.map((name) => ({ name, perFrameNs: frames.partsNs[name], estimated: isEstimate(name) })),
    ranges,
    calls,
    kernels: kernels.map((kernel) => ({
      ...kernel,
      name: kernelTitle(kernels, kernel),
      count: kernel.launches,
      countPerFrame: kernel.launchesPerFrame,
      totalNs: kernel.deviceNs,
    })),
    buffers: buffers.map((buffer) => ({ ...buffer, name: buffer.kind, countPerFrame: buffer.createdPerFrame })),
    findings: advise(session).findings.map((finding) => ({ ...finding, name: finding.rule })),
  };
  if (calls.length === 0) return [];
  return Object.entries(tables).flatMap(([table, rows]) => rows.map((row) => ({ ...row, table })));
}

export const writeCsv: Writer = ({ session }) => [
  stringify(session.trace ? traceRows(session, session.trace) : session.results, {
    header: true,
    columns: session.trace ? TRACE_COLUMNS : Object.keys(resultSchema.shape),
    cast: {
      string: cellText,
      boolean: String,
      object: (value) => cellText(Array.isArray(value) ? value.join(' ') : JSON.stringify(value)),
    },
  }),
];
