// Writes the lines that make a program.
import type { CapturedObject, Contents } from '~/core/session/captured/objects';
import { maskBuildOptions } from '~/core/secrets';
import { call, checked, type Draft } from './draft';
import { stringLiteral } from './text';

type Program = CapturedObject & { kind: 'program' };

const texts = (literals: readonly string[]): string =>
  literals.length > 0 ? `(const char *[]){${literals.join(', ')}}` : 'NULL';

/** A compiler's options that a linker takes too. The specification lists them under "Linker Options". */
const LINK_OPTIONS =
  /(?<!\S)-cl-(?:denorms-are-zero|no-signed-zeros|unsafe-math-optimizations|finite-math-only|fast-relaxed-math)(?!\S)/g;

const PIECE = /[^]{1,90}$|[^]{1,90}(?= -)|[^]{1,90}/gu;

/** Long options are written as several literals, between which a line can break. */
function optionsLiteral(options: string): string {
  return (maskBuildOptions(options).match(PIECE) ?? ['']).map(stringLiteral).join(' ');
}

function creation(draft: Draft, number: number, { origin, code, source }: Program): string {
  const kernel = draft.objects.find((each) => each.kind === 'kernel' && each.program === number);
  const stem = kernel?.kind === 'kernel' ? kernel.name : draft.name(number);
  const file = (extension: string, contents: Contents | null): string =>
    (contents && draft.file('kernels', stem, extension, contents)) ?? 'NULL';
  if (origin === 'binary') return call('from_binary', file('bin', code), file('cl', source));
  return origin === 'il' ? call('from_il', file('spv', code)) : call('from_source', file('cl', code));
}

export function programLines(draft: Draft, number: number, program: Program): string[] {
  const { origin, compiledOnly, headers, inputs } = program;
  const name = draft.name(number);
  const options = optionsLiteral(program.options);
  if (origin === 'linked') {
    const list = `(cl_program[]){${inputs.map((input) => draft.name(input)).join(', ')}}`;
    return [`${name} = ${call('link_programs', options, inputs.length, list)};`];
  }
  const created = `${name} = ${creation(draft, number, program)};`;
  // A binary that was only compiled is ready to be linked.
  if (origin === 'binary' && compiledOnly) return [created];
  if (!compiledOnly && (headers.length === 0 || origin !== 'source'))
    return [created, `${call('build', name, options)};`];

  const files = headers.map(({ name, code }) => draft.file('kernels', name.replace(/\.\w+$/, ''), 'h', code)!);
  const names = headers.map(({ name }) => stringLiteral(name));
  const compiled = [created, `${call('compile', name, options, headers.length, texts(files), texts(names))};`];
  if (compiledOnly) return compiled;
  // Only a compilation takes headers by name, so they need not be where the program had them.
  const linkOptions = stringLiteral(program.options.match(LINK_OPTIONS)?.join(' ') ?? '');
  return [
    ...compiled,
    `cl_program compiled_${name} = ${name};`,
    `${name} = ${call('link_programs', linkOptions, 1, `&compiled_${name}`)};`,
    checked('clReleaseProgram', `compiled_${name}`),
  ];
}
