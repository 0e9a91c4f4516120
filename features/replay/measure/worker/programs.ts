// Builds a captured program, in whichever way it came to be.
import { CL } from '~/core/opencl-constants';
import type { CapturedFrame } from '~/core/session/captured';
import type { CapturedObject, Contents } from '~/core/session/captured/objects';
import { statusName } from '~/core/opencl-status';
import { Unsupported } from '~/engine/experiment/support/needs';
import type { Context } from '~/engine/opencl/context';
import type { Word } from '~/engine/opencl/ffi';
import { infoText } from '~/engine/opencl/info';
import { libc } from '~/engine/opencl/libc';
import { cString, readInt, words } from '~/engine/opencl/memory';
import { addressOf, withArena, type Arena } from './blocks';

type Program = Extract<CapturedObject, { kind: 'program' }>;

/** How far a frame may be changed to suit the device, and where that is told. */
export interface Adapting {
  adapts: boolean;
  isForeign: boolean;
  adaptations: Set<string>;
}

const LOG_CHARACTERS = 2000;
const OPTION = /(?:-[DI]\s+)?(?:"[^"]*"|\S)+/g;
/** These are OpenCL 1.2's own options, less that for the language's version. */
const PORTABLE =
  /^-([DI]|w$|Werror$|create-library$|enable-link-options$|cl-(single-precision-constant|denorms-are-zero|opt-disable|mad-enable|no-signed-zeros|unsafe-math-optimizations|finite-math-only|fast-relaxed-math|kernel-arg-info)$)/;

/** The options as given, then without any vendor's, and then without the language's version too. */
function optionsToTry(options: string): { options: string; dropped: string[] }[] {
  const all: string[] = options.match(OPTION) ?? [];
  const without = (dropped: string[]): { options: string; dropped: string[] } => ({
    options: all.filter((option) => !dropped.includes(option)).join(' '),
    dropped,
  });
  const foreign = all.filter((option) => !PORTABLE.test(option));
  const vendors = foreign.filter((option) => !option.startsWith('-cl-std='));
  const fewer = [vendors, ...(foreign.length > vendors.length ? [foreign] : [])];
  return [{ options, dropped: [] }, ...fewer.filter(({ length }) => length > 0).map(without)];
}

/** An option's value may be a path or a secret, and a session keeps this text. */
function namesOf(options: string[]): string {
  return options.flatMap((option) => /^-cl-std=\S+|^-[\w-]+/.exec(option) ?? []).join(' ');
}

function create(context: Context, arena: Arena, origin: Program['origin'], code: Contents): Word {
  const { cl, handle, deviceId, status, device } = context;
  const one = (value: Word): Word => arena.put(words(value));
  if (origin === 'binary')
    return cl.clCreateProgramWithBinary(handle, 1, one(deviceId), one(code.bytes), one(addressOf(code)), 0, status);
  if (origin === 'il') {
    if (device.api < 210) throw new Unsupported('A program came as SPIR-V, which needs OpenCL 2.1.');
    return cl.clCreateProgramWithIL(handle, addressOf(code), code.bytes, status);
  }
  // Some drivers read a source up to its first zero, whatever its length.
  const text = arena.block(code.bytes + 1);
  libc.memcpy(text, addressOf(code), code.bytes);
  return cl.clCreateProgramWithSource(handle, 1, one(text), 0, status);
}

/** Gives the program, or why there is none. */
function attempt(context: Context, program: Program, inputs: Word[]): Word | string {
  const { cl, deviceId } = context;
  return withArena((arena) => {
    const list = (values: Word[]): Word => (values.length > 0 ? arena.put(words(...values)) : 0);
    const [ids, options] = [list([deviceId]), arena.put(cString(program.options))];
    const handle = program.code
      ? create(context, arena, program.origin, program.code)
      : cl.clLinkProgram(context.handle, 1, ids, options, inputs.length, list(inputs), 0, 0, context.status);
    let status = readInt(context.status);
    if (!handle) return `${statusName(status)}.`;
    if (program.code && (program.compiledOnly || program.headers.length > 0)) {
      const headers = program.headers.map(({ code }) => create(context, arena, 'source', code));
      const names = program.headers.map(({ name }) => arena.put(cString(name)));
      // A binary that was only compiled is ready to be linked.
      if (program.origin !== 'binary')
        status = cl.clCompileProgram(handle, 1, ids, options, headers.length, list(headers), list(names), 0, 0);
      for (const header of headers) cl.clReleaseProgram(header);
      if (status === 0 && !program.compiledOnly) {
        const linked = attempt(context, { ...program, code: null, options: '' }, [handle]);
        cl.clReleaseProgram(handle);
        return linked;
      }
    } else if (program.code) status = cl.clBuildProgram(handle, 1, ids, options, 0, 0);
    if (status === 0) return handle;
    const log = infoText((...out) => cl.clGetProgramBuildInfo(handle, deviceId, CL.PROGRAM_BUILD_LOG, ...out));
    cl.clReleaseProgram(handle);
    return `${statusName(status)}.\n${log.slice(0, LOG_CHARACTERS)}`.trim();
  });
}

/** `inputs` are the handles of the programs that a linked one is made of. */
export function buildProgram(
  context: Context,
  frame: CapturedFrame,
  at: number,
  inputs: Word[],
  adapting: Adapting,
): Word {
  const program = frame.objects[at] as Program;
  const kernel = frame.objects.find((object) => object.kind === 'kernel' && object.program === at);
  const name = kernel?.kind === 'kernel' ? `The program of ${kernel.name}` : 'A program';
  if ((program.compiledOnly || !program.code) && context.device.api < 120) {
    throw new Unsupported(`${name} is compiled and linked apart, which needs OpenCL 1.2.`);
  }
  const fromSource =
    program.origin !== 'source' && program.source
      ? [{ ...program, origin: 'source' as const, code: program.source }]
      : [];
  const forms = adapting.isForeign && fromSource.length > 0 ? fromSource : [program, ...fromSource];
  let failure = '';
  for (const form of forms) {
    for (const { options, dropped } of optionsToTry(form.options).slice(0, adapting.adapts ? undefined : 1)) {
      const built = attempt(context, { ...form, options }, inputs);
      if (typeof built === 'string') {
        if (dropped.length === 0) failure = built;
        continue;
      }
      if (form !== program) adapting.adaptations.add('Programs that came as binaries were built from their sources.');
      if (dropped.length > 0)
        adapting.adaptations.add(`The compiler does not take ${namesOf(dropped)}, which was left out.`);
      return built;
    }
  }
  const isOnlyBinary = program.origin === 'binary' && !program.source;
  throw new Unsupported(
    isOnlyBinary
      ? `${name} came as a binary that this device does not take, and its source is not known. Capture again with the program's cache of binaries off.`
      : `${name} does not build on this device: ${failure}`,
  );
}
