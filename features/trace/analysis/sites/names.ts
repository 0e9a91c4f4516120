// Makes the names of functions and files short enough to read.
import { clipped } from '~/core/text';

const MOST_CHARACTERS = 100;
const OPERATOR = /\boperator(?:\(\)|\[\]|<=>|<<=?|>>=?|->\*?|[<>]=?| (?:new|delete)(?:\[\])?| [a-z_]\w*)/g;
/** A compiler adds these to the copies and parts of a function that it makes, and Rust a hash to each. */
const SUFFIX = /(?:\.(?:constprop|isra|part|cold|lto_priv|llvm|localalias)(?:\.\d+)?)+$|::h[\da-f]{16}$/;

/** Leaves out a function's result, its parameters and its template arguments: "Pipeline::run". */
export function shortFunction(demangled: string): string {
  const operators: string[] = [];
  let name = demangled
    .replace(SUFFIX, '')
    .replace(/\(anonymous namespace\)::/g, '')
    .replace(OPERATOR, (operator) => `operator\0${operators.push(operator) - 1}\0`);
  for (let before = ''; name !== before;) {
    before = name;
    name = name.replace(/ ?<[^<>()]*>|\([^()]*\)(?: (?:const|volatile|&&?))*| ?\[[^[\]]*\]/g, '');
  }
  const last = name
    .replace(/\{lambda#\d+\}|'lambda\d*'|\$_\d+/g, 'lambda')
    .trim()
    .split(' ')
    .at(-1)!;
  const short = last.replace(/operator\0(\d+)\0/g, (_, at: string) => operators[Number(at)] ?? '');
  return clipped(short.replace(/lambda::operator\(\)/g, 'lambda').replace(/^::/, '') || demangled, MOST_CHARACTERS);
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** A home folder's name is a user's, so it is never part of a short name. */
function partsOf(path: string): string[] {
  return path.replace(/^(?:\/var)?\/home\/[^/]+(?=\/)|^\/root(?=\/)/, '~').split('/');
}

/** Gives the shortest end of each path that no other has. */
export function shortFiles(paths: Iterable<string>): Map<string, string> {
  const short = new Map<string, string>();
  let left = [...new Set(paths)].map((path) => ({ path, parts: partsOf(path) }));
  for (let depth = 1; left.length > 0; depth++) {
    const counts = new Map<string, number>();
    for (const { path, parts } of left) {
      const end = parts.slice(-depth).join('/');
      short.set(path, end);
      counts.set(end, (counts.get(end) ?? 0) + 1);
    }
    left = left.filter(({ path, parts }) => counts.get(short.get(path)!)! > 1 && depth < parts.length);
  }
  return short;
}
