// Says why a trace is empty or lacks a part of the run, and what to do about it.
import { REMEDIES } from '~/core/diagnostics/remedies';
import { printable } from '~/core/text';
import type { TraceHeader, StopCause } from '~/core/session/trace/header';
import { someOf } from './wording';

const SHORTER = REMEDIES.shorter.terminal;

const STOPS: Record<StopCause, string> = {
  limit: `The recording reached its size limit. ${REMEDIES.raiseLimit.terminal}`,
  disk: `The recording ended when the disk that held its records had no more room to spare. ${REMEDIES.otherDisk.terminal} or ${SHORTER}.`,
  streams: `The recording ended because too many threads and processes used OpenCL. Trace one of the processes, or ${SHORTER}.`,
  overrun: `The recording ended because calls came faster than they could be stored, or clgauge was no longer there to store them. ${REMEDIES.fasterDisk.terminal}`,
  'tracer-memory':
    'The recording ended because the tracer got no memory inside the program, or one call was too large to record. Raise the limits on the memory of the program, if it has any.',
  memory: `The recording ended at the most that this machine has the memory to analyse. Free some memory, ${REMEDIES.largerMachine.terminal}, or ${SHORTER}.`,
  save: `The recording ended at the most that the disk has room to save. ${REMEDIES.otherFile.terminal} or ${SHORTER}.`,
  rows: `The recording ended at the most rows that a session can hold. To see a later part of the run, ${SHORTER}.`,
  text: `The recording ended at the most source code, options and arguments that a session can hold. To see a later part of the run, ${SHORTER}.`,
};

/** The text is empty if every process was traced. */
function untracedText(untraced: TraceHeader['untraced']): string {
  if (untraced.length === 0) return '';
  const names = untraced.map(({ pid, name }) => `${printable(name)} (pid ${pid})`);
  return (
    `${someOf(names)} ran without the tracer, so any OpenCL calls made there are missing. The tracer cannot follow into ` +
    `a cleared environment, another user or a static program. ${REMEDIES.traceDirectly.terminal}`
  );
}

/** Takes the names of untraced processes out of a note, for an anonymous copy. */
export function withoutUntracedNames(note: string, untraced: TraceHeader['untraced']): string {
  return note.replace(untracedText(untraced), () =>
    untracedText(untraced.map(({ pid }) => ({ pid, name: 'process' }))),
  );
}

export function whyEmpty({ loaded, untraced, window, stoppedBy }: TraceHeader): string {
  if (untraced.length > 0) return untracedText(untraced);
  if (stoppedBy) return STOPS[stoppedBy];
  if (loaded.programs === 0) {
    return 'The tracer was never loaded. It cannot enter a program that is statically linked, setuid, or built for another architecture or word size.';
  }
  if (window) return 'The program made no OpenCL call in that time. Record for longer, or while it has work to do.';
  if (loaded.libraries > 0)
    return 'The program loaded OpenCL and made no call. It may have ended early, or need an option to use the GPU.';
  return (
    'The program loaded no OpenCL library. It may have ended early, need an option to use the GPU, hand its work to a ' +
    'service that was already running, or start the real program with a cleared environment, as sudo does.'
  );
}

export function whyIncomplete({ stoppedBy, untraced, window }: TraceHeader): string {
  const causes = [stoppedBy && STOPS[stoppedBy], untracedText(untraced)].filter(Boolean).join(' ');
  if (window) return causes || 'A part of the time that was recorded is missing.';
  if (causes) return `${causes} Objects still alive are not listed as unreleased.`;
  return 'The trace does not reach a normal exit of the program, so objects still alive are not listed as unreleased.';
}
