// Every warning's code, fields and sentence. A field is text, a number or a boolean, so that masking can reach them all.
import { orNull } from '../errors';
import type { Resolved } from '../session/trace/sites';
import { counted } from '../text';
import { formatBytes, formatNs, formatShare } from '../units/format';
import { machineName, quotedCommand, type DiagnosticReader } from './reader';

const SENTENCES = {
  // The device and its driver.
  'cpu-device': ({ device, isTraced }: { device: string; isTraced?: boolean }) =>
    isTraced
      ? `The program ran on ${device}, which is a CPU, so the figures say nothing about a GPU.`
      : `${device} is a CPU device: its figures say nothing about a GPU.`,
  'cpu-fallback': ({ device, gpu }: { device: string; gpu: string }, reader) =>
    `${reader.remote ? 'The board' : 'This machine'} has a GPU (${gpu}), but OpenCL does not offer it. ` +
    `${device} is the CPU, so its figures are not the GPU's.` +
    (reader.inWindow ? '' : ` Run ${quotedCommand('doctor', reader)} to see why.`),
  environment: ({ name, value, isTraced }: { name: string; value: string; isTraced?: boolean }, reader) =>
    reader.inWindow
      ? `${isTraced ? 'The program will not' : 'Your own programs will not'} find ${machineName(reader)}'s GPU until its driver is enabled, which the Doctor can do.`
      : isTraced
        ? `The program will not find ${machineName(reader)}'s GPU unless you set ${name}=${value}.`
        : `clgauge set ${name}=${value} to reveal the GPU. Your own programs need it too.`,
  'no-opencl': ({ reason }: { reason: string }, { inWindow }) =>
    `${inWindow ? 'No OpenCL device was found.' : reason} The program is traced all the same, in case it brings an OpenCL of its own.`,
  'no-profiling': noProfilingText,
  'serialising-queue': ({ isTraced }: { isTraced?: boolean }) =>
    isTraced
      ? 'Device times need a profiling queue, on which this driver waits for the device after every command. That slows a ' +
        'program which has no such queue itself. For its true frame time, leave device times at "auto".'
      : 'On this driver, CL_QUEUE_PROFILING_ENABLE makes a queue wait for the device after every command, so leave it out ' +
        "of a finished program. Host times here come from a plain queue, and only the driver's timestamps include that wait.",
  'wrong-output': () => 'This device gave wrong output for a trivial kernel, so no time measured on it can be trusted.',

  // The way that clgauge itself ran.
  'debug-log': () =>
    "The debug log was on. It slows clgauge's own calls to the driver, so what clgauge timed is disturbed.",
  'engine-lost': ({ kind, reason }: { kind: 'run' | 'trace'; reason: string }) => `The ${kind} ended early. ${reason}`,
  'in-process': () =>
    "The engine ran inside clgauge's own process. Allocation cost depends on the allocator and on the process's " +
    "history, and Electron's allocator is not the one that a C program has. Use the default engine for those figures.",
  recovered: ({ kind }: { kind: string }) =>
    `This ${kind} was cut short, and recovered afterwards. It holds only what had reached the disk.`,
  unpinned: ({ cpus }: { cpus: string }) =>
    `Linux does not let this process use CPU ${cpus}, so the worker may move between kinds of core.`,

  // Clocks and governors.
  'already-performance': () =>
    'The present governors are performance already, so both sides of the comparison are the same.',
  'governor-detail-lost': ({ label, reason }: { label: string; reason: string }) =>
    `${label} is not quite as it was. ${reason}`,
  'governor-helper-lost': () =>
    'The helper that held the governors was ended, so they were put back. Set them again if you need them.',
  'governor-not-set': ({ label, reason }: { label: string; reason: string }) => `${label} is not pinned: ${reason}`,
  /** It has no `reason` while a write still hangs in the driver. */
  'governor-restore-failed': ({ label, reason }: { label: string; reason?: string }, reader) =>
    reason === undefined
      ? `${label} is put back as soon as its driver answers. If it never does, reboot.`
      : `${label} could not be put back. ${reason} Its settings are saved: try ${reader.inWindow ? '“Put it back”' : quotedCommand('governor restore', reader)}.`,
  'governor-restore-waiting': ({ label }: { label: string }) =>
    `${label} is offline. Its settings are saved, and are put back as soon as it returns.`,
  'governor-undone': ({ changes, suspects }: { changes: string; suspects: string }) =>
    `Something else has changed ${changes}. ${suspects || 'Look for a power daemon, a script or another clgauge.'}`,
  'lowest-clock': ({ clocks, canCompare }: { clocks: string; canCompare: boolean }, { inWindow }) =>
    `${clocks} stayed at the lowest clock step throughout the run.` +
    (canCompare
      ? ` Compare governors${inWindow ? '' : ' (clgauge run --governor compare)'} to see what that costs.`
      : ''),
  throttled: () => 'The board was throttling during the trace.',

  // The user's kernel.
  'partial-frame': ({ global, share, frame }: { global: string; share: number; frame: string }) =>
    `With the global size ${global}, the kernel's output depends on only about ${formatShare(share)} of the ` +
    `${frame} frame. Unless it is meant to, its time is too good for a whole frame: give a global size ` +
    'that covers the frame, or none.',
  'unwritten-output': ({ note }: { note: string }) => note,

  // The traced program.
  'busy-machine': ({ share }: { share: number }, reader) =>
    `${reader.remote ? 'The board' : 'The machine'} was busy: the program waited for a core for ${formatShare(share)} of its busy time, ` +
    'and the driver may have too. For true times, stop what else is running and trace again.',
  'input-over-link': ({ bytes }: { bytes: number }) =>
    `${formatBytes(bytes)} of input came over the link, and any wait for it counts as host time. ` +
    'For true frame times, have the program read a file on the board.',
  'left-behind': ({ count, names, wereEnded }: { count: number; names: string; wereEnded: boolean }) =>
    `The program left ${counted(count, 'process', 'processes')} behind: ${names}. ` +
    `${wereEnded ? 'What was left has been ended with the trace' : 'What runs on is no longer recorded'}. ` +
    'To trace a daemon, have it stay in the foreground.',
  'no-lines': ({ cause }: { cause: Resolved['lacks'][number] }, reader) =>
    `Some calls have an offset in place of their line. ${
      {
        'no-tool': `Install binutils on ${machineName(reader)}, and trace again.`,
        changed: 'The program, or a library of its own, was rebuilt or removed after it had been loaded.',
        timeout:
          'The debug information took too long to read. llvm-addr2line is used if it is installed, and is faster.',
        failed: "The program's debug information could not be read.",
      }[cause]
    }`,
  'output-held-up': ({ heldNs }: { heldNs: number }) =>
    `The program's output was held up for ${formatNs(heldNs)} by the link or its reader, and ` +
    'such waits count as host time. For true frame times, have it write to a file on the board.',
  'program-running': () => 'The fixes were measured beside a running program, so their savings may be wrong.',
  'setuid-program': ({ program }: { program: string }, { inWindow }) =>
    `${program} is set-user-ID or set-group-ID, so Linux keeps the tracer out of it and of all that it starts. ` +
    (inWindow
      ? 'Trace a copy of it that lacks that mode, or connect to the board as that user.'
      : 'Run clgauge itself as that user, as in "sudo clgauge trace -- ./app".'),
  'static-program': ({ program }: { program: string }) =>
    `${program} is linked statically, so the tracer cannot enter it, only the programs that it starts.`,
  'traced-twice': () =>
    "clgauge is being traced itself. The program's calls go to this trace, and not to the one around it.",
} satisfies Record<string, (fields: never, reader: DiagnosticReader) => string>;

