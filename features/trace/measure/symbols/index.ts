// Turns the addresses of a trace's stacks into functions, files and lines. It runs on the machine that has the files.
import type { Place, Resolved, TracedModule, Unresolved } from '~/core/session/trace/sites';
import { shortFunction } from '../../analysis/sites/names';
import { mayBeOwn } from '../../analysis/sites/owners';
import { openModuleFiles } from './module-files';
import { demangled, findTools, placesAt, type Tools } from './tools';

interface Setting {
  tools: Tools;
  debugFolder: string;
  timeoutMs: number;
}

/** Debug information of a hundred megabytes takes a board some seconds. An ordinary program's takes milliseconds. */
const TIMEOUT_MS = 10_000;

interface Work extends Setting {
  startedMs: number;
  signal: AbortSignal;
  lacks: Set<Resolved['lacks'][number]>;
}

async function resolveModule(module: TracedModule, { tools, lacks, ...work }: Work): Promise<Place[][]> {
  const { files, hasChanged } = openModuleFiles(module, work.startedMs, work.debugFolder);
  try {
    const [best] = files;
    // The lines of a library that is not the user's are never a site, and may take long to read.
    const wantsLines = mayBeOwn(module.path);
    if (hasChanged && wantsLines) lacks.add('changed');
    if (!best) return [];
    const addresses = module.addresses.map((address) => best.callAt(address));
    const symbols = files.map((file) => file.functionsAt(addresses));
    let lines: Map<number, Place[]> | null = null;
    if (wantsLines && best.hasLines) {
      lines = tools.addr2line ? await placesAt(tools.addr2line, best, addresses, work.signal) : null;
      if (!lines) lacks.add(!tools.addr2line ? 'no-tool' : work.signal.aborted ? 'timeout' : 'failed');
    }
    return addresses.map((address) => {
      const places = lines?.get(address);
      // Without a line, the tool's name is only that of the nearest symbol.
      if (places?.some(({ line }) => line !== null)) return places;
      const name = symbols.find((each) => each.has(address))?.get(address);
      return name ? [{ function: name, file: null, line: null }] : [];
    });
  } finally {
    for (const file of files) file.close();
  }
}

export async function resolveAddresses(
  { modules, startedMs }: Unresolved,
  given: Partial<Setting> = {},
): Promise<Resolved> {
  const { tools = findTools(), debugFolder = '/usr/lib/debug', timeoutMs = TIMEOUT_MS } = given;
  const work: Work = {
    tools,
    debugFolder,
    timeoutMs,
    startedMs,
    signal: AbortSignal.timeout(timeoutMs),
    lacks: new Set(),
  };
  const all: Place[][][] = [];
  // One tool runs at a time, since each may hold much of a file in a board's memory.
  for (const module of modules) all.push(await resolveModule(module, work));
  const names = all.flat(2).flatMap((place) => place.function ?? []);
  const plain = await demangled(tools.demangler, names, AbortSignal.timeout(timeoutMs));
  const readable = ({ function: name, ...place }: Place): Place => ({
    function: name && shortFunction(plain.get(name) ?? name),
    ...place,
  });
  return {
    modules: modules.map((module, at) => ({ ...module, places: all[at]!.map((places) => places.map(readable)) })),
    lacks: [...work.lacks],
  };
}
