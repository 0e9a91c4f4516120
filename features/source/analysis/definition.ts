// Finds the line at which a program's source defines a kernel.
import { directiveOf } from '~/features/kernel/analysis/branches';
import { definesIn } from '~/features/kernel/analysis/build-options';

const COMMENT_OR_STRING = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:\\.|[^"\\\n])*"/g;
/** The compiler defines names like these itself. */
const BUILT_IN = /^(?:__|cl_|CL_)/;

/** Null is a condition that only the driver could decide. */
type Truth = boolean | null;

/** Decides a condition that tests one macro of the build options. `unknown` has those that the source sets. */
function truthOf(directive: string, rest: string, defines: Record<string, string>, unknown: Set<string>): Truth {
  if (directive === 'else') return true;
  const condition = { ifdef: `defined ${rest}`, ifndef: `!defined ${rest}` }[directive] ?? rest;
  const [, not, tested] = /^(!?) ?defined[ (]+(\w+)[ )]*$/.exec(condition) ?? [];
  const [, compared, value] = /^(\w+) ?== ?(\d+)$/.exec(condition) ?? [];
  const name = tested ?? compared;
  if (name === undefined) return /^\d+$/.test(condition) ? Number(condition) !== 0 : null;
  if (unknown.has(name) || BUILT_IN.test(name)) return null;
  if (tested) return Object.hasOwn(defines, name) !== Boolean(not);
  return /^\d+$/.test(defines[name] ?? '') ? Number(defines[name]) === Number(value) : null;
}

/** Blanks the lines that the build options surely leave out. */
function liveLines(lines: readonly string[], buildOptions: string): string[] {
  const [defines, unknown] = [definesIn(buildOptions), new Set<string>()];
  const open: { isDead: boolean; isDecided: boolean }[] = [];
  return lines.map((line) => {
    const [directive = '', rest = ''] = directiveOf(line) ?? [];
    if (directive.startsWith('if')) open.push({ isDead: false, isDecided: open.at(-1)?.isDead ?? false });
    const branch = open.at(-1);
    if (directive === 'endif') open.pop();
    else if (branch && /^(?:if|el)/.test(directive)) {
      const truth = truthOf(directive, rest, defines, unknown);
      branch.isDead = branch.isDecided || truth === false;
      branch.isDecided ||= truth === true;
    } else if (!branch?.isDead && /^(?:define|undef)$/.test(directive)) unknown.add(/^\w*/.exec(rest)![0]);
    return open.at(-1)?.isDead ? '' : line;
  });
}

/**
 * Gives the lines that may be the kernel's, counted from 1. There are several where only the driver knows which it built.
 * For a kernel that a macro makes, it is the first line with its name, if there is one.
 */
export function definitionLines(source: string, name: string, buildOptions: string): number[] {
  if (!/^\w+$/.test(name)) return [];
  const code = source.replace(COMMENT_OR_STRING, (found) => found.replace(/.+/g, ' '));
  const live = liveLines(code.split('\n'), buildOptions).join('\n');
  const defining = new RegExp(`(?<=(?:\\bvoid|\\)\\))\\s{1,200})${name}\\s*\\((?=[^;{]{0,8000}\\{)`, 'g');
  const found = Array.from(live.matchAll(defining), ({ index }) => index);
  if (found.length === 0) found.push(live.search(new RegExp(`\\b${name}\\b`)));
  let [line, at] = [1, 0];
  return found
    .filter((index) => index >= 0)
    .map((index) => {
      for (; at < index; at++) if (live[at] === '\n') line++;
      return line;
    });
}
