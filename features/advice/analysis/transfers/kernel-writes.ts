// Whether a frame's commands change a buffer on the device, from its flags and from the kernels' sources.
import { CL } from '~/core/opencl-constants';
import type { TraceSession } from '~/core/session/schema';
import type { TraceData } from '~/core/session/trace';
import { baseOf } from '../steps';
import { objectAt, type ClObject, type Frame, type Step } from '../walk';

/** It is `unknown` only where a kernel has no source, as when it comes from a library's cache of binaries. */
export type Access = 'reads' | 'unknown' | 'writes';

const COMMENTS = /\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
const TOKENS = /\w+|\+\+|--|&&|<<=|>>=|[-+*/%&|^<>!=]=|->|\S/g;
const CHANGES = /^(?:\+\+|--|(?:[-+*/%&|^]|<<|>>)?=)$/;

/** Gives the place of the bracket that closes the one at `open`. */
function closing(tokens: readonly string[], open: number): number {
  for (let [at, depth] = [open, 0]; at < tokens.length; at++) {
    if ('([{'.includes(tokens[at]!)) depth++;
    else if (')]}'.includes(tokens[at]!) && --depth === 0) return at;
  }
  return tokens.length;
}

/** Whether the pointer at this place only gives a value, as in `x = name[i].y` or `x = *name`. */
function isValue(body: readonly string[], place: number): boolean {
  let [start, end] = [place, place + 1];
  if (body[end] === '[') end = closing(body, end) + 1;
  else if (body[start - 1] === '*') start--;
  else if (body[end] !== '->') return false;
  while (body[end] === '.' || body[end] === '->') end += 2;
  while (body[start - 1] === '(') start--;
  while (body[end] === ')') end++;
  const [before = '', after = ''] = [body[start - 1], body[end]];
  return !['&', '++', '--'].includes(before) && !CHANGES.test(after) && after !== '[' && after !== '.';
}

/**
 * For each parameter of a kernel, says whether the source shows that it is only read. The source is not preprocessed,
 * so the list ends where a directive or a macro may have moved the parameters.
 */
export function readOnlyParameters(source: string, kernel: string): boolean[] {
  const text = source.replace(COMMENTS, ' ');
  const tokens: string[] = text.match(TOKENS) ?? [];
  // A macro may assign to what looks like a value.
  const hasMacros = /#\s*(?:define\s+\w+\(|include)/.test(text);
  let verdicts: boolean[] | undefined;
  for (let at = tokens.indexOf(kernel); at >= 0; at = tokens.indexOf(kernel, at + 1)) {
    const end = tokens[at + 1] === '(' ? closing(tokens, at + 1) : at;
    if (end === at || tokens[end + 1] !== '{') continue;
    const body = tokens.slice(end + 2, closing(tokens, end + 1));
    const own: boolean[] = [];
    for (const parameter of tokens
      .slice(at + 2, end)
      .join(' ')
      .split(' , ')) {
      const name = / (\w+)$/.exec(parameter)?.[1];
      if (!name || parameter.includes('#')) break;
      const [pointee = ''] = parameter.split('*');
      if (/\bimage\w+_t\b/.test(pointee)) own.push(!/write/.test(pointee.slice(0, -name.length)));
      else if (/\b(?:const|(?:__)?constant)\b/.test(pointee)) own.push(true);
      else own.push(!hasMacros && body.every((token, place) => token !== name || isValue(body, place)));
    }
    // Each branch of an #if may define the kernel.
    verdicts = (verdicts ?? own).map((isRead, index) => isRead && own[index] === true);
    at = end + body.length;
  }
  return verdicts ?? [];
}

/** Gives a function that tells, for a frame, what its commands on the device do to each buffer or image. */
export function accessReader(data: TraceData, session: TraceSession): (frame: Frame) => (memory: ClObject) => Access {
  const byKernel = new Map<string, boolean[] | null>();
  const parametersOf = ({ object, launch }: Step): boolean[] | null => {
    if (!byKernel.has(launch!.label)) {
      const source = object && objectAt(data, session, object.parent)?.facts.source;
      byKernel.set(launch!.label, source ? readOnlyParameters(source, object.facts.name ?? '') : null);
    }
    return byKernel.get(launch!.label) ?? null;
  };
  return ({ steps }) => {
    const accesses = new Map<ClObject, Access>();
    const fetched = new Set<ClObject>();
    const note = (memory: ClObject, access: Access): void => {
      const base = baseOf(data, session, memory);
      if (access !== 'reads' && accesses.get(base) !== 'writes') accesses.set(base, access);
    };
    for (const step of steps) {
      const { role, object, launch, flags } = step;
      if (object && role === 'copy' && step.meaning.operation !== 'migrate') note(object, 'writes');
      if (object && (role === 'read' || (role === 'map' && flags & CL.MAP_READ)))
        fetched.add(baseOf(data, session, object));
      const writable = launch?.args.filter(({ memory }) => memory && !(memory.flags & CL.MEM_READ_ONLY)) ?? [];
      for (const { index, memory } of writable) {
        const parameters = parametersOf(step);
        // A kernel writes something, or it would not be launched.
        const isOutput = writable.length === 1 || (memory!.flags & CL.MEM_WRITE_ONLY) !== 0;
        note(memory!, parameters?.[index] ? 'reads' : parameters || isOutput ? 'writes' : 'unknown');
      }
    }
    return (memory) => {
      const base = baseOf(data, session, memory);
      const access = accesses.get(base) ?? 'reads';
      return access === 'unknown' && fetched.has(base) ? 'writes' : access;
    };
  };
}
