// Sweeps a trace's kernels without a capture: on their traced sizes and scalars, and made-up contents.
import { REMEDIES } from '~/core/diagnostics/remedies';
import { InputError } from '~/core/errors';
import { applyRunEvent, type Recording, type SessionEvent } from '~/core/session/events';
import type { TracedOrigin } from '~/core/session/kernel-options';
import type { MeasuredSession, RunSettings } from '~/core/session/schema';
import { appendRows } from '~/core/session/tables';
import type { RecordedTrace } from '~/core/session/trace/header';
import type { Workbench } from '~/core/session/workbench';
import { printable } from '~/core/text';
import type { Engine } from '~/engine/host/client';
import { checkKernelOptions } from '~/features/kernel/analysis/check';
import { kernelFromTrace } from '~/features/kernel/analysis/from-trace';
import { requestRun, type RunObserver } from '~/features/run/measure/client';
import { withDefines } from '../analysis/code';
import type { TracedKernel } from '../analysis/targets';
import type { TuneOptions } from './sweep-captured';

interface Traced {
  trace: RecordedTrace;
  kernels: readonly TracedKernel[];
  options: TuneOptions;
  /** This says why a capture that the trace has is of no use. */
  why: string | null;
  originOf(row: TracedKernel['row']): TracedOrigin;
}

const MADE_UP =
  'The sizes and scalars are the traced ones, but the contents of buffers and images are made up, and no frame was timed. ' +
  'A kernel whose work depends on its data may take another time in your program';

/** The later sweep's bursts are numbered on from the earlier one's. */
function join(all: Recording<MeasuredSession>, { session, tables }: Recording<MeasuredSession>): SessionEvent {
  const first = all.tables.bursts.length;
  const moved = <Row extends { burst: number }>(rows: Row[]): Row[] =>
    rows.flatMap((row) => (row.burst < 0 ? [] : { ...row, burst: row.burst + first }));
  appendRows(all.tables, {
    bursts: moved(tables.bursts),
    samples: moved(tables.samples),
    stamps: moved(tables.stamps),
  });
  const { results, skipped, durationNs } = session;
  return { type: 'cells', results, skipped, elapsedNs: all.session.durationNs + durationNs };
}

/** A kernel that cannot be swept is only noted, unless none can. */
export async function sweepTraced(
  engine: Engine,
  { trace, kernels, options, why, originOf }: Traced,
  settings: RunSettings,
  observer: RunObserver,
): Promise<Recording<MeasuredSession>> {
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  const madeUp = why
    ? `${why} ${MADE_UP}.`
    : `${MADE_UP}: ${REMEDIES.withCapture.terminal} to tune it on the real data.`;
  const workbenches: Workbench[] = [];
  const refusals: string[] = [];
  let all: Recording<MeasuredSession> | undefined;
  const tell = (event: SessionEvent): void => {
    all!.session = applyRunEvent(all!.session, event);
    observer.onEvent?.(event, all!);
  };
  for (const { row, workSizes } of kernels) {
    const offer = kernelFromTrace(trace, row.object, row.call);
    if ('reason' in offer) {
      refusals.push(offer.reason);
      continue;
    }
    const { args = [], buildOptions = '' } = offer.kernel;
    const kernel = { ...offer.kernel, ...given, name: row.name, args: [...args, ...(options.args ?? [])] };
    kernel.traced = originOf(row);
    kernel.fastMaths ??= !(options.local ?? options.defines ?? options.source ?? options.buildOptions);
    kernel.buildOptions = `${buildOptions} ${options.buildOptions ?? ''}`.trim();
    const swept = Object.keys(checkKernelOptions(kernel).builds[0] ?? {});
    kernel.buildOptions = withDefines(kernel.buildOptions, Object.fromEntries(swept.map((name) => [name, null])));
    let one: Recording<MeasuredSession>;
    try {
      one = await requestRun(engine, { ...settings, kernel }, all ? { ...observer, onEvent: undefined } : observer);
    } catch (error) {
      if (!(error instanceof InputError) || kernels.length === 1) throw error;
      refusals.push(`${printable(row.label)} is left out. ${error.message.split('\n')[0]}`);
      continue;
    }
    const { workbench, status } = one.session;
    one.session.results = one.session.results.map((each) => ({
      ...each,
      conditions: { ...each.conditions, kernel: row.label },
    }));
    if (all) tell(join(all, one));
    all ??= one;
    const sizes = workSizes > 1;
    const notes = [madeUp, ...offer.notes.filter((note) => !note.startsWith('A trace holds the sizes'))];
    if (options.source !== undefined) notes.push('Without a capture, your edit is not checked against the original.');
    if (sizes) notes.push('It was launched with several work sizes, and this one takes the most time.');
    if (workbench)
      workbenches.push({
        ...workbench,
        label: row.label,
        ...(row.local && { tracedLocal: row.local }),
        notes: [...notes, ...workbench.notes],
      });
    if (status === 'complete') continue;
    tell({ type: 'finished', status, elapsedNs: all.session.durationNs });
    break;
  }
  if (!all) throw new InputError(refusals.join('\n'));
  const [first, ...otherWorkbenches] = workbenches;
  if (first)
    tell({ type: 'workbench', workbench: { ...first, notes: [...first.notes, ...refusals] }, otherWorkbenches });
  return all;
}
