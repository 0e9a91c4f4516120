// What the end-to-end tests need beyond Node, and which of them need it.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { CROSS_COMPILERS } from './compiler.mjs';
import { allowSandbox, electronPackages, fetchElectron, findElectron } from './electron.mjs';
import { fetchIntel, findIntelFault } from './intel.mjs';
import { findElectronFault } from './launch.mjs';
import { LOADER_PACKAGE, POCL_PACKAGE } from './opencl.mjs';
import { hasProgram, outputOf } from './programs.mjs';
import { PROJECT_ROOT } from './project.mjs';
import { fetchPythons, findPythonsFault } from './pythons.mjs';
import { fetchRoots, findEmulationFault, findNamespaceFault, findRootsFault } from './roots.mjs';
import { fetchSshd, findSshdFault } from './sshd.mjs';
import { installPackages, missingPackages } from './system-packages.mjs';

/**
 * @typedef {object} Rig
 * @property {string} name
 * @property {string[]} tests The files and folders that need it.
 * @property {string[]} projects The projects of vitest.config.mjs that those are in.
 * @property {string[]} packages
 * @property {() => unknown} [fetch] Gets what is in no package, once the packages are there.
 * @property {() => string | null} findFault Why it cannot run although its packages are there.
 */

const BOARD = 'e2e/emulated-board';
const DEBIAN_11 = 'e2e/debian-11';
const PANFROST = 'e2e/panfrost';

export function isDebian12() {
  const release = outputOf('cat', ['/etc/os-release']);
  return /^ID="?debian"?$/m.test(release) && /^VERSION_ID="?12"?$/m.test(release);
}

/** @param {string} name */
function findIcdFault(name) {
  return existsSync(`/etc/OpenCL/vendors/${name}.icd`) ? null : `/etc/OpenCL/vendors has no ${name}.icd.`;
}

function findWindowFault() {
  const electron = findElectron();
  if (electron === null) return 'Electron could not be fetched.';
  return hasProgram('xvfb-run') ? findElectronFault(electron) : 'There is no Xvfb.';
}

const WINDOW_PROJECTS = ['e2e', 'timed', 'rigs'];

/**
 * A rig whose roots e2e/rigs/RECIPE.sh unpacks.
 * @param {string} recipe
 * @param {() => string | null} findKernelFault
 * @param {Omit<Rig, 'fetch' | 'findFault'>} rig
 * @returns {Rig}
 */
function rigInRoots(recipe, findKernelFault, rig) {
  // Debian 12's own kernel is too old to emulate in a root, and that of its backports will do.
  const obstacle = isDebian12() && process.arch === 'x64' ? findKernelFault() : 'It is set up for Debian 12 x64 alone.';
  return obstacle
    ? { ...rig, packages: [], findFault: () => obstacle }
    : { ...rig, fetch: () => fetchRoots(recipe), findFault: () => findRootsFault(recipe) };
}

