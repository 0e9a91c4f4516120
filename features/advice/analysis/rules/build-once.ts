import * as z from 'zod';
import { busyParts } from '~/features/trace/analysis/host/busy';
import { groupsOf } from '~/core/groups';
import { LEAST_SHARE } from '~/core/stats/verdict';
import { counted, listed } from '~/core/text';
import type { TraceData } from '~/core/session/trace';
import { NONE } from '~/core/session/trace/tables';
import { Numbering } from '~/features/trace/analysis/numbers';
import { formatNs } from '~/core/units/format';
import { estimate } from '../gate';
import {
  changeAmong,
  changeEvidence,
  changeName,
  changeRemedy,
  changeSchema,
  optionsShape,
  sourceShape,
  type ProgramText,
} from '../launches/program-changes';
import type { TraceSession } from '~/core/session/schema';
import { advice, type PatternRule } from '../rule';
import { mapped, pointValues, summed, tracedMedian, variantCost } from '../saving';
import { buildOnceCode } from '../snippets/lifetimes';
import { objectAt, typicalFrames, type Frame, type Step, type ClObject } from '../walk';
import { endOf, idleness, isOnOtherDevice, medianBy, sumOf, wholeOf, withoutOtherThreads } from '../steps';
import { loopKernels } from '../traced-names';

const KINDS = ['program', 'kernel', 'context', 'queue'] as const;

/** Counts and times are those of a frame. */
const schema = z.object({
  made: z.array(z.object({ kind: z.enum(KINDS), count: z.number(), ns: z.number(), call: z.number() })),
  /** This is each typical frame's time in the calls that make, build and release them. */
  callsNs: z.array(z.number()),
  /** The first launches of new programs and on new queues, and the time until they start. */
  firstLaunches: z.object({ count: z.number(), ns: z.number(), call: z.number() }).nullable(),
  /** A program is built anew because a value in it changes. */
  change: changeSchema.optional(),
});

type Rebuilt = z.infer<typeof schema>;

const MOST_FIRST_LAUNCHES = 200;

/** A call that makes or builds something. Another frame's has the same `key` if at most values in its program differ. */
interface Making {
  step: Step;
  clObject: ClObject;
  key: string;
  /** It is set for a call that takes a program's options. */
  text?: ProgramText;
}

/** Numbers the sources by their shapes. An anonymous copy has only their rows to tell them by. */
function shapeNumbers(data: TraceData, session: TraceSession): (program: number) => string {
  const [byRow, shapes] = [new Map<number, string>(), new Numbering<string>()];
  return (program) => {
    const row = data.objects.text[program] ?? NONE;
    if (!byRow.has(row)) {
      const source = session.trace.anonymous ? undefined : objectAt(data, session, program)?.facts.source;
      byRow.set(row, source === undefined ? `${row}` : `shape ${shapes.of(sourceShape(source))}`);
    }
    return byRow.get(row)!;
  };
}

function makingsIn(
  { steps }: Frame,
  data: TraceData,
  session: TraceSession,
  shapeOf: (program: number) => string,
): Making[] {
  const options = new Map<number, string>();
  for (const { role, object, facts } of steps) {
    if (role === 'build' && object) options.set(object.row, `${options.get(object.row) ?? ''} ${facts.options ?? ''}`);
  }
  const programKey = (row: number): string => {
    const program = objectAt(data, session, row);
    const inputs = program?.facts.inputs?.filter((input) => input < row).map(programKey);
    // Equal texts share a row. A binary is known by its size alone.
    return `${inputs?.join('+') ?? shapeOf(row)} ${program?.bytes} ${optionsShape(options.get(row) ?? '')}`;
  };
  return steps.flatMap((step) => {
    const clObject = step.object;
    if (!clObject || !KINDS.some((kind) => kind === clObject.kind)) return [];
    if (clObject.createdBy !== step.call && step.role !== 'build') return [];
    const program = clObject.kind === 'program' ? clObject.row : clObject.kind === 'kernel' ? clObject.parent : null;
    const key = `${clObject.kind} ${clObject.facts.name} ${program === null ? '' : programKey(program)}`;
    const text = { source: clObject.facts.source ?? '', options: step.facts.options ?? '' };
    return [{ step, clObject, key, ...(step.meaning.takesBuildOptions && { text }) }];
  });
}

