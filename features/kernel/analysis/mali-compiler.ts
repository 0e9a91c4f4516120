// What Mesa's compiler for Mali prints of a kernel, and how to have it print that for one kernel alone.
import type { CompilerFigures } from '~/core/session/workbench';
import { closing, isDirective } from './preprocess';

/** A kernel that comes from Mesa's cache is not compiled, so nothing would be printed. */
export const SHADER_DB_ENVIRONMENT = {
  BIFROST_MESA_DEBUG: 'shaderdb',
  MIDGARD_MESA_DEBUG: 'shaderdb',
  MESA_SHADER_CACHE_DISABLE: 'true',
};

/** Valhall has three units for arithmetic, and Bifrost one. Mesa's names for them have changed between versions. */
const UNITS = {
  arithmetic: ['arith', 'fma', 'cvt', 'sfu'],
  'load/store': ['ldst', 'ls'],
  texture: ['t', 'texture'],
} as const;

export function isMesaMali({ name }: { name: string }): boolean {
  return name.includes('(Panfrost)');
}

/** Rusticl compiles a kernel twice. The later is the one for a launch without an offset, so the last line counts. */
export function parseShaderDb(output: string): CompilerFigures | null {
  const line = [...output.matchAll(/\b(?:CL|MESA_SHADER_KERNEL) shader: (.*)/g)].at(-1)?.[1] ?? '';
  const figures = new Map(
    line.split(', ').flatMap((part) => {
      const [, value, name = ''] = /^(\d{1,15}(?:\.\d+)?) ([a-z ]+)$/.exec(part.trim()) ?? [];
      return value ? [[name, Number(value)] as const] : [];
    }),
  );
  const [, spills, fills] = /\b(\d{1,15}):(\d{1,15}) spills:fills/.exec(line) ?? [];
  const instructions = figures.get('instrs') ?? figures.get('inst');
  if (instructions === undefined || spills === undefined) return null;
  const cycles = figures.get('cycles') ?? null;
  const units = Object.keys(UNITS) as (keyof typeof UNITS)[];
  return {
    instructions,
    registers: figures.get('registers used') ?? figures.get('registers') ?? null,
    spills: Number(spills),
    fills: Number(fills),
    cycles,
    busiestUnit: (cycles && units.find((unit) => UNITS[unit].some((name) => figures.get(name) === cycles))) || null,
  };
}

/** The compiler names no kernel, so this source has no other. One that another function calls becomes a plain function. */
export function sourceOfOnly(kernel: string, tokens: readonly string[]): string {
  const isQualifier = (token: string): boolean => token === 'kernel' || token === '__kernel';
  const parts: { tokens: string[]; name: string | undefined }[] = [];
  for (let [start, at] = [0, 0]; at < tokens.length; at++) {
    const token = tokens[at] ?? '';
    if (token === '(' || token === '{') at = closing(tokens, at);
    if (token !== ';' && token !== '{' && !isDirective(token)) continue;
    const own = tokens.slice(start, (start = at + 1));
    let open = own.indexOf('(');
    while (own[open - 1]?.startsWith('__attribute')) open = own.indexOf('(', closing(own, open));
    parts.push({ tokens: own, name: own.some(isQualifier) ? own[open - 1] : undefined });
  }
  const isCalled = (name: string): boolean =>
    parts.some(
      (part) => part.name !== name && part.tokens.some((each, at) => each === name && part.tokens[at + 1] === '('),
    );
  return parts
    .flatMap(({ tokens: own, name }) =>
      name === undefined || name === kernel ? own : isCalled(name) ? own.filter((each) => !isQualifier(each)) : [],
    )
    .join(' ');
}
