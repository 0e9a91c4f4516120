// The source of a captured kernel, and builds of it that differ.
import type { Capture, CapturedFrame } from '~/core/session/captured';
import type { CapturedObject, Contents } from '~/core/session/captured/objects';
import { Declarations, type Declared } from '~/features/kernel/analysis/declarations';
import { hintsOf, type SourceHints } from '~/features/kernel/analysis/defaults';
import { closing, flatten, isDirective } from '~/features/kernel/analysis/preprocess';
import { withObject } from './steps';

type Program = CapturedObject & { kind: 'program' };

export interface Source {
  text: string;
  options: string;
}

/** What a kernel's source gives away, once it has been preprocessed. */
export interface Code {
  tokens: string[];
  parameters: Declared[];
  hints: SourceHints;
  /** It asks for the global offset or its linear id, which a second launch would change. */
  knowsOffset: boolean;
}

/** Gives a kernel's source with its headers in place, or null if the capture has only a binary or IL. */
export function sourceOf({ frame, contents }: Capture, kernel: number): Source | null {
  const textOf = (code: Contents | null): string | null => {
    const bytes = code && contents.get(code.hash);
    return bytes ? new TextDecoder().decode(bytes) : null;
  };
  const unitsOf = (at: number): Program[] => {
    const program = frame.objects[at] as Program;
    return program.origin === 'linked' ? program.inputs.flatMap(unitsOf) : [program];
  };
  const units = unitsOf((frame.objects[kernel] as CapturedObject & { kind: 'kernel' }).program);
  const texts = units.map(({ origin, code, source, headers }) => {
    const text = textOf(origin === 'source' ? code : source);
    if (text === null || headers.length === 0) return text;
    return flatten(text, (name) => {
      const header = textOf(headers.find((each) => each.name === name)?.code ?? null);
      return header === null ? null : { path: name, text: header };
    }).join('\n');
  });
  if (texts.length === 0 || texts.includes(null)) return null;
  return { text: texts.join('\n'), options: [...new Set(units.map(({ options }) => options.trim()))].join(' ') };
}

/** Replaces the values that the options give to these names, or adds them. Null only removes one. */
export function withDefines(options: string, defines: Record<string, string | null>): string {
  return Object.entries(defines).reduce((all, [name, value]) => {
    const others = all.replace(new RegExp(String.raw`(?<!\S)-D\s*${name}(?:=(?:"[^"]*"|\S)*)?(?!\S)`, 'g'), '');
    return (value === null ? others : `${others} -D${name}=${value}`).trim();
  }, options);
}

/** Gives null if the kernel is not among the tokens. */
export function codeOf(tokens: string[], name: string): Code | null {
  const declarations = new Declarations(tokens, () => null);
  const parameters = declarations.parametersOf(name);
  if (!parameters) return null;
  const bodies = declarations.bodiesOf(name);
  const hints = hintsOf(bodies);
  // A header that the capture lacks may hold a function that asks about the group.
  const isPartial = tokens.some((token) => isDirective(token) && token.includes('#include'));
  return {
    tokens,
    parameters,
    hints: isPartial ? { ...hints, knowsLocalSize: true } : hints,
    knowsOffset: bodies.some((body) => body.some((token) => /^get_global_(?:offset|linear_id)$/.test(token))),
  };
}

/** Gives the condition under which a work-item lies outside the launch as it was. */
export function outsideCondition(global: readonly number[], offset: readonly number[] | null): string {
  return global.map((side, at) => `get_global_id(${at}) >= ${side + (offset?.[at] ?? 0)}`).join(' || ');
}

/** Gives the source with a first statement in the kernel that ends the work-items which meet the condition. */
export function guardedSource(tokens: readonly string[], name: string, condition: string): string {
  const text = [...tokens];
  tokens.forEach((token, at) => {
    if (token !== name || tokens[at + 1] !== '(') return;
    let open = closing(tokens, at + 1) + 1;
    while (tokens[open]?.startsWith('__attribute')) open = closing(tokens, open + 1) + 1;
    if (tokens[open] === '{') text[open] = `{ if (${condition}) return;`;
  });
  return `${text.join(' ')}\n`;
}

/** Adds a program and a kernel of it to a frame, and gives the kernel's number. */
export function withKernel(
  frame: CapturedFrame,
  { name, code, options }: { name: string; code: Contents; options: string },
): [CapturedFrame, number] {
  const plain = { source: null, compiledOnly: false, headers: [], inputs: [] };
  const [built, program] = withObject(frame, { kind: 'program', origin: 'source', code, options, ...plain });
  return withObject(built, { kind: 'kernel', program, name });
}