interface Costs {
  made: Rebuilt['made'];
  firsts: Step[];
  firstsNs: number;
}

function costsOf(frame: Frame, makings: Making[], data: TraceData, session: TraceSession): Costs {
  const whole = wholeOf(frame);
  const idleNs = idleness(frame);
  const clObjects = new Set(makings.map(({ clObject }) => clObject));
  const made = KINDS.map((kind) => {
    const steps = makings.filter(({ clObject }) => clObject.kind === kind).map(({ step }) => step);
    const own = [...clObjects].filter((clObject) => clObject.kind === kind);
    const releases = new Set(
      own.filter(({ createdBy }) => createdBy >= frame.steps[0]!.call).map((each) => each.releasedBy),
    );
    // Releasing a queue or a context may wait for its commands, which the fix would have to do too.
    const releaseNs = sumOf([...releases], (call) => {
      const [startNs = 0, durationNs = 0] = [data.calls.startNs[call], data.calls.durationNs[call]];
      return kind === 'queue' || kind === 'context' ? idleNs(startNs, startNs + durationNs) : durationNs;
    });
    const longest = [...steps].sort((a, b) => b.durationNs - a.durationNs)[0];
    const ns = whole * (sumOf(steps, ({ durationNs }) => durationNs) + releaseNs);
    return { kind, count: whole * own.length, ns, call: longest?.call ?? 0 };
  });
  const rows = new Set([...clObjects].map(({ row }) => row));
  const firsts = groupsOf(
    frame.steps.filter(({ launch, object, queue }) => launch && object && (rows.has(object.parent) || rows.has(queue))),
    ({ object, queue }) => (rows.has(object!.parent) ? object!.row : queue),
  )
    .slice(0, MOST_FIRST_LAUNCHES)
    .map(([first]) => first!)
    .filter((first) => !isOnOtherDevice(data, session, first));
  let countedToNs = 0;
  const firstsNs = sumOf(firsts, (step) => {
    // A driver may hold a command back until it is waited for, so the host's work before that is no delay of its own.
    const wait = frame.steps.find(({ blocking, call }) => blocking && call > step.call);
    const callNs = idleNs(Math.max(step.startNs, countedToNs), endOf(step));
    const fromNs = Math.max(wait?.startNs ?? Infinity, endOf(step), countedToNs);
    const lagNs = idleNs(fromNs, step.device?.startNs ?? 0);
    if (lagNs > 0) countedToNs = step.device!.startNs;
    return callNs + lagNs;
  });
  return { made, firsts, firstsNs };
}

/** Finds what changes in the costliest program. A frame may build several of one shape, which are compared in order. */
function changeIn(all: Making[][], constant: Set<string>): Rebuilt['change'] {
  const placed = all.flatMap((makings) =>
    groupsOf(
      makings.filter(({ key, text }) => text && constant.has(key)),
      ({ key }) => key,
    ).flatMap((same) => same.map((making, at) => ({ ...making, key: `${at} ${making.key}` }))),
  );
  const costOf = (builds: Making[]): number => sumOf(builds, ({ step }) => step.durationNs);
  const changes = groupsOf(placed, ({ key }) => key)
    .sort((a, b) => costOf(b) - costOf(a))
    .map((builds) =>
      changeAmong(
        builds.map(({ text }) => text!),
        builds[0].step.call,
      ),
    );
  return changes.find((change) => change !== null);
}

