// Folds runs of like steps into loops. Steps are alike if they differ only in numbers that rise or fall evenly.
import { comment } from './text';

/** The lines of one step, and the place in the program that made it. */
export interface Statement {
  lines: string[];
  site: string | null;
}

/** No escaped text has this character, so it can set off the numbers in a line. */
const MARK = '\0';
const LONGEST_BODY = 32;
const FEWEST_TURNS = 3;
/** The loop's arithmetic is that of an int. */
const MOST_VALUE = 2 ** 30;

/** Writes a number that may differ between the turns of a loop. */
export function varying(value: number): string {
  return Math.abs(value) < MOST_VALUE ? `${MARK}${value}${MARK}` : String(value);
}

export function unmarked(line: string): string {
  return line.replaceAll(MARK, '');
}

interface Parsed extends Statement {
  /** Statements of one shape differ only in `numbers`. */
  shape: number;
  numbers: number[];
}

function parsed(statements: readonly Statement[]): Parsed[] {
  const shapes = new Map<string, number>();
  return statements.map(({ lines, site }) => {
    const pieces = lines.join('\n').split(MARK);
    const key = JSON.stringify([site, pieces.filter((_, at) => at % 2 === 0)]);
    if (!shapes.has(key)) shapes.set(key, shapes.size);
    return { lines, site, shape: shapes.get(key)!, numbers: pieces.filter((_, at) => at % 2 === 1).map(Number) };
  });
}

function turnsFrom(all: readonly Parsed[], start: number, length: number): number {
  const continues = (at: number): boolean => {
    const [now, last, before] = [all[at]!, all[at - length]!, at - 2 * length < start ? null : all[at - 2 * length]!];
    if (now.shape !== last.shape) return false;
    return !before || now.numbers.every((value, i) => value === 2 * last.numbers[i]! - before.numbers[i]!);
  };
  let end = start + length;
  while (end < all.length && continues(end)) end++;
  return Math.floor((end - start) / length);
}

function term(first: number, step: number): string {
  if (step === 0) return String(first);
  const product = Math.abs(step) === 1 ? 'i' : `${Math.abs(step)} * i`;
  return first === 0 && step > 0 ? product : `${first} ${step > 0 ? '+' : '-'} ${product}`;
}

function inLoop({ lines, numbers }: Parsed, next: Parsed): string[] {
  const pieces = lines.join('\n').split(MARK);
  const termAt = (at: number): string => term(numbers[at]!, next.numbers[at]! - numbers[at]!);
  return pieces
    .map((piece, at) => (at % 2 === 1 ? termAt((at - 1) / 2) : piece))
    .join('')
    .split('\n');
}

/** Gives the lines of the statements, each under a comment with its site unless the one before has the same. */
export function folded(statements: readonly Statement[]): string[] {
  const all = parsed(statements.filter(({ lines }) => lines.length > 0));
  const written: string[] = [];
  let lastSite: string | null = null;
  const write = (site: string | null, lines: string[], indent = ''): void => {
    if (site !== null && site !== lastSite)
      written.push(...(written.length > 0 && !indent ? [''] : []), indent + comment(site));
    lastSite = site;
    for (const line of lines) written.push(indent + line);
  };
  for (let start = 0; start < all.length;) {
    let [length, turns] = [1, 1];
    for (let tried = 1; tried <= LONGEST_BODY; tried++) {
      const found = turnsFrom(all, start, tried);
      if (found >= FEWEST_TURNS && found * tried > turns * length) [length, turns] = [tried, found];
    }
    if (turns === 1) write(all[start]!.site, all[start]!.lines.map(unmarked));
    else {
      write(null, [`for (int i = 0; i < ${turns}; i++) {`]);
      for (let at = start; at < start + length; at++) write(all[at]!.site, inLoop(all[at]!, all[at + length]!), '  ');
      write(null, ['}']);
    }
    start += length * turns;
  }
  return written;
}
