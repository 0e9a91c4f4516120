// Reads from a kernel's body whether it could run on another global size. Only a launch can prove that it does.
import { closing, isDirective, splitAt } from './preprocess';
import { builtInLayout } from './types';

/** Both have an entry for each of the three sides. */
export interface GridUse {
  /** Whether every access that follows the side's id comes after a test of its upper bound. */
  checksBounds: boolean[];
  /** Whether a loop starts at the side's id and steps by its global size. */
  strides: boolean[];
}

type Tokens = readonly string[];

const ASSIGNS = /^(?:<<|>>|[-+*/%&|^])?=$/;
const NAME = /^[A-Za-z_]\w*$/;
const ACCESSES = /^(?:\[|->|v(?:load|store)\w*|(?:read|write)_image\w+|atom\w+|async_\w+|prefetch|printf)$/;
const HARMLESS = /^(?:get_\w+|convert_\w+|as_\w+|mad24|mul24|min|max|clamp|sizeof)$/;
const WAITS = /barrier$|^(?:work|sub)_group_|^async_/;

/** Gives a test of whether an expression follows one of these built-in functions on this side, through any variables. */
function follower(body: Tokens, functions: RegExp, side: number): (expression: Tokens) => boolean {
  const names = new Set<string>();
  const follows = (expression: Tokens): boolean =>
    expression.some((token, at) =>
      functions.test(token)
        ? !/^\d/.test(expression[at + 2] ?? '') || parseInt(expression[at + 2] ?? '') === side
        : names.has(token) && expression[at - 1] !== '.',
    );
  body.forEach((token, at) => {
    const target = body[at - 2] === '.' ? body[at - 3] : body[at - 1];
    if (!ASSIGNS.test(token) || !target || !NAME.test(target)) return;
    let end = at + 1;
    for (; end < body.length && !/^[;,)]$/.test(body[end] ?? ''); end++) {
      if (/^[([{]$/.test(body[end] ?? '')) end = closing(body, end);
    }
    if (follows(body.slice(at + 1, end))) names.add(target);
  });
  return follows;
}

/** Whether the id has an upper bound wherever the condition is as `holds` says. */
function bounds(condition: Tokens, holds: boolean, follows: (expression: Tokens) => boolean): boolean {
  if (splitAt(condition, holds ? '||' : '&&').length > 1) return false;
  const terms = splitAt(condition, holds ? '&&' : '||');
  if (terms.length > 1) return terms.some((term) => bounds(term, holds, follows));
  const [first = ''] = condition;
  const open = ['!', holds ? 'all' : 'any'].includes(first) ? 1 : 0;
  if (condition[open] === '(' && closing(condition, open) === condition.length - 1) {
    return bounds(condition.slice(open + 1, -1), holds !== (first === '!'), follows);
  }
  return ['<', '<=', '>', '>='].some((operator) => {
    const [left = [], right] = splitAt(condition, operator);
    return right !== undefined && follows(operator.startsWith('<') === holds ? left : right);
  });
}

/** The index after the statement that starts here. */
function endOfStatement(body: Tokens, start: number): number {
  const token = body[start] ?? '';
  if (token === '{') return closing(body, start) + 1;
  if (/^(?:if|for|while|switch)$/.test(token)) {
    const end = endOfStatement(body, closing(body, start + 1) + 1);
    return token === 'if' && body[end] === 'else' ? endOfStatement(body, end + 1) : end;
  }
  if (isDirective(token)) return start + 1;
  let at = start;
  for (; at < body.length && body[at] !== ';'; at++) if (/^[([{]$/.test(body[at] ?? '')) at = closing(body, at);
  return at + 1;
}

function followsCast(tokens: Tokens, at: number): boolean {
  const type = tokens[at - 2] ?? '';
  return tokens[at - 1] === ')' && tokens[at - 4] !== 'sizeof' && (type === '*' || builtInLayout(type) !== null);
}

function checksBounds(body: Tokens, helpers: Tokens, side: number): boolean {
  const follows = follower(body, /^get_(?:global|group)_id$/, side);
  // Work-items that leave early would never reach a barrier.
  const mayLeave = ![...body, ...helpers].some((token) => WAITS.test(token));
  const helpersAccess = helpers.some((token) => ACCESSES.test(token) || token === '*');
  const isAccess = (token: string, at: number, tokens: Tokens): boolean =>
    ACCESSES.test(token) ||
    (token === '*' && (!/[\w)\]]$/.test(tokens[at - 1] ?? '') || followsCast(tokens, at))) ||
    (helpersAccess && tokens[at + 1] === '(' && NAME.test(token) && !HARMLESS.test(token));
  const isSafe = (tokens: Tokens): boolean => !follows(tokens) || !tokens.some(isAccess);
  let isTested = false;
  const walk = (tokens: Tokens): boolean => {
    for (let at = 0; at < tokens.length; at = endOfStatement(tokens, at)) {
      const [token = '', end] = [tokens[at], endOfStatement(tokens, at)];
      if (!/^(?:\{|if|for|while)$/.test(token)) {
        if (!isSafe(tokens.slice(at, end))) return false;
        continue;
      }
      if (token === '{') {
        if (!walk(tokens.slice(at + 1, end - 1))) return false;
        continue;
      }
      const close = closing(tokens, at + 1);
      const [head, middle] = [tokens.slice(at + 2, close), endOfStatement(tokens, close + 1)];
      const [then, otherwise] = [tokens.slice(close + 1, middle), tokens.slice(middle + 1, end)];
      const condition = token === 'for' ? (splitAt(head, ';')[1] ?? []) : head;
      const [inside, outside] = [true, false].map((holds) => bounds(condition, holds, follows));
      isTested ||= Boolean(inside || outside);
      if (!isSafe(head)) return false;
      if (token === 'if' && outside && /^\{?return;\}?$/.test(then.join(''))) return mayLeave;
      if (inside && !mayLeave && then.some((each) => WAITS.test(each))) return false;
      if (!(inside || walk(then)) || !(outside || walk(otherwise))) return false;
    }
    return true;
  };
  return !helpers.some((token) => /^get_(?:global|group)_id$/.test(token)) && walk(body) && isTested;
}

function strides(body: Tokens, side: number): boolean {
  const followsId = follower(body, /^get_(?:global|group)_id$/, side);
  const followsSize = follower(body, /^get_(?:global_size|num_groups)$/, side);
  return body.some((token, at) => {
    if (token !== 'for' && token !== 'while') return false;
    const close = closing(body, at + 1);
    const head = body.slice(at + 2, close);
    const [, condition = head, step = body.slice(close + 1, endOfStatement(body, close + 1))] = splitAt(head, ';');
    const steps = splitAt(step[0] === '{' ? step.slice(1, -1) : step, ';').flatMap((each) => splitAt(each, ','));
    return (
      bounds(condition, true, followsId) &&
      steps.some(
        ([name = '', operator = '', ...by]) => condition.includes(name) && /^\+?=$/.test(operator) && followsSize(by),
      )
    );
  });
}

/** `bodies` are the kernel's own, and then those of the functions that it calls. */
export function gridUseOf([body = [], ...helpers]: readonly Tokens[]): GridUse {
  const sides = [0, 1, 2];
  return {
    checksBounds: sides.map((side) => checksBounds(body, helpers.flat(), side)),
    strides: sides.map((side) => strides(body, side)),
  };
}