function find(data: TraceData, session: TraceSession): Rebuilt | null {
  const frames = withoutOtherThreads(typicalFrames(data, session), session);
  const shapeOf = shapeNumbers(data, session);
  const all = frames.map((frame) => makingsIn(frame, data, session, shapeOf));
  const keys = all.flatMap((makings) => [...new Set(makings.map(({ key }) => key))]);
  const repeated = groupsOf(keys, String).filter(({ length }) => length >= Math.max(2, 0.75 * frames.length));
  const constant = new Set(repeated.flat());
  if (constant.size === 0) return null;
  const costs = frames.map((frame, at) =>
    costsOf(
      frame,
      all[at]!.filter(({ key }) => constant.has(key)),
      data,
      session,
    ),
  );
  const made = KINDS.map((kind, at) => ({
    kind,
    count: medianBy(costs, (cost) => cost.made[at]!.count),
    ns: medianBy(costs, (cost) => cost.made[at]!.ns),
    call: costs.find((cost) => cost.made[at]!.count > 0)?.made[at]!.call ?? 0,
  }));
  const first = costs.find(({ firsts }) => firsts.length > 0)?.firsts[0];
  const firstsNs = medianBy(costs, (cost) => cost.firstsNs);
  return {
    made: made.filter(({ count }) => count >= 1).sort((a, b) => b.ns - a.ns),
    callsNs: costs.map((cost) => sumOf(cost.made, ({ ns }) => ns)),
    firstLaunches:
      first && firstsNs >= (LEAST_SHARE / 3) * session.trace.frames.busyNs
        ? { count: medianBy(costs, ({ firsts }) => firsts.length), ns: firstsNs, call: first.call }
        : null,
    change: changeIn(all, constant),
  };
}

export const buildOnce: PatternRule<Rebuilt> = {
  name: 'build-once',
  pattern: schema,
  find,

  // Only what an ordinary launch takes is measured.
  requests: ({ firstLaunches }) =>
    firstLaunches
      ? [
          {
            proxy: 'stream',
            params: { bytes: 32, image: null },
            variants: ['empty'],
            bytes: 0,
            upperBoundNs: firstLaunches.ns,
          },
        ]
      : [],

  judge({ made, callsNs, firstLaunches, change }, [benchmark], session) {
    const { count = 0, ns: firstsNs = 0, call } = firstLaunches ?? {};
    const measured = mapped(variantCost(benchmark, 'empty'), (ns) => Math.max(0, firstsNs - count * ns));
    const deferred = 'missing' in measured ? { ns: 0, lowNs: 0, highNs: firstsNs } : measured;
    const saving = summed([tracedMedian(callsNs), deferred]);
    const { host, launch } = busyParts(session.trace.frames);
    const clObjects = listed(made.map((each) => counted(Math.round(each.count), each.kind)));
    const [deferredNs = 0] = pointValues(deferred);
    const fault = change
      ? `Every frame builds a program anew, since ${changeName(change)} changes`
      : `Every frame makes ${clObjects} just as the last one did`;

    return estimate(session, { fix: 'Setting up once', saving, ceilingNs: host + launch }, (_, amount) => ({
      verdict: `${fault}: ${change ? changeRemedy(change) : 'doing that once'} would save ${amount}.`,
      ...{ fault, traced: { variant: change ? 'changes' : made[0]?.kind } },
      evidence: [
        ...made.map((each) => ({
          text: `${each.kind === 'program' ? 'Building' : 'Making'} and releasing ${counted(Math.round(each.count), each.kind)} takes ${formatNs(each.ns)} a frame.`,
          call: each.call,
        })),
        deferredNs > 0 && { text: `The driver defers ${formatNs(deferredNs)} more to first launches.`, call },
        ...(change ? changeEvidence(change).map((text, at) => (at === 0 ? text : advice(text))) : []),
      ],
      parts: deferredNs > 0 ? ['host', 'launch'] : ['host'],
      ...(!change &&
        buildOnceCode(
          made.map(({ kind }) => kind),
          loopKernels(session.trace),
        )),
    }));
  },
};
