import * as z from 'zod';
import { CL } from '~/core/opencl-constants';
import { statusName } from '~/core/opencl-status';
import type { TraceSession } from '~/core/session/schema';
import type { TraceData } from '~/core/session/trace';
import { counted, listed } from '~/core/text';
import type { Calls } from '~/features/trace/analysis/calls';
import { isTransfer, Role, type Meaning } from '~/features/trace/analysis/meanings';
import { advice, type Draft, type PatternRule } from '../rule';
import { failedBuild, failedBuildEvidence, failedBuildSchema } from '../start/failed-builds';
import { wholeTrace } from '../walk';

/** These are the steps on the way to a launch, in order. */
const STEPS = ['platform', 'device', 'context', 'queue', 'build', 'kernel', 'memory', 'argument', 'launch'] as const;
type Step = (typeof STEPS)[number];

const schema = z.object({
  /** The step that failed, or else how far the program came. */
  cause: z.enum([...STEPS, 'no-library', 'no-call', 'only-asked', 'unused', 'only-moved']),
  /** The first call that failed at that step, or else the last one that shows how far it came. */
  at: z.object({ call: z.number(), api: z.string(), status: z.number(), failed: z.number() }).nullable(),
  /** The CL_DEVICE_TYPE bits that were asked for in vain, and those that were found. */
  missedTypes: z.number(),
  foundTypes: z.number(),
  build: failedBuildSchema.nullable(),
});

type Fallback = z.infer<typeof schema>;

const TYPE_NAMES = ['default', 'CPU', 'GPU', 'accelerator', 'custom'];
const ALL_TYPES = 2 ** TYPE_NAMES.length - 1;

const STEP_OF_OPERATION: Partial<Record<NonNullable<Meaning['operation']>, Step>> = {
  'find-platforms': 'platform',
  'find-devices': 'device',
  'create-context': 'context',
  'create-queue': 'queue',
  'create-kernel': 'kernel',
};
const STEP_OF_ROLE: Partial<Record<number, Step>> = {
  [Role.build]: 'build',
  [Role.create]: 'memory',
  [Role.argument]: 'argument',
  [Role.kernel]: 'launch',
};

/** clCreateContextFromType looks for a platform and a device too. */
function stepOf({ operation, role }: Meaning, status: number): Step | undefined {
  if (status === CL.PLATFORM_NOT_FOUND_KHR) return 'platform';
  if (status === CL.DEVICE_NOT_FOUND) return 'device';
  return (operation && STEP_OF_OPERATION[operation]) || STEP_OF_ROLE[role];
}

function fallbackIn(calls: Calls): Fallback {
  const { api, status, detail } = calls.tables.calls;
  const failures = new Map<Step, { call: number; failed: number }>();
  const passed = new Map<Step, number>();
  let [missedTypes, foundTypes, lastMove] = [0, 0, -1];
  for (let call = 0; call < calls.count; call++) {
    if (isTransfer(calls.roles[call]!)) lastMove = call;
    const step = stepOf(calls.meaning(call), status[call]!);
    if (!step) continue;
    const types = step === 'device' ? (calls.tables.details.flags[detail[call]!] ?? 0) & ALL_TYPES : 0;
    if (status[call]! >= 0) {
      passed.set(step, call);
      foundTypes |= types;
    } else {
      if (!failures.has(step)) failures.set(step, { call, failed: 0 });
      failures.get(step)!.failed++;
      missedTypes |= types;
    }
  }
  const build = failedBuild(calls);
  const hasContext = passed.has('context') || passed.has('queue');
  // A search that fails on one platform may succeed on the next, and a failure leads to more at the later steps.
  const explains = (step: Step): boolean => {
    if (step === 'build') return build !== null || !passed.has('kernel');
    if (step === 'device') return !hasContext && (!passed.has(step) || (missedTypes & ~foundTypes) !== 0);
    if (step === 'platform' || step === 'context') return !hasContext;
    return step !== 'queue' || !passed.has(step);
  };
  const failed = STEPS.find((step) => failures.has(step) && explains(step));
  const { call, ...counts } = (failed && failures.get(failed)) || {
    call: lastMove >= 0 ? lastMove : (passed.get('context') ?? calls.count - 1),
    failed: 0,
  };
  return {
    cause: failed ?? (lastMove >= 0 ? 'only-moved' : hasContext ? 'unused' : 'only-asked'),
    at: { call, api: calls.header.apis[api[call]!] ?? '', status: status[call]!, ...counts },
    missedTypes: missedTypes === ALL_TYPES ? missedTypes : missedTypes & ~foundTypes,
    foundTypes,
    build: failed === 'build' ? build : null,
  };
}

