// Lists the source files that a trace's stacks name.
import type { TraceTables } from '~/core/session/trace/tables';
import { parseFrame } from '~/features/trace/analysis/sites/frames';
import { ownerOf } from '~/features/trace/analysis/sites/owners';

export interface TracedFile {
  /** The path is as the debug information or the interpreter gave it, so it may be relative. */
  path: string;
  /** It is the user's, and no library's. */
  isOwn: boolean;
  /** The program or library that it was compiled into. It is null for a script. */
  module: string | null;
  /** The highest line that the trace names. A shorter file cannot be the one that was traced. */
  lastLine: number;
}

export function tracedFiles({ stacks, texts }: TraceTables): TracedFile[] {
  const files = new Map<string, TracedFile>();
  for (const text of new Set(stacks.text)) {
    const frame = parseFrame(texts[text]);
    for (const place of frame.places ?? []) {
      const { file: path, line } = place;
      if (path === null || line === null) continue;
      const file = files.get(path) ?? { path, isOwn: false, module: frame.module ?? null, lastLine: 0 };
      file.isOwn ||= (place.owner ?? ownerOf(frame, place)).kind === 'user';
      file.lastLine = Math.max(file.lastLine, line);
      files.set(path, file);
    }
  }
  return [...files.values()];
}
