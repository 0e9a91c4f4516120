// Finds the source of a program, through the programs that were linked into it and the headers that they were given.
import { objectFacts, textFacts, type ObjectFacts } from '~/core/session/trace/facts';
import { NONE, type TraceTables } from '~/core/session/trace/tables';

/** A program that was not linked from others. Only one that was made from OpenCL C has a source. */
export interface Unit extends Pick<ObjectFacts, 'origin' | 'source' | 'digest'> {
  /** A row of `objects`. */
  program: number;
  /** The program that it was linked into, or NONE. */
  linkedInto: number;
}

const INCLUDE = /^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]{1,200})[">].*$/gm;
const INCLUDED_ONCE = /^[ \t]*#[ \t]*pragma[ \t]+once\b.*$/m;
/** Headers that include each other many times over are left as they are from this many characters on. */
const MOST_INCLUDED = 2 ** 24;

export function includedFiles(source: string): string[] {
  return [...new Set(Array.from(source.matchAll(INCLUDE), ([, file]) => file!))];
}

/** Puts each header where it is included. One that includes itself, however indirectly, has a guard that empties it there. */
function withHeaders(source: string, headers: ReadonlyMap<string, string>): string {
  const [open, done] = [new Set<string>(), new Set<string>()];
  let room = MOST_INCLUDED;
  const expanded = (text: string): string =>
    text.replace(INCLUDE, (line, name: string) => {
      const header = headers.get(name);
      if (header === undefined || (room -= header.length + line.length) < 0) return line;
      if (open.has(name) || done.has(name)) return '';
      if (INCLUDED_ONCE.test(header)) done.add(name);
      open.add(name);
      const body = expanded(header.replace(INCLUDED_ONCE, ''));
      open.delete(name);
      return body;
    });
  return expanded(source);
}

function sourceOf(tables: TraceTables, { source, headers }: ObjectFacts): string | undefined {
  if (source === undefined || !headers?.length) return source;
  // Of several headers with one name, OpenCL takes the first.
  const known = [...headers].reverse().flatMap(({ name, text }): [string, string][] => {
    const header = textFacts(tables, text).source;
    return header === undefined ? [] : [[name, header]];
  });
  return withHeaders(source, new Map(known));
}

/** Gives the program itself, or all that was linked into it. */
export function unitsOf(tables: TraceTables, program: number): Unit[] {
  const seen = new Set<number>();
  const within = (row: number, linkedInto: number): Unit[] => {
    if (seen.has(row)) return [];
    seen.add(row);
    const facts = objectFacts(tables, row);
    const { origin, digest, inputs } = facts;
    if (origin === 'linked' && inputs?.length) return inputs.flatMap((input) => within(input, row));
    return [{ program: row, linkedInto, origin, digest, source: sourceOf(tables, facts) }];
  };
  return within(program, NONE);
}
