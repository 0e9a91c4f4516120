// Works out the condition of an #if where there is no driver to ask.

type Operator = (a: number, b: number) => number | boolean;

/** C's binary operators, from the loosest to the tightest. */
const LEVELS: Record<string, Operator>[] = [
  { '||': (a, b) => Boolean(a || b) },
  { '&&': (a, b) => Boolean(a && b) },
  { '|': (a, b) => a | b },
  { '^': (a, b) => a ^ b },
  { '&': (a, b) => a & b },
  { '==': (a, b) => a === b, '!=': (a, b) => a !== b },
  { '<': (a, b) => a < b, '<=': (a, b) => a <= b, '>': (a, b) => a > b, '>=': (a, b) => a >= b },
  { '<<': (a, b) => a * 2 ** b, '>>': (a, b) => Math.floor(a / 2 ** b) },
  { '+': (a, b) => a + b, '-': (a, b) => a - b },
  { '*': (a, b) => a * b, '/': (a, b) => Math.trunc(a / b), '%': (a, b) => a % b },
];
const PREFIXES: Record<string, (a: number) => number> = {
  '!': (a) => Number(!a),
  '~': (a) => ~a,
  '-': (a) => -a,
  '+': (a) => a,
};
/** A longer condition is taken as false, which bounds the recursion. */
const MAX_TOKENS = 400;

function numberOf(token: string): number {
  const digits = token.replace(/[ul]+$/i, '');
  return (/^0\d/.test(digits) ? parseInt(digits, 8) : Number(digits)) || 0;
}

/** The tokens have had their macros expanded. As in C, a name that is left counts as 0. */
export function holds(tokens: readonly string[]): boolean {
  let at = 0;
  const taken = <Value>(table: Record<string, Value>): Value | undefined =>
    Object.hasOwn(table, tokens[at] ?? '') ? table[tokens[at++]!] : undefined;
  function operand(): number {
    const prefix = taken(PREFIXES);
    if (prefix) return prefix(operand());
    const token = tokens[at++] ?? '';
    if (token !== '(') return token === 'true' ? 1 : numberOf(token);
    const value = choice();
    at++;
    return value;
  }
  function binary(level: number): number {
    const operators = LEVELS[level];
    if (!operators) return operand();
    let value = binary(level + 1);
    for (let apply = taken(operators); apply; apply = taken(operators)) value = Number(apply(value, binary(level + 1)));
    return value;
  }
  function choice(): number {
    const condition = binary(0);
    if (tokens[at] !== '?') return condition;
    at++;
    const first = choice();
    at++;
    const second = choice();
    return condition ? first : second;
  }
  return tokens.length <= MAX_TOKENS && Boolean(choice());
}