function find(data: TraceData, session: TraceSession): Fallback | null {
  const { kernels, loaded, untraced, unrecorded, dropped, damaged, stoppedBy, window, frames } = session.trace;
  // The trace's notes tell of these, any of which may hide the launches.
  const mayHide = loaded.programs === 0 || untraced.length + unrecorded.length + dropped + damaged > 0 || stoppedBy;
  if (kernels.length > 0 || mayHide) return null;
  const { calls } = wholeTrace(data, session);
  if (calls.count === 0) {
    const cause = loaded.libraries > 0 ? 'no-call' : 'no-library';
    return window ? null : { cause, at: null, missedTypes: 0, foundTypes: 0, build: null };
  }
  const fallback = fallbackIn(calls);
  // A recording may merely fall between launches, and a program whose time is in its transfers is there to move data.
  const isOwnWork = fallback.cause === 'only-moved' && frames.partsNs.host < frames.medianNs / 2;
  return isOwnWork || (window && fallback.at?.failed === 0) ? null : fallback;
}

function typesText(types: number): string {
  const names = TYPE_NAMES.filter((_, bit) => types & (1 << bit));
  return types === ALL_TYPES || names.length === 0 ? 'OpenCL' : listed(names, 'or');
}

const USE_IT =
  'Turn its use of OpenCL on. In OpenCV, pass UMat in place of Mat, and set OPENCV_OPENCL_DEVICE for a device that is no GPU.';
const FIX_CALL = 'Check the status of this call in the program, and correct what it is given.';

function openDoctor(inWindow: boolean): string {
  return `${inWindow ? 'Open the Doctor' : 'Run "clgauge doctor"'}, which checks the driver and your access to it.`;
}

function deviceStep({ missedTypes }: Fallback, { warnings }: TraceSession, inWindow: boolean): string {
  if (missedTypes === ALL_TYPES || warnings.some(({ code }) => code === 'no-opencl')) return openDoctor(inWindow);
  return `This machine has other devices, which ${inWindow ? 'the top bar' : '"clgauge devices"'} lists. Ask for one of those; OpenCV takes it from OPENCV_OPENCL_DEVICE, such as :CPU:0. If the ${typesText(missedTypes)} device should be there, ${inWindow ? 'open the Doctor' : 'run "clgauge doctor"'}.`;
}

function wording(fallback: Fallback, session: TraceSession, inWindow: boolean): [why: string, next: string] {
  const texts: Record<Fallback['cause'], [why: string, next: string]> = {
    'no-library': [
      'the program loaded no OpenCL library',
      'Check that it was built with OpenCL, and that OpenCL’s loader is installed. OpenCV loads it only for a UMat.',
    ],
    'no-call': ['the program loaded OpenCL and never called it', USE_IT],
    platform: ['the program found no OpenCL platform', openDoctor(inWindow)],
    device: [`the program found no ${typesText(fallback.missedTypes)} device`, deviceStep(fallback, session, inWindow)],
    context: ['the program could not create a context', openDoctor(inWindow)],
    queue: ['the program could not create a queue', FIX_CALL],
    build: ['the build of its program failed', 'Correct the source or the options for this device’s compiler.'],
    kernel: ['the program could not create its kernel', 'Check the kernel’s name, and that its program was built.'],
    memory: ['the program could not create its memory', FIX_CALL],
    argument: ['an argument of a kernel was refused', FIX_CALL],
    launch: ['every launch failed', FIX_CALL],
    'only-asked': ['the program asked about OpenCL, and opened no device', USE_IT],
    unused: ['the program opened a device, and gave it no work', USE_IT],
    'only-moved': [
      'the program only moved data, and did its work on the CPU',
      'A library does that where it has no kernel for an operation, or for its type, size or parameters. Try others.',
    ],
  };
  return texts[fallback.cause];
}

function evidenceOf({ at, build }: Fallback): Draft['evidence'] {
  if (build) return failedBuildEvidence(build);
  if (!at) return [];
  const { call, api, status, failed } = at;
  if (failed === 0) return [{ text: `It came as far as ${api}.`, call }];
  const more = failed > 1 ? `, as did ${counted(failed - 1, 'later call')} of that kind` : '';
  return [{ text: `${api} failed with ${statusName(status)}${more}.`, call }];
}

export const noKernelRan: PatternRule<Fallback> = {
  name: 'no-kernel-ran',
  pattern: schema,
  find,
  judge(fallback, _, session, inWindow) {
    const [why, next] = wording(fallback, session, inWindow);
    const needsDoctor = ['platform', 'device', 'context'].includes(fallback.cause);
    return {
      verdict: `No kernel ran, since ${why}.`,
      ...{ fault: `No kernel ran, since ${why}`, traced: { variant: fallback.cause } },
      evidence: [...evidenceOf(fallback), advice(next)],
      kernel: fallback.build?.kernels[0],
      ...(inWindow && needsDoctor && { next: { to: 'doctor' } }),
      aboutNs: Math.max(session.trace.frames.medianNs, 1),
    };
  },
};
