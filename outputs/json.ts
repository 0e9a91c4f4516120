import { advise } from '~/features/advice/analysis/advise';
import { DEFAULTS } from '~/core/settings';
import { parseBudget } from '~/core/units/parse';
import type { Advice } from '~/features/advice/analysis/finding';
import { findOut, type FindOut } from '~/features/advice/analysis/wording';
import { dvfsVerdict, type DvfsVerdict } from '~/features/dvfs/analysis';
import { underMode, judged, type JudgedComparison } from '~/features/governor/analysis';
import { textReader } from '~/core/diagnostics/reader';
import { worded } from '~/core/diagnostics/warnings';
import type { AdviceRecord, Benchmark } from '~/core/session/advice';
import { maskedSession } from '~/core/session/masked';
import type { MeasuredSession, RunSettings, Session, TraceSession } from '~/core/session/schema';
import type { Replay } from '~/core/session/replay';
import { jsonText } from '~/core/text';
import type { Trace } from '~/core/session/trace';
import type { Together } from '~/core/session/tuning';
import { frameSaving, type FrameSaving } from '~/features/tune/analysis/frame-saving';
import type { Workbench } from '~/core/session/workbench';
import type { Writer } from './format';

/** The report's own version, apart from the session file's. Keys are only ever added. */
const REPORT_FORMAT = 1;

type RunParts = Pick<
  MeasuredSession,
  'settings' | 'experiments' | 'results' | 'skipped' | 'comparisons' | 'energy' | 'kernels'
>;

/** The report calls a benchmark a contest, and its proxy a replay. */
interface JsonAdvice extends Omit<AdviceRecord, 'benchmarks' | 'benchmarkIds'> {
  contests: (Omit<Benchmark, 'id' | 'proxy'> & { replay: string })[];
}

/** A report has the keys of every kind of session, with empty values for the parts that its own kind lacks. */
export interface JsonReport
  extends
    Omit<Session, 'format' | 'settings' | 'workbench' | 'advice' | 'trace'>,
    Omit<RunParts, 'comparisons'>,
    Advice {
  format: typeof REPORT_FORMAT;
  workbench: Workbench | null;
  /** Every kernel of a sweep, of which `workbench` is the first. */
  workbenches: Workbench[];
  /** What the changes to several captured kernels save of the replayed frame, all at once. */
  together: (Together & FrameSaving) | null;
  advice: JsonAdvice | null;
  /** Only the replay of a captured frame has it. */
  replay?: Replay | undefined;
  /** Only a trace has it. Program source stays in the session's tables. */
  trace?: Trace;
  /** For a comparison, under the present governors. Null where the `dvfs` experiment gave no verdict. */
  dvfs: DvfsVerdict | null;
  comparisons: JudgedComparison[];
  /** How to find out what `checked` cannot tell. */
  findOut: FindOut | null;
}

function emptyRunParts({ settings: { budgetNs, governor } }: TraceSession): RunParts {
  const settings: RunSettings & { budgetGiven: boolean } = {
    experiments: [],
    variants: null,
    sizes: [],
    frame: null,
    frameGiven: false,
    // This key is always a number, so `budgetGiven` says whether it counts.
    budgetNs: budgetNs ?? parseBudget(DEFAULTS.budget),
    budgetGiven: budgetNs !== null,
    device: null,
    cpus: null,
    quick: false,
    governor,
    sustainNs: null,
    kernel: null,
  };
  return { settings, experiments: [], results: [], skipped: [], comparisons: [], energy: [], kernels: [] };
}

function jsonAdvice({
  patterns,
  failures,
  benchmarks,
  cpus,
  unmeasured,
  durationNs,
  tuning,
}: AdviceRecord): JsonAdvice {
  const contests = benchmarks.map(({ proxy, params, rounds, lacks, unsupported, looks }) => ({
    replay: proxy,
    params,
    rounds,
    lacks,
    unsupported,
    looks,
  }));
  return { patterns, failures, contests, cpus, unmeasured, durationNs, tuning };
}

/** A captured kernel's best configuration also gets the figures that its rounds give. */
function withFrameSaving(workbench: Workbench): Workbench & { frameSaving?: FrameSaving } {
  const rounds = workbench.captured?.best?.rounds;
  return rounds ? { ...workbench, frameSaving: frameSaving(rounds) } : workbench;
}

/** What `run --json` and `report --format json` print. */
export function jsonReport(given: Session): JsonReport {
  const session = maskedSession(given);
  const run = session.trace ? emptyRunParts(session) : session;
  const advice = advise(session);
  const { otherWorkbenches = [], together = undefined } = session.kind === 'sweep' ? session : {};
  const workbenches = session.workbench ? [session.workbench, ...otherWorkbenches].map(withFrameSaving) : [];
  return {
    format: REPORT_FORMAT,
    clgauge: session.clgauge,
    kind: session.kind,
    startedAt: session.startedAt,
    durationNs: session.durationNs,
    status: session.status,
    title: session.title,
    notes: session.notes,
    host: session.host,
    device: session.device,
    board: session.board,
    settings: run.settings,
    experiments: run.experiments,
    timestamps: session.timestamps,
    warnings: worded(session.warnings, textReader(session.host.remote)),
    results: run.results,
    skipped: run.skipped,
    governors: session.governors,
    comparisons: run.comparisons.map(judged),
    energy: run.energy,
    kernels: run.kernels,
    workbench: workbenches[0] ?? null,
    workbenches,
    together: together ? { ...together, ...frameSaving(together.rounds) } : null,
    ...(session.kind === 'run' && session.replay && { replay: session.replay }),
    advice: session.advice ? jsonAdvice(session.advice) : null,
    ...(session.trace && { trace: session.trace }),
    dvfs: session.trace ? null : dvfsVerdict(underMode(session, 'present')),
    ...advice,
    findOut: findOut(advice, session),
  };
}

export const writeJson: Writer = ({ session }) => [`${jsonText(jsonReport(session))}\n`];
