type Operator = (a: number, b: number) => number | boolean;

/** From the loosest to the tightest. */
const LEVELS: Record<string, Operator>[] = [
  { '||': (a, b) => a !== 0 || b !== 0 },
  { '&&': (a, b) => a !== 0 && b !== 0 },
  { '|': (a, b) => a | b },
  { '^': (a, b) => a ^ b },
  { '&': (a, b) => a & b },
  { '==': (a, b) => a === b, '!=': (a, b) => a !== b },
  { '<': (a, b) => a < b, '>': (a, b) => a > b, '<=': (a, b) => a <= b, '>=': (a, b) => a >= b },
  { '<<': (a, b) => a << b, '>>': (a, b) => a >> b },
  { '+': (a, b) => a + b, '-': (a, b) => a - b },
  { '*': (a, b) => a * b, '/': (a, b) => Math.trunc(a / b), '%': (a, b) => a % b },
];

const MAX_TOKENS = 400;

/** A C integer expression, as in an #if or an array's length. A name counts as 0. */
export function evaluate(tokens: readonly string[]): number {
  let at = 0;
  const operand = (): number => {
    const token = tokens[at++] ?? '';
    if (token === '!') return Number(operand() === 0);
    if (token === '-') return -operand();
    if (token === '~') return ~operand();
    if (token !== '(') return Number(token.replace(/[ul]+$/i, '')) || 0;
    const value = level(0);
    at++;
    return value;
  };
  const level = (rank: number): number => {
    const operators = LEVELS[rank];
    if (!operators) return operand();
    let value = level(rank + 1);
    while (Object.hasOwn(operators, tokens[at] ?? ''))
      value = Number(operators[tokens[at++] ?? '']?.(value, level(rank + 1)));
    return value;
  };
  return tokens.length > MAX_TOKENS ? 0 : level(0) || 0;
}