/** `device` is given where its profiling queue is so harmful that a trace goes without device times. */
function noProfilingText(
  fields: { reason: string; device?: string; hasOtherDevices?: boolean; isRemembered?: boolean },
  { inWindow }: DiagnosticReader,
): string {
  if (fields.device === undefined) return fields.reason;
  return [
    `${fields.device}: ${fields.reason}`,
    fields.hasOtherDevices && 'That goes for every device, since the program may use this one.',
    `${inWindow ? 'Switching “Device times” off' : '"--device-times off"'} skips this test.`,
    fields.isRemembered &&
      !inWindow &&
      "Two earlier traces found this. To test again, delete clgauge's start cache, by default ~/.cache/clgauge/start.",
  ]
    .filter(Boolean)
    .join(' ');
}

type Code = keyof typeof SENTENCES;
type FieldsOf<Sentence> = Sentence extends (fields: infer Fields, reader: DiagnosticReader) => string ? Fields : never;

/** A warning as reports give it. Anonymous copies and upgraded files may hold one too. */
interface WordedWarning {
  code: string;
  message: string;
}

export type Warning = { [Each in Code]: { code: Each } & FieldsOf<(typeof SENTENCES)[Each]> }[Code] | WordedWarning;

export const WARNING_CODES = Object.keys(SENTENCES);

export function warningText(warning: Warning, reader: DiagnosticReader): string {
  if ('message' in warning) return String(warning.message);
  // A file may have a code of a later version, or lack a field.
  const text =
    Object.hasOwn(SENTENCES, warning.code) && orNull(() => SENTENCES[warning.code](warning as never, reader));
  return String(text || `This version of clgauge cannot read the warning "${warning.code}".`);
}

export function worded(warnings: readonly Warning[], reader: DiagnosticReader): WordedWarning[] {
  return warnings.map((warning) => ({ code: warning.code, message: warningText(warning, reader) }));
}

/** Passes every text of a warning but its code through `clean`. */
export function withCleanTexts(warning: Warning, clean: (text: string) => string): Warning {
  const fields = Object.entries(warning).map(([key, value]) => [key, typeof value === 'string' ? clean(value) : value]);
  return { ...Object.fromEntries(fields), code: warning.code };
}
