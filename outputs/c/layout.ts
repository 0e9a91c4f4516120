// Breaks long lines of C.

export const COLUMNS = 120;
const CONTINUED = '    ';

/** The places after commas that are outside literals and comments, and between two literals, each with its depth in brackets. */
function breaksIn(line: string): { at: number; depth: number }[] {
  const breaks = [];
  let depth = 0;
  for (const { 0: token, index } of line.matchAll(/"(?:\\.|[^"\\])*"|\/\*.*?\*\/|[({]|[)}]|, |(?<=") (?=")/g)) {
    if (token === ', ' || token === ' ') breaks.push({ at: index + token.length, depth });
    else if (token.length === 1) depth += '({'.includes(token) ? 1 : -1;
  }
  return breaks;
}

/** Breaks between a call's arguments where it can, and else within one. */
export function wrapped(line: string): string[] {
  if (line.length <= COLUMNS) return [line];
  const indent = /^ */.exec(line)![0] + CONTINUED;
  const breaks = breaksIn(line);
  const lines: string[] = [];
  let [start, next] = [0, 0];
  for (let room = COLUMNS; line.length - start > room && next < breaks.length; room = COLUMNS - indent.length) {
    let best = next;
    for (let each = next + 1; each < breaks.length && breaks[each]!.at - start <= room + 1; each++) {
      if (breaks[each]!.depth <= breaks[best]!.depth || breaks[best]!.at - start < room / 2) best = each;
    }
    lines.push(line.slice(start, breaks[best]!.at - 1));
    [start, next] = [breaks[best]!.at, best + 1];
  }
  return [...lines, line.slice(start)].map((piece, at) => (at === 0 ? piece : indent + piece));
}

/** Fills lines with the words of a paragraph. */
export function filled(paragraph: string, columns: number): string[] {
  return paragraph.match(new RegExp(`\\S.{0,${columns - 1}}(?= |$)|\\S+`, 'g')) ?? [''];
}