/** @returns {Rig[]} */
function listRigs() {
  const everything = readdirSync(join(PROJECT_ROOT, 'e2e')).map((name) => `e2e/${name}`);
  return [
    {
      name: 'PoCL and gcc',
      tests: everything.filter((path) => ![BOARD, DEBIAN_11, PANFROST].includes(path)),
      projects: ['e2e', 'timed', 'rigs'],
      packages: [LOADER_PACKAGE, POCL_PACKAGE, 'gcc', 'libc6-dev', 'opencl-c-headers', 'ocl-icd-opencl-dev', 'procps'],
      findFault: () => (hasProgram('gcc') ? findIcdFault('pocl') : 'There is no gcc.'),
    },
    {
      name: 'OpenCV and PyOpenCL',
      tests: ['e2e/cases', 'e2e/workbench/sweeps.test.ts', 'e2e/replay/other-programs.test.ts', 'e2e/window/whole-way.timed.test.ts'],
      projects: ['e2e', 'timed', 'rigs'],
      packages: ['g++', 'libopencv-imgproc-dev', 'opencl-clhpp-headers', 'python3-opencv', 'python3-pyopencl'],
      findFault: () => null,
    },
    {
      name: 'Python and g++',
      tests: ['e2e/tracer/python.test.ts', 'e2e/tracer/marks.test.ts'],
      projects: ['e2e'],
      packages: ['python3', 'libpython3-dev', 'g++'],
      findFault: () => null,
    },
    {
      name: 'Other releases of Python',
      tests: ['e2e/tracer/other-pythons.test.ts'],
      projects: ['rigs'],
      packages: [],
      fetch: fetchPythons,
      findFault: findPythonsFault,
    },
    {
      name: 'Rusticl',
      tests: ['e2e/rusticl'],
      projects: ['rigs'],
      packages: ['mesa-opencl-icd'],
      findFault: () => findIcdFault('rusticl'),
    },
    rigInRoots('current-rusticl', findNamespaceFault, {
      name: 'The current Rusticl',
      tests: ['e2e/current-rusticl'],
      projects: ['rigs'],
      packages: [],
    }),
    {
      name: "Intel's CPU runtime",
      tests: ['e2e/intel', 'e2e/replay/other-programs.test.ts'],
      projects: ['rigs'],
      packages: [],
      fetch: fetchIntel,
      findFault: findIntelFault,
    },
    {
      name: 'Oclgrind',
      tests: ['e2e/oclgrind', 'e2e/advice/oclgrind.test.ts'],
      projects: ['rigs'],
      packages: ['oclgrind'],
      findFault: () => null,
    },
    {
      name: "Other people's programs",
      tests: ['e2e/trace/other-programs.test.ts', 'e2e/replay/other-programs.test.ts'],
      projects: ['rigs'],
      packages: ['clpeak', 'clblast-tests', 'libclblast-dev', 'ffmpeg', 'gegl'],
      findFault: () => null,
    },
    {
      name: 'CLBlast and ffmpeg',
      tests: ['e2e/cases/libraries-native.test.ts'],
      projects: ['rigs'],
      packages: ['libclblast-dev', 'ffmpeg'],
      findFault: () => null,
    },
    {
      name: 'Compilers for ARM',
      tests: ['e2e/tracer/cross.test.ts', 'e2e/package'],
      projects: ['rigs'],
      packages:
        process.arch === 'x64' ? [...CROSS_COMPILERS, 'qemu-user', 'xz-utils', 'desktop-file-utils', 'git'] : [],
      findFault: () => (process.arch === 'x64' ? null : 'They are set up for an x64 host alone.'),
    },
    {
      name: 'OpenSSH',
      tests: ['e2e/remote', 'e2e/window/record.test.ts'],
      projects: ['e2e'],
      // The second is the one library that sshd needs and ssh does not.
      packages: ['openssh-client', 'libwrap0'],
      fetch: fetchSshd,
      findFault: findSshdFault,
    },
    {
      name: 'Chromium',
      tests: ['e2e/reports/html.test.ts'],
      projects: ['e2e'],
      // Ubuntu has it only as a snap.
      packages: isDebian12() ? ['chromium'] : [],
      findFault: () => (hasProgram('chromium') ? null : 'There is no chromium on the PATH.'),
    },
    {
      name: 'Electron',
      tests: ['e2e/window', 'e2e/perfetto', 'e2e/remote/window.test.ts', 'e2e/rusticl/window.test.ts'],
      projects: WINDOW_PROJECTS,
      packages: findElectron() ? [...electronPackages(), 'librsvg2-bin', 'xvfb', 'xauth'] : [],
      findFault: findWindowFault,
    },
    {
      name: 'The emulated board',
      tests: [BOARD],
      projects: ['board'],
      packages: isDebian12()
        ? ['qemu-system-arm', 'device-tree-compiler', 'cpio', 'kmod', 'opencl-c-headers', ...CROSS_COMPILERS]
        : [],
      findFault: () =>
        isDebian12() ? null : "It is built from the host's package sources, which must be Debian 12's.",
    },
    rigInRoots('debian-11', findEmulationFault, {
      name: 'Debian 11 on arm64',
      tests: [DEBIAN_11],
      projects: ['board'],
      packages: ['patchelf', 'opencl-c-headers', ...CROSS_COMPILERS],
    }),
    rigInRoots('panfrost', findEmulationFault, {
      name: "Mesa's Mali driver",
      tests: [PANFROST],
      projects: ['rigs'],
      packages: ['opencl-c-headers', ...CROSS_COMPILERS],
    }),
  ];
}

/**
 * @param {Rig} rig
 * @returns {string | null} Why its tests cannot run here; null if they can.
 */
function findRigFault({ packages, findFault }) {
  const missing = missingPackages(packages);
  return missing.length > 0 ? `Not installed: ${missing.join(' ')}.` : findFault();
}

/**
 * Installs and fetches what these test projects need, and nothing else.
 * @param {string[]} projects
 * @returns {Promise<(Rig & { fault: string | null })[]>} The rigs that still cannot run.
 */
export async function setUpRigs(projects) {
  /** @param {string[]} users */
  const isNeededBy = (users) => users.some((name) => projects.includes(name));
  // Electron comes first, since its libraries are installed only if it can be had.
  const electron = isNeededBy(WINDOW_PROJECTS) ? await fetchElectron() : null;
  const rigs = listRigs().filter((rig) => isNeededBy(rig.projects));
  await installPackages(rigs.flatMap(({ packages }) => packages));
  for (const rig of rigs) await rig.fetch?.();
  if (electron) await allowSandbox(electron);
  return rigs.map((rig) => ({ ...rig, fault: findRigFault(rig) })).filter(({ fault }) => fault !== null);
}
