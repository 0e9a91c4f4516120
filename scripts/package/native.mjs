// The tracer, its launcher and the examples, compiled for one architecture so that its user needs no compiler.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buildLauncher, buildTracer } from '../build-tracer.mjs';
import { PROJECT_ROOT } from '../setup/project.mjs';
import { cached, copy, inScratch, tool, write } from './tools.mjs';

/** @typedef {import('./architectures.mjs').Architecture} Architecture */

const OLD_START = 'packaging/old-start.c';

/** What lets a program start on an older C library than it was linked with. @param {Architecture} arch */
function oldStart({ firstGlibc }) {
  return [`-DFIRST_GLIBC="GLIBC_${firstGlibc}"`, '-Wl,--wrap=__libc_start_main', join(PROJECT_ROOT, OLD_START)];
}

/** @param {string} folder @param {RegExp} pattern */
function sourcesIn(folder, pattern) {
  return readdirSync(join(PROJECT_ROOT, folder))
    .filter((name) => pattern.test(name))
    .map((name) => `${folder}/${name}`);
}

/** @param {Architecture} arch @param {string} folder @param {string} scratch */
async function buildExamples(arch, folder, scratch) {
  const { compiler } = arch;
  const sources = sourcesIn('examples', /\.c$/);
  const text = sourcesIn('examples', /\.[ch]$/).map((path) => readFileSync(join(PROJECT_ROOT, path), 'utf8'));
  // Linking needs only the names, and so no loader for that architecture. They get no versions, which a vendor's lacks.
  const names = new Set(text.join('\n').match(/\bcl[A-Z]\w+/g));
  const [stub, loader] = [join(scratch, 'loader.c'), join(scratch, 'loader.so')];
  write(stub, [...names].map((name) => `void ${name}(void) {}\n`).join(''));
  await tool(compiler, ['-shared', '-fPIC', '-Wl,-soname,libOpenCL.so.1', stub, '-o', loader]);

  // The examples keep their lines, so that their traces show what a user's own will.
  const lines = ['-g1', `-ffile-prefix-map=${PROJECT_ROOT}=.`];
  const flags = ['-O2', ...lines, '-U_TIME_BITS', '-idirafter', '/usr/include'];
  const linking = [...oldStart(arch), loader];
  mkdirSync(folder);
  await Promise.all(
    sources.map((source) => tool(compiler, [...flags, source, ...linking, '-o', join(folder, basename(source, '.c'))])),
  );
}

/**
 * Puts them where engine/host/native.ts looks. They are kept in .cache, under a digest of all that they are made from.
 * @param {Architecture} arch @param {string} dist
 * @returns {Promise<void>}
 */
export async function addNativeFiles(arch, dist) {
  const digest = createHash('sha256').update(await tool(arch.compiler, ['--version']));
  const recipes = [OLD_START, 'scripts/build-tracer.mjs', 'scripts/package/native.mjs'];
  for (const path of [
    ...sourcesIn('tracer', /./),
    ...sourcesIn('launcher', /./),
    ...sourcesIn('examples', /\.[ch]$/),
    ...recipes,
  ]) {
    digest.update(readFileSync(join(PROJECT_ROOT, path)));
  }
  const name = `${arch.name}-${digest.digest('hex').slice(0, 12)}`;
  const folder = await cached(join(PROJECT_ROOT, '.cache/native', name), async (draft) => {
    await inScratch((scratch) => buildExamples(arch, join(draft, 'examples'), scratch));
    await buildTracer({ compiler: arch.compiler, output: join(draft, 'libclgauge-trace.so') });
    await buildLauncher({ compiler: arch.compiler, output: join(draft, 'clgauge-launcher'), flags: oldStart(arch) });
  });
  mkdirSync(join(dist, 'native', arch.node), { recursive: true });
  copy(folder, join(dist, 'native', arch.node));
}
