// A work size such as 1920/VECx1080: up to three sides, each plain arithmetic on numbers and -D names.
import { InputError } from '~/core/errors';
import { quoted } from '~/core/text';

type Operator = '+' | '-' | '*' | '/';
export type Side = number | string | { operator: Operator; left: Side; right: Side };
type Values = Readonly<Record<string, string>>;

const MAX_CHARACTERS = 200;
const NUMBER = /^(\d+)([km]?)/i;
const SEPARATOR = /^[x×]/i;
const AFTER_OPERAND = /^(?:$|[\s+\-*/)x×])/i;
/** People write 1920*1080 for two sides, so a star between plain sides is no product. */
const STARRED_SIDES = /^\d+[kKmM]?(?:\s*\/\s*[A-Z_][A-Z\d_]*)?(?:\s*\*\s*\d+[kKmM]?(?:\s*\/\s*[A-Z_][A-Z\d_]*)?)+$/;

/**
 * An x both separates sides and occurs in names, so the longest of `names` that fits is taken. Gives null for text that
 * is no size, and throws an InputError for a name that is not among them.
 */
export function parseSize(text: string, names: readonly string[]): Side[] | null {
  let rest = text.normalize('NFKC').trim();
  if (rest.length > MAX_CHARACTERS) return null;
  if (STARRED_SIDES.test(rest)) rest = rest.replaceAll('*', '×');
  const longestFirst = [...names].sort((a, b) => b.length - a.length);
  const skip = (length: number): void => void (rest = rest.slice(length).trimStart());
  const take = (pattern: RegExp): RegExpExecArray | null => {
    const match = pattern.exec(rest);
    skip(match?.[0].length ?? 0);
    return match;
  };
  const operand = (): Side | null => {
    if (take(/^\(/)) {
      const inner = sum();
      return take(/^\)/) && inner;
    }
    const number = take(NUMBER);
    if (number) return Number(number[1]) * 1024 ** ' km'.indexOf(number[2]?.toLowerCase() || ' ');
    const name = longestFirst.find((each) => rest.startsWith(each) && AFTER_OPERAND.test(rest.slice(each.length)));
    const unknown = /^[A-Z_][A-Z\d_]*/.exec(rest)?.[0];
    if (!name && unknown) throw new InputError(`The size ${quoted(text)} names ${unknown}, which no -D defines.`);
    skip(name?.length ?? 0);
    return name ?? null;
  };
  const chain = (operators: RegExp, next: () => Side | null): Side | null => {
    let left = next();
    for (let match; left !== null && (match = take(operators));) {
      const right = next();
      left = right === null ? null : { operator: match[0] as Operator, left, right };
    }
    return left;
  };
  const sum = (): Side | null => chain(/^[+-]/, () => chain(/^[*/]/, operand));

  const sides = [sum()];
  while (take(SEPARATOR)) sides.push(sum());
  return rest === '' && sides.length <= 3 && sides.every((side) => side !== null) ? sides : null;
}

export function namesIn(side: Side): string[] {
  return typeof side === 'object' ? [side.left, side.right].flatMap(namesIn) : typeof side === 'string' ? [side] : [];
}

/** A division must be exact, lest work be left out. That of a sum rounds down as in C, so (N+7)/8 rounds N/8 up. */
export function evaluateSide(side: Side, values: Values): number {
  if (typeof side === 'number') return side;
  if (typeof side === 'string') {
    const [, digits] = /^\(?(0x[\da-f]+|0|[1-9]\d*)[ul]*\)?$/i.exec(values[side] ?? '') ?? [];
    if (digits) return Number(digits);
    throw new InputError(`A size follows ${side}, whose value ${quoted(values[side] ?? '')} is not a whole number.`);
  }
  const [left, right] = [evaluateSide(side.left, values), evaluateSide(side.right, values)];
  if (side.operator !== '/') return { '+': left + right, '-': left - right, '*': left * right }[side.operator];
  const roundsDown = typeof side.left === 'object' && '+-'.includes(side.left.operator);
  if (right !== 0 && (roundsDown || left % right === 0)) return Math.trunc(left / right);
  const divisor = typeof side.right === 'string' ? `${side.right}=${right}` : right;
  throw new InputError(`${divisor} does not divide the size's ${left}.`);
}

/** The side before -D values divide it, which is the size of the data: 1920 for 1920/VEC. */
export function undivided(side: Side): Side {
  const isDivided = typeof side === 'object' && side.operator === '/' && namesIn(side.right).length > 0;
  if (!isDivided) return side;
  // In (N+VEC-1)/VEC, all that is added to N only rounds up.
  let dividend = side.left;
  while (typeof dividend === 'object' && '+-'.includes(dividend.operator) && roundsUp(side)) dividend = dividend.left;
  return undivided(dividend);
}

function roundsUp({ left, right }: Extract<Side, object>): boolean {
  return namesIn(right).every((name) => namesIn(left).includes(name));
}
