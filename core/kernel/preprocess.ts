// Enough of C's preprocessor to read a kernel's signature. The driver alone decides whether the source builds.
import { evaluate } from './expression';

/** A header's text, and the name by which its own includes are sought. Null if there is none. */
export type FindHeader = (name: string, from: string | null) => { path: string; text: string } | null;

interface Macro {
  /** Null for a macro without brackets. */
  parameters: string[] | null;
  body: string[];
}

const COMMENT_OR_LITERAL = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
const TOKEN = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|##|&&|\|\||<<|>>|[<>=!]=|\.\.\.|\S/g;
/** Macros that double themselves, and headers that include themselves, end here. */
const MAX_STEPS = 3e6;
const MAX_DEPTH = 100;

function tokensOf(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

/** The index of the bracket that closes the one at `open`, or the length if none does. */
export function closing(tokens: readonly string[], open: number): number {
  for (let [at, depth] = [open, 0]; at < tokens.length; at++) {
    if ('([{'.includes(tokens[at] ?? ' ')) depth++;
    else if (')]}'.includes(tokens[at] ?? ' ') && --depth === 0) return at;
  }
  return tokens.length;
}

/** Splits at a separator, but not inside brackets. */
export function splitAt(tokens: readonly string[], separator: string): string[][] {
  const parts: string[][] = [];
  let start = 0;
  for (let at = 0; at < tokens.length; at++) {
    if ('([{'.includes(tokens[at] ?? ' ')) at = closing(tokens, at);
    else if (tokens[at] === separator) {
      parts.push(tokens.slice(start, at));
      start = at + 1;
    }
  }
  return [...parts, tokens.slice(start)];
}

class Preprocessor {
  readonly output: string[] = [];
  private readonly macros = new Map<string, Macro>();
  private readonly once = new Set<string | null>();
  private steps = 0;

  constructor(private readonly findHeader: FindHeader) {}

  read(text: string, path: string | null, depth: number): void {
    if (depth > MAX_DEPTH || this.once.has(path) || (this.steps += text.length / 8) > MAX_STEPS) return;
    const bare = text
      .replace(/\\[ \t]*\n/g, '')
      .replace(COMMENT_OR_LITERAL, (found) => (found[0] === '/' ? ' ' : found));
    const branches: ('taking' | 'seeking' | 'past')[] = [];
    let lines: string[] = [];
    const flush = (): void => {
      for (const token of this.expand(tokensOf(lines.join('\n')), [])) this.output.push(token);
      lines = [];
    };
    for (const line of bare.split('\n')) {
      const [, directive, rest = ''] = /^\s*#\s*(\w*)(.*)/.exec(line) ?? [];
      const live = (branches.at(-1) ?? 'taking') === 'taking';
      if (directive === undefined) {
        if (live) lines.push(line);
        continue;
      }
      flush();
      const test = (): 'taking' | 'seeking' => (this.holds(directive, rest) ? 'taking' : 'seeking');
      if (directive.startsWith('if')) branches.push(live ? test() : 'past');
      else if (directive.startsWith('el')) branches.push(branches.pop() === 'seeking' ? test() : 'past');
      else if (directive === 'endif') branches.pop();
      else if (live) this.obey(directive, rest.trim(), path, depth);
    }
    flush();
  }

  private obey(directive: string, rest: string, path: string | null, depth: number): void {
    if (directive === 'undef') this.macros.delete(rest);
    if (directive === 'pragma' && rest === 'once') this.once.add(path);
    if (directive === 'define') {
      const [, name = '', list, body = ''] = /^(\w*)(?:\(([^)]*)\))?(.*)/.exec(rest) ?? [];
      const parameters = list?.split(',').map((each) => each.trim().replace(/^\.\.\.$/, '__VA_ARGS__')) ?? null;
      this.macros.set(name, { parameters, body: tokensOf(body) });
    }
    const header = directive === 'include' && this.findHeader(rest.slice(1, -1), path);
    if (header) this.read(header.text, header.path, depth + 1);
  }

  private holds(directive: string, rest: string): boolean {
    if (directive === 'else') return true;
    if (directive.endsWith('def')) return this.macros.has(rest.trim()) !== directive.endsWith('ndef');
    const known = rest.replace(/\bdefined\s*(?:\(\s*(\w+)\s*\)|(\w+))/g, (_, inBrackets?: string, bare?: string) =>
      this.macros.has(inBrackets ?? bare ?? '') ? '1' : '0',
    );
    return evaluate(this.expand(tokensOf(known), [])) !== 0;
  }

  /** A macro is not expanded again inside itself, so `active` names those under way. */
  private expand(tokens: readonly string[], active: readonly string[]): string[] {
    const result: string[] = [];
    for (let at = 0; at < tokens.length && ++this.steps < MAX_STEPS; at++) {
      const name = tokens[at] ?? '';
      const macro = active.includes(name) || active.length > MAX_DEPTH ? undefined : this.macros.get(name);
      if (!macro || (macro.parameters && tokens[at + 1] !== '(')) {
        result.push(name);
        continue;
      }
      const end = macro.parameters ? closing(tokens, at + 1) : at;
      this.steps += end - at;
      const body = this.substitute(macro, splitAt(tokens.slice(at + 2, end), ','), [...active, '']);
      for (const token of this.expand(body, [...active, name])) result.push(token);
      at = end;
    }
    return result;
  }

  private substitute({ parameters, body }: Macro, given: string[][], active: readonly string[]): string[] {
    let result: string[] = [];
    body.forEach((token, at) => {
      if (token === '##') return;
      const index = parameters?.indexOf(token) ?? -1;
      const rest = (): string[] => given.slice(index).flatMap((each, nth) => (nth > 0 ? [',', ...each] : each));
      const value = index < 0 ? [token] : token === '__VA_ARGS__' ? rest() : (given[index] ?? []);
      if (body[at - 1] === '##')
        result = [...result.slice(0, -1), `${result.at(-1) ?? ''}${value[0] ?? ''}`, ...value.slice(1)];
      else
        for (const each of index < 0 || body[at + 1] === '##' ? value : this.expand(value, active)) result.push(each);
    });
    return result;
  }
}

/** The source's tokens, with comments gone, conditions decided, headers read and macros expanded. */
export function preprocess(source: string, defines: Record<string, string>, findHeader: FindHeader): string[] {
  const preprocessor = new Preprocessor(findHeader);
  const preamble = Object.entries(defines).map(([name, value]) => `#define ${name} ${value}\n`);
  preprocessor.read(preamble.join('') + source, null, 0);
  return preprocessor.output;
}
