// A sweep of the user's kernel, from its builds to its results.
import { OPENINGS } from '~/core/diagnostics/openings';
import type { KernelOptions } from '~/core/session/kernel-options';
import type { RunSettings, Skipped } from '~/core/session/schema';
import type { Workbench } from '~/core/session/workbench';
import { timestampVerdict } from '~/core/timestamps';
import { jobLimitNs } from '~/engine/worker/job-limit';
import type { Preparation } from '~/features/run/measure/preparation';
import type { StagesContext } from '~/features/run/measure/stages';
import { checkKernelOptions } from '../analysis/check';
import { defaultGlobal } from '../analysis/defaults';
import { Search } from '../analysis/search';
import { buildAll } from './builds';
import { askMaliCompiler, measureBandwidth } from './explain';
import { reported } from './harness-client';
import { tryMaths } from './maths-trials';
import { findNoVerdict } from './no-verdict';
import { prepare, type PrepareRequest, type PrepareContext } from './prepare';
import { closingNotes, outvotedIn } from './sweep-notes';
import { SweepRunner, KERNEL_EXPERIMENT, type PreparedSweep } from './sweep-runner';
import type { KernelPlan } from './user-kernel';

async function prepareSweep(kernel: KernelOptions, context: PrepareContext): Promise<PreparedSweep> {
  const checked = checkKernelOptions(kernel);
  const builds = await buildAll(context.pool, kernel, checked.builds, (at) =>
    context.journal.update({
      fraction: 0,
      activity: 'building',
      label: `building ${at + 1} of ${checked.builds.length}`,
    }),
  );
  const global = checked.global ?? defaultGlobal(builds.built[0].hints);
  const [globalGuessed, limitNs] = [checked.global === null, jobLimitNs(context.device)];
  const request: PrepareRequest = {
    checked,
    builds,
    global,
    overrides: checked.overrides,
    unchecked: kernel.unchecked ?? [],
    triesOtherGrids: true,
    judge: (harness, found) => findNoVerdict(harness, { ...found, globalGuessed, limitNs }),
  };
  return { ...(await prepare(request, context)), global, globalGuessed };
}

function workbenchOf({ plans, global, globalGuessed, entries, findings }: PreparedSweep): Workbench {
  return {
    kernel: plans[0]?.name ?? '',
    global,
    globalGuessed,
    args: (plans[0]?.args ?? []).map(({ name, type, value, guess }) => ({ name, type, value, guessed: !!guess })),
    configurations: reported(entries).map(
      ({ variant, local, defines, global, globalChange, fate, reason, medianNs }) => ({
        variant,
        local,
        defines,
        global,
        globalChange,
        fate,
        reason,
        medianNs,
      }),
    ),
    best: null,
    noVerdict: findings.noVerdict,
    outvoted: undefined,
    unwritten: findings.unwritten,
    notes: findings.notes,
  };
}

function tellResults(runner: SweepRunner, { journal, probe }: StagesContext): void {
  const { entries, findings } = runner.prepared;
  const overall = timestampVerdict(journal.stamps);
  if (probe.use === 'trust' || (probe.use === 'record' && overall.verdict === 'invalid'))
    journal.tell({ type: 'timestamps', timestamps: overall });

  // Where nothing was to be measured, the sizes that were ruled out have not failed the run.
  const skipped = (findings.noVerdict ? [] : reported(entries)).flatMap((entry): Skipped[] => {
    if (entry.reason === null) return [];
    const { experiment, variant, bytes, governor } = runner.keyOf(entry);
    const reason = entry.fate === 'wrong-output' ? `${OPENINGS.output}: ${entry.reason}` : entry.reason;
    return [{ experiment, variant, bytes, ...(governor && { governor }), kind: 'failed', reason }];
  });
  const results = entries.flatMap((entry) => runner.resultsOf(entry));
  journal.tell({ type: 'cells', results, skipped, elapsedNs: journal.elapsedNs() });
}

/** Whatever ends the sweep, the session gets what was measured. */
async function runSweep(
  prepared: PreparedSweep,
  settings: RunSettings,
  context: StagesContext & PrepareContext,
): Promise<void> {
  const { journal, boardLog, governorSwitch, probe } = context;
  const { entries, seeded, first, findings } = prepared;
  if (probe.warnings.some(({ code }) => code === 'wrong-output')) {
    findings.noVerdict = { cause: findings.noVerdict?.cause ?? 'device', give: [], deviceAtFault: true };
  }
  const tell = (ending?: Partial<Workbench>): void =>
    journal.tell({ type: 'workbench', workbench: { ...workbenchOf(prepared), ...ending } });
  const runner = new SweepRunner(prepared, settings, context, tell);
  let best: Workbench['best'] = null;
  const details: Pick<Workbench, 'maths' | 'bandwidth' | 'compiler'> = {};
  tell();
  boardLog.beginStage();
  boardLog.attend(governorSwitch.current, true);
  try {
    if (first && !findings.noVerdict) {
      best = await new Search(entries, seeded, runner).run(
        settings.kernel?.exhaustive ?? false,
        settings.kernel?.longer,
      );
    }
    const name = !outvotedIn(runner) && (best?.verdict === 'helps' ? best.variant : best?.baseline);
    const advised = entries.find(({ variant }) => variant === name);
    if (advised && settings.kernel?.fastMaths) details.maths = await tryMaths(runner, advised);
    if (advised) details.bandwidth = await measureBandwidth(prepared, advised);
    details.compiler = await askMaliCompiler(context, prepared.plans[advised?.plan ?? 0] as KernelPlan);
  } finally {
    boardLog.lookAway();
    tellResults(runner, context);
    const outvoted = outvotedIn(runner);
    tell({ ...details, best: outvoted ? null : best, outvoted, notes: [...findings.notes, ...closingNotes(runner)] });
  }
}

export const preparation: Preparation = {
  experiment: KERNEL_EXPERIMENT.name,
  async prepare(kernel, settings, context) {
    const prepared = await prepareSweep(kernel, context);
    return { run: (stages) => runSweep(prepared, settings, { ...context, ...stages }) };
  },
};
