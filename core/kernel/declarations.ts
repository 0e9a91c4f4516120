// Reads kernels' signatures, and the types that they use, from preprocessed tokens.
import { evaluate } from './expression';
import type { Parameter } from './inspection';
import { closing, splitAt } from './preprocess';
import { builtInLayout, structLayout, type Layout } from './types';

export type Declared = Omit<Parameter, 'byDefault'>;

const QUALIFIERS =
  /^(?:const|volatile|restrict|__restrict(?:__)?|(?:__)?(?:global|local|constant|private|read_only|write_only|read_write))$/;
const C_TYPE_WORDS = /^(?:unsigned|signed|char|short|int|long)$/;
const NAME = /^[A-Za-z_]\w*$/;
const MAX_NESTING = 32;

function withoutAttributes(tokens: readonly string[]): string[] {
  const kept: string[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] ?? '';
    if (token.startsWith('__attribute')) at = closing(tokens, at + 1);
    else kept.push(token);
  }
  return kept;
}

/** A declaration's name, the words of its type, and the product of its array lengths. */
function declaratorOf(tokens: readonly string[]): { name: string; type: string[]; count: number | null } {
  const bracket = tokens.indexOf('[');
  const head = bracket < 0 ? [...tokens] : tokens.slice(0, bracket);
  const lengths = tokens.flatMap((token, at) =>
    token === '[' ? [evaluate(tokens.slice(at + 1, closing(tokens, at)))] : [],
  );
  const named = NAME.test(head.at(-1) ?? '') && !C_TYPE_WORDS.test(head.at(-1) ?? '');
  const name = named ? (head.pop() ?? '') : '';
  return { name, type: head, count: bracket < 0 ? null : lengths.reduce((a, b) => a * b) };
}

export class Declarations {
  /** Each kernel's parameters, as tokens. */
  private readonly signatures = new Map<string, string[][]>();
  private readonly bodies = new Map<string, string[]>();
  private readonly aliases = new Map<string, string[]>();
  /** Structs, enums and arrays. Null for one whose layout is not understood. */
  private readonly layouts = new Map<string, Layout | null>();

  constructor(tokens: readonly string[]) {
    for (let [start, at] = [0, 0]; at < tokens.length; at++) {
      if (tokens[at] === '(') at = closing(tokens, at);
      else if (tokens[at] === ';') {
        this.declare(tokens.slice(start, at));
        start = at + 1;
      } else if (tokens[at] === '{') {
        const [head, open] = [withoutAttributes(tokens.slice(start, at)), at];
        at = closing(tokens, at);
        if (head.at(-1) !== ')') continue;
        this.define(head, tokens.slice(open, at));
        start = at + 1;
      }
    }
  }

  /** Null for a kernel that was not found. */
  parametersOf(kernel: string): Declared[] | null {
    return (
      this.signatures.get(kernel)?.map((tokens, index) => {
        const { name, type, count } = declaratorOf(tokens);
        return this.parameter(name || `${index}`, count === null ? type : [...type, '*']);
      }) ?? null
    );
  }

  /** The text of a function and of all that it calls, without spaces. */
  codeOf(kernel: string): string {
    const reached = new Set([kernel]);
    for (const name of reached) {
      for (const token of this.bodies.get(name) ?? []) if (this.bodies.has(token)) reached.add(token);
    }
    return [...reached].map((name) => this.bodies.get(name)?.join('') ?? '').join('');
  }

