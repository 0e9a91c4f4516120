// What a replay leaves out. These words go into exports, so they hold nothing of the user's.
import { CL } from '~/core/opencl-constants';
import type { CapturedFrame } from '~/core/session/captured';
import type { Calls } from '~/features/trace/analysis/calls';
import { Role, setsArgument } from '~/features/trace/analysis/meanings';
import { isCommand, type CallRange } from './actions';

export const OMISSIONS = {
  code: 'a launch of a kernel whose code is not known',
  argument: 'a launch with an argument that is not known',
  deviceQueue: 'a launch that enqueues from the device',
  pipe: 'a command that uses a pipe',
  unknown: 'a command on an object that the trace does not know',
  given: 'a write whose data were not captured',
  contents: 'the contents of memory that could not be read',
  semaphore: 'a wait for a semaphore',
  fineGrained: 'what the host does in fine-grained shared memory',
  execInfo: 'what clSetKernelExecInfo sets, such as pointers within shared memory',
  specialised: 'the values of specialisation constants',
  devices: 'a second device, whose commands go to the first',
  processes: "other processes' commands",
  lostCalls: 'any calls that the trace lacks',
  part: 'the rest of a run that has no loop',
  header: 'a header that a source may include, and that could not be read',
};

/** A call that no step can stand for. Its message is the omission. */
export class Uncapturable extends Error {}

/** What a frame lacks as a whole. */
export function generalOmissions(
  calls: Calls,
  span: CallRange,
  process: number,
  objects: { list: CapturedFrame['objects']; numbers: ReadonlyMap<number, unknown> },
): CapturedFrame['omissions'] {
  const { header, meanings, tables } = calls;
  const rows = [...objects.numbers.keys()];
  const devices = new Set(
    rows.filter((row) => calls.kindOf(row) === 'queue').map((row) => calls.objectFacts(row).device),
  );
  const isOthers = (thread: number, at: number): boolean =>
    calls.processOf(thread) !== process && isCommand(calls, span.from + at);
  const setsInfo = meanings.map((meaning) => meaning.role === Role.argument && !setsArgument(meaning));
  const lacks = [
    objects.list.some((each) => each.kind === 'svm' && each.flags & CL.MEM_SVM_FINE_GRAIN_BUFFER) &&
      OMISSIONS.fineGrained,
    setsInfo.includes(true) &&
      tables.calls.api.some((api, call) => setsInfo[api] && objects.numbers.has(tables.calls.object[call]!)) &&
      OMISSIONS.execInfo,
    meanings.some(({ operation }) => operation === 'specialise') && OMISSIONS.specialised,
    devices.size > 1 && OMISSIONS.devices,
    tables.calls.thread.subarray(span.from, span.to).some(isOthers) && OMISSIONS.processes,
    header.damaged > 0 && OMISSIONS.lostCalls,
    ...header.unrecorded.map((name) => `any calls of ${name}`),
  ];
  return lacks.flatMap((what) => (what ? { call: null, what } : []));
}
