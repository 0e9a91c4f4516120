// Tells an edit of the workbench's kernel from another kernel that is put in its place.
import type { KernelOptions } from '~/core/session/kernel-options';

export interface Revision {
  draft: KernelOptions;
  /** These are the names of the kernels that were cut out, while no other has come in their place. */
  cut: string[] | null;
  /** This is the draft that another kernel replaced, with its kernels' names. Undo brings its fields back. */
  replaced: { draft: KernelOptions; names: string[] } | null;
}

const COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
/** Attributes may stand on either side of "void". */
const HEAD = /\b(?:__)?kernel\b[^;{}]{0,400}?\b(?!__attribute)(?<=(?:\bvoid|\)\))\s{1,80})(\w+)\s*\(/g;

/** The source need not build, so a name that a macro makes is given as it is written. */
export function kernelNamesIn(source: string): string[] {
  return [...source.replace(COMMENT, ' ').matchAll(HEAD)].map(([, name]) => name!);
}

/**
 * Gives the draft after one change to its source, which took out the text `removed`. It is of another kernel if its own
 * was taken out whole and only others are left. A name that is changed in place is a mere edit.
 */
export function revised({ draft, cut, replaced }: Revision, source: string, removed: string): Revision {
  const names = kernelNamesIn(source);
  const hasAny = (wanted: readonly string[]): boolean => wanted.some((name) => names.includes(name));
  const before = kernelNamesIn(draft.source);
  const own = cut ?? (draft.name && before.includes(draft.name) ? [draft.name] : before);
  const isCut = cut !== null || source === '' || removed === draft.source || kernelNamesIn(removed).length > 0;
  if (!isCut || hasAny(own)) return { draft: { ...draft, source }, cut: null, replaced };
  if (names.length === 0) return { draft: { ...draft, source }, cut: own, replaced };
  const fields = replaced && hasAny(replaced.names) ? replaced.draft : {};
  return { draft: { ...fields, source }, cut: null, replaced: { draft, names: own } };
}
