// The oldest and the newest CPython whose lines the tracer reads. Debian's own lies between them.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { hasProgram, say, step } from './programs.mjs';
import { PROJECT_ROOT } from './project.mjs';

const FOLDER = join(PROJECT_ROOT, '.cache/pythons');

export const PYTHONS = ['3.8', '3.14'].map((version) => ({ version, program: join(FOLDER, version, 'bin/python') }));

const missingPythons = () => PYTHONS.filter(({ program }) => !existsSync(program));

/** @returns {string | null} Why tests cannot use them; null if they can. */
export function findPythonsFault() {
  if (missingPythons().length === 0) return null;
  return hasProgram('micromamba')
    ? `They are not in ${FOLDER}. "npm run test:rigs" fetches them.`
    : 'They come from conda-forge, and there is no micromamba.';
}

export function fetchPythons() {
  for (const { version } of hasProgram('micromamba') ? missingPythons() : []) {
    say(`Taking Python ${version} from conda-forge.`);
    const folder = join(FOLDER, version);
    // Of the modules that need a further library, the tests use only ctypes and zlib.
    const packages = ['--no-deps', `python=${version}`, 'libffi', 'libzlib'];
    if (!step('micromamba', ['create', '-y', '-q', '-p', folder, '-c', 'conda-forge', ...packages]))
      rmSync(folder, { recursive: true, force: true });
  }
}
