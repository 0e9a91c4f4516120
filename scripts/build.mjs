// Bundles every process into dist/, and compiles the tracer. With arguments, only those: node scripts/build.mjs cli tracer
import { build } from 'esbuild';
import { chmodSync, copyFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { refreshTracer } from './build-tracer.mjs';
import { importGlob } from './import-glob.mjs';
import { describeLicences, LICENCES_FILE } from './package/licences.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** @type {import('esbuild').BuildOptions} */
const NODE = {
  platform: 'node',
  target: 'node18',
  external: ['koffi', 'electron'],
  loader: { '.cl': 'text', '.c': 'text', '.h': 'text' },
  // A bundle that is run from cached bytecode cannot call import().
  supported: { 'dynamic-import': false },
};

/**
 * Makes a bundle begin as a shell script. To a shell `':' //;` does nothing, and to Node it begins a comment.
 * @param {string} text
 */
const script = (text) => ({ js: `#!/bin/sh\n${text.replace(/^(?=.)/gm, "':' //; ")}` });

/** @type {Record<string, import('esbuild').BuildOptions>} */
const BUNDLES = {
  cli: { ...NODE, entryPoints: ['cli/main.ts'], banner: script(readFileSync('cli/start.sh', 'utf8')) },
  'cached-cli': { ...NODE, entryPoints: ['engine/start-cache/main.ts'] },
  'cached-supervisor': { ...NODE, entryPoints: ['engine/start-cache/main.ts'] },
  supervisor: { ...NODE, entryPoints: ['engine/supervisor/main.ts'] },
  worker: { ...NODE, entryPoints: ['engine/worker/main.ts'] },
  'advice-worker': { ...NODE, entryPoints: ['features/advice/measure/worker-main.ts'] },
  'replay-worker': { ...NODE, entryPoints: ['features/replay/measure/worker-main.ts'] },
  heartbeat: { ...NODE, entryPoints: ['engine/remote/heartbeat-relay.ts'] },
  // ssh and sudo run this file itself, on the runtime that clgauge names.
  askpass: {
    ...NODE,
    entryPoints: ['engine/remote/askpass.ts'],
    banner: script('ELECTRON_RUN_AS_NODE=1 exec "$CLGAUGE_ASKPASS_RUNTIME" "$0" "$@"'),
  },
  // These two load nothing from outside themselves, so nothing is left external: one of them runs as root.
  'governor-helper': { ...NODE, external: [], entryPoints: ['features/governor/measure/helper/main.ts'] },
  'governor-tree': { ...NODE, external: [], entryPoints: ['features/governor/measure/helper/tree-main.ts'] },
  main: { ...NODE, entryPoints: ['electron/main.ts'] },
  analysis: { ...NODE, entryPoints: ['electron/analysis/main.ts'] },
  preload: { ...NODE, entryPoints: ['electron/preload.ts'] },
  renderer: {
    entryPoints: ['renderer/main.tsx'],
    target: 'chrome140',
    minify: true,
    define: { 'process.env.NODE_ENV': '"production"' },
  },
};

/** @type {import('esbuild').BuildOptions} */
const COMMON = { bundle: true, logLevel: 'warning', metafile: true, plugins: [importGlob] };

const isWhole = process.argv.length === 2;
const names = isWhole ? ['tracer', ...Object.keys(BUNDLES)] : process.argv.slice(2);
mkdirSync('dist', { recursive: true });
// What "npm pack" left there would be used instead of the new tracer.
rmSync('dist/native', { recursive: true, force: true });
if (names.includes('main')) copyFileSync('packaging/desktop/clgauge.png', 'dist/icon.png');
if (names.includes('main')) copyFileSync('packaging/desktop/choose-gbm', 'dist/choose-gbm');
if (names.includes('renderer')) copyFileSync('renderer/index.html', 'dist/index.html');
if (names.includes('supervisor')) cpSync('examples', 'dist/examples', { recursive: true });
if (names.includes('cli')) cpSync('markers', 'dist/markers', { recursive: true });
if (names.includes('governor-helper')) cpSync('features/governor/measure/system', 'dist', { recursive: true });
try {
  const results = await Promise.all(
    names.map((name) =>
      name === 'tracer' ? refreshTracer() : build({ ...COMMON, outfile: `dist/${name}.js`, ...BUNDLES[name] }),
    ),
  );
  for (const name of names) if (BUNDLES[name]?.banner) chmodSync(`dist/${name}.js`, 0o755);
  const inputs = results.flatMap((result) => Object.keys(result?.metafile?.inputs ?? {}));
  if (isWhole) writeFileSync(`dist/${LICENCES_FILE}`, describeLicences(inputs));
} catch (error) {
  // esbuild prints its own errors.
  if (error instanceof Error && !('errors' in error)) console.error(error.message);
  process.exitCode = 1;
}
