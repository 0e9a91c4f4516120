// Lists the addresses in a trace's stacks, and puts in what they were found to stand for.
import type { Resolved, StackFrame, TracedModule } from '~/core/session/trace/sites';
import type { TraceTables } from '~/core/session/trace/tables';
import { parseFrame } from './frames';

function keyOf(path: string | undefined, buildId: string | undefined, address?: number): string {
  return `${address} ${buildId ?? ''} ${path}`;
}

/** Gives the frames that lack their places, by their rows of `texts`. */
function unresolvedFrames({ stacks, texts }: TraceTables): [number, StackFrame][] {
  const frames = [...new Set(stacks.text)].map((row): [number, StackFrame] => [row, parseFrame(texts[row])]);
  return frames.filter(([, { module, address, places }]) => module?.startsWith('/') && address && !places);
}

export function unresolvedModules(tables: TraceTables): TracedModule[] {
  const modules = new Map<string, TracedModule>();
  for (const [, { module: path = '', buildId = '', address = 0 }] of unresolvedFrames(tables)) {
    const key = keyOf(path, buildId);
    if (!modules.has(key)) modules.set(key, { path, buildId, addresses: [] });
    modules.get(key)!.addresses.push(address);
  }
  return [...modules.values()];
}

export function withPlaces(tables: TraceTables, { modules }: Resolved): TraceTables {
  const found = new Map(
    modules.flatMap(({ path, buildId, addresses, places }) =>
      addresses.map((address, at) => [keyOf(path, buildId, address), places[at]] as const),
    ),
  );
  const texts = [...tables.texts];
  for (const [row, frame] of unresolvedFrames(tables))
    texts[row] = JSON.stringify({ ...frame, places: found.get(keyOf(frame.module, frame.buildId, frame.address)) });
  return { ...tables, texts };
}
