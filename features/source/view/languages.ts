// Picks the highlighting for a file.
import type { Extension } from '@codemirror/state';
import { openclC } from '~/features/kernel/view/editor/opencl-c';
import { highlighting, LIKE_C, type Syntax } from '~/renderer/parts/highlighting';

const C_AND_CPP: Syntax = {
  ...LIKE_C,
  words: {
    keyword: `
      alignas alignof break case catch class const(expr|eval)? continue decltype default delete do else enum explicit
      extern final for friend goto if inline mutable namespace new noexcept operator override private protected public
      restrict return sizeof static static_assert (static|const|dynamic|reinterpret)_cast struct switch template this
      throw try typedef typename union using virtual volatile while`,
    typeName: 'auto bool char double float int long short signed unsigned void cl_[a-z\\d_]+ \\w+_t',
    atom: 'true false NULL nullptr CL_\\w+',
  },
};

const PYTHON: Syntax = {
  lineComment: '#',
  spans: [
    ['"""', '"""', 'string'],
    ["'''", "'''", 'string'],
  ],
  meta: /^@[\w.]+/,
  words: {
    keyword: `
      and as assert async await break class continue def del elif else except finally for from global if import in is
      lambda nonlocal not or pass raise return try while with yield`,
    typeName: 'bool bytes dict float int list str tuple',
    atom: 'True False None self',
  },
};

const made = new Map<Syntax, Extension>();

/** A file in another language is plain text. A null path is a kernel's. */
export function languageOf(path: string | null, text: string): Extension {
  if (path === null || path.endsWith('.cl')) return openclC;
  const isC = /\.(?:[ch](?:c|h|pp|xx|\+\+)?|in[cl]|[it]pp|tcc|cuh?)$/i.test(path);
  const syntax = /\.py[wx]?$/.test(path) || /^#!.*python/.test(text) ? PYTHON : isC ? C_AND_CPP : null;
  if (syntax && !made.has(syntax)) made.set(syntax, highlighting(syntax));
  return syntax ? made.get(syntax)! : [];
}