  /** Makes sense of a type's words, whether they come from the source or from the driver. */
  parameter(name: string, written: readonly string[]): Declared {
    const words = this.resolve(written).map((word) => word.replace(/^__/, ''));
    const star = words.indexOf('*');
    const pointee = star < 0 ? words : words.slice(0, star);
    const base = pointee.filter((word) => !QUALIFIERS.test(word)).join(' ');
    const type = written.map((word) => (QUALIFIERS.test(word) ? word.replace(/^__/, '') : word)).join(' ');
    const has = (...any: string[]): boolean => any.some((word) => pointee.includes(word));
    if (/^image\w+_t$/.test(base)) {
      return { name, type, kind: 'image', base, layout: null, writable: has('write_only', 'read_write') };
    }
    const pointer = has('local') ? 'local' : 'buffer';
    const kind = star >= 0 ? pointer : base === 'sampler_t' ? 'sampler' : 'scalar';
    const layout = this.layoutOf(base === 'void' ? 'uchar' : base);
    return { name, type, kind, base, layout, writable: kind === 'buffer' && !has('const', 'constant') };
  }

  private resolve(words: readonly string[]): string[] {
    return words.flatMap((word, at) => (words[at - 1] === 'struct' ? [word] : (this.aliases.get(word) ?? [word])));
  }

  private layoutOf(base: string): Layout | null {
    return builtInLayout(base.startsWith('enum ') ? 'int' : base) ?? this.layouts.get(base) ?? null;
  }

  private define(head: readonly string[], body: string[]): void {
    const open = head.indexOf('(');
    const name = head[open - 1] ?? '';
    this.bodies.set(name, body);
    if (!head.includes('kernel') && !head.includes('__kernel')) return;
    const list = head.slice(open + 1, -1);
    this.signatures.set(name, ['', 'void'].includes(list.join('')) ? [] : splitAt(list, ','));
  }

  private declare(statement: readonly string[]): void {
    const tokens = this.withoutBody(statement, 0);
    if (!tokens.includes('typedef')) return;
    for (const { name, type, count } of this.declarators(tokens.filter((token) => token !== 'typedef'))) {
      if (count === null) this.aliases.set(name, this.resolve(type));
      else this.layouts.set(name, this.structOf([{ type, count }], false));
    }
  }

  /** Each of "int a, b[2]", with the type that they share. */
  private declarators(tokens: readonly string[]): ReturnType<typeof declaratorOf>[] {
    const [first = [], ...more] = splitAt(tokens, ',');
    const lead = declaratorOf(first);
    const shared = lead.type.filter((word) => word !== '*');
    return [lead, ...more.map((each) => declaratorOf([...shared, ...each]))];
  }

  /** Learns the struct that a declaration defines, and leaves only its name there. */
  private withoutBody(statement: readonly string[], depth: number): string[] {
    const tokens = withoutAttributes(statement);
    const open = tokens.indexOf('{');
    const start = tokens.findIndex((token) => ['struct', 'union', 'enum'].includes(token));
    if (start < 0 || open < start) return tokens;
    const end = closing(tokens, open);
    const keyword = tokens[start] ?? '';
    const tag = open > start + 1 ? (tokens[start + 1] ?? '') : `unnamed${this.layouts.size}`;
    // A union has no one valid content, and a chosen alignment is better left unknown than guessed.
    const understood =
      keyword === 'struct' && depth < MAX_NESTING && !statement.some((word) => /^_*aligned_*$/.test(word));
    const members = (understood ? splitAt(tokens.slice(open + 1, end), ';') : [])
      .filter((member) => member.length > 0)
      .flatMap((member) => this.declarators(this.withoutBody(member, depth + 1)));
    this.layouts.set(
      `${keyword} ${tag}`,
      this.structOf(
        members,
        statement.some((word) => /^_*packed_*$/.test(word)),
      ),
    );
    return [...tokens.slice(0, start), keyword, tag, ...tokens.slice(end + 1)];
  }

  private structOf(members: readonly { type: string[]; count: number | null }[], packed: boolean): Layout | null {
    const known = members.flatMap(({ type, count }) => {
      const { kind, layout } = this.parameter('', type);
      return kind === 'scalar' && layout ? [{ layout, count: count ?? 1 }] : [];
    });
    return known.length === members.length ? structLayout(known, packed) : null;
  }
}
