// The two Debian packages. Each is whole in a folder of its own, so either works alone and their versions may differ.
import { createHash } from 'node:crypto';
import { chmodSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { DESKTOP_LAUNCHER } from '../setup/launch.mjs';
import { PROJECT_ROOT } from '../setup/project.mjs';
import { stageApp, TEST_MARK } from './app.mjs';
import { addDocuments, maintainer } from './deb-documents.mjs';
import { checkFloors } from './floors.mjs';
import { copy, filesUnder, inScratch, MANIFEST, sourceDateS, tool, write } from './tools.mjs';

/**
 * @typedef {import('./app.mjs').Order} Order
 *
 * @typedef {object} Kind
 * @property {string} name
 * @property {boolean} embeds Whether it holds Node and Electron.
 * @property {string} action The id of its polkit action.
 * @property {string[]} depends
 * @property {string} summary
 * @property {string} detail
 * @property {(root: string, app: string, order: Order) => Promise<void>} addOwnFiles
 */

const PACKAGING = join(PROJECT_ROOT, 'packaging');

/** @param {string} path @param {string} target */
function link(path, target) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(relative(dirname(path), target), path);
}

/** @type {Kind} */
export const COMMAND_LINE = {
  name: 'clgauge',
  embeds: false,
  action: 'org.clgauge.governors',
  depends: ['nodejs (>= 18.18)'],
  summary: 'command line',
  detail: "This package is the command line, on the system's Node.js.",
  // Debian's Node, and not whichever comes first on a user's PATH.
  addOwnFiles: async (root, app) => link(join(app, 'node'), join(root, 'usr/bin/node')),
};

/** @type {Kind} */
export const DESKTOP = {
  name: 'clgauge-desktop',
  embeds: true,
  action: 'org.clgauge.desktop.governors',
  depends: ['libasound2t64 | libasound2', 'libatomic1', 'libgbm1', 'libgtk-3-0t64 | libgtk-3-0', 'libnss3', 'libudev1'],
  summary: 'desktop app',
  detail: 'This package is the window and the command line, with Electron and Node.js.',
  async addOwnFiles(root, app, { arch, runtimes }) {
    const electron = join(app, 'electron');
    await runtimes.addNode(arch, app);
    await runtimes.addElectron(arch, electron);
    renameSync(join(electron, 'electron'), join(electron, 'clgauge'));
    rmSync(join(electron, 'resources'), { recursive: true });
    const entry = { name: 'clgauge', version: MANIFEST.version, main: '../../../dist/main.js' };
    write(join(electron, 'resources/app/package.json'), JSON.stringify({ ...entry, desktopName: 'clgauge.desktop' }));
    // The app speaks English alone, and Chromium falls back to it.
    for (const name of readdirSync(join(electron, 'locales'))) {
      if (name !== 'en-US.pak') rmSync(join(electron, 'locales', name));
    }

    for (const [name, place] of Object.entries({
      [DESKTOP_LAUNCHER]: relative(root, app),
      'clgauge.desktop': 'usr/share/applications',
      'clgauge.xml': 'usr/share/mime/packages',
      'clgauge.svg': 'usr/share/icons/hicolor/scalable/apps',
      'clgauge.png': 'usr/share/icons/hicolor/256x256/apps',
      preinst: 'DEBIAN',
      postrm: 'DEBIAN',
    })) {
      copy(join(PACKAGING, 'desktop', name), join(root, place, name));
    }
    link(join(root, 'usr/bin', DESKTOP_LAUNCHER), join(app, DESKTOP_LAUNCHER));
    link(join(root, `usr/share/man/man1/${DESKTOP_LAUNCHER}.1.gz`), join(root, 'usr/share/man/man1/clgauge.1.gz'));
  },
};

/** Points the helper's launcher and its polkit action at this package. @param {string} root @param {Kind} kind */
function installHelper(root, { name, action }) {
  const dist = join(root, 'usr/lib', name, 'dist');
  /** @param {string} file */
  const take = (file) => {
    const text = readFileSync(join(dist, file), 'utf8');
    rmSync(join(dist, file));
    return text.replaceAll('/usr/lib/clgauge/', `/usr/lib/${name}/`).replace(COMMAND_LINE.action, action);
  };
  write(join(dist, 'governor-helper'), take('governor-helper'), 0o755);
  write(join(root, `usr/share/polkit-1/actions/${action}.policy`), take(`${COMMAND_LINE.action}.policy`));
}

/** @param {string} root */
async function setModes(root) {
  await tool('chmod', ['-R', 'u=rwX,go=rX,a-s', root]);
  for (const path of filesUnder(root)) {
    if (/\.(so[.\d]*|node)$/.test(path)) chmodSync(path, 0o644);
    // Where the system keeps user namespaces from Chromium, as Ubuntu 24.04 does, its sandbox starts through this.
    if (path.endsWith('/electron/chrome-sandbox')) chmodSync(path, 0o4755);
  }
}

/** @param {string} root @param {Kind} kind @param {Order['arch']} arch @param {string} version @param {boolean} isTest */
function addControl(root, kind, arch, version, isTest) {
  const files = filesUnder(join(root, 'usr'));
  const { GLIBC, libstdcxx } = arch.koffiFloor;
  const fields = {
    Package: kind.name,
    Version: version,
    Architecture: arch.name,
    Maintainer: maintainer(),
    'Installed-Size': files.reduce((sum, path) => sum + Math.ceil(statSync(path).size / 1024), 0),
    Depends: [`libc6 (>= ${GLIBC})`, `libstdc++6 (>= ${libstdcxx})`, ...kind.depends].join(', '),
    Recommends: `binutils, openssh-client, ${kind.embeds ? '' : 'sudo | '}pkexec | policykit-1`,
    // No more than suggested: where a board's libOpenCL is its Mali driver, a loader would hide the GPU.
    Suggests: 'ocl-icd-libopencl1 | libopencl1',
    Section: 'devel',
    Priority: 'optional',
    Description: [
      `${isTest ? 'TEST BUILD, never to be released: ' : ''}OpenCL frame-time analyser for ARM boards (${kind.summary})`,
      "clgauge shows where an OpenCL frame's time goes on this very device:",
      'allocation, transfer, launch, compute or a slow clock. It says what to',
      'change, and measures what that would save.',
      '.',
      kind.detail,
    ].join('\n '),
  };
  const lines = Object.entries(fields).map(([name, value]) => `${name}: ${value}\n`);
  write(join(root, 'DEBIAN/control'), lines.join(''));
  /** @param {string} path */
  const sum = (path) => `${createHash('md5').update(readFileSync(path)).digest('hex')}  ${relative(root, path)}\n`;
  write(join(root, 'DEBIAN/md5sums'), files.map(sum).join(''));
}

/** @param {Kind} kind @param {Order} order @returns {Promise<string>} Its path. */
export function buildDeb(kind, order) {
  const { arch, folder, fast } = order;
  const { name, embeds } = kind;
  const isTest = embeds && order.runtimes.isTest;
  // A tilde sorts before the release, which so replaces it.
  const version = MANIFEST.version + (isTest ? '~test' : '');
  return inScratch(async (root) => {
    const app = join(root, 'usr/lib', name);
    mkdirSync(app, { recursive: true });
    await kind.addOwnFiles(root, app, order);
    await stageApp(arch, app, { window: embeds });
    installHelper(root, kind);
    link(join(root, 'usr/bin/clgauge'), join(app, 'dist/cli.js'));
    await addDocuments(root, { name, version, embeds });
    copy(join(PACKAGING, `${name}.lintian-overrides`), join(root, 'usr/share/lintian/overrides', name));
    if (!isTest) await checkFloors(root, arch);
    addControl(root, kind, arch, version, isTest);
    await setModes(root);

    const path = join(folder, `${name}_${MANIFEST.version}_${arch.name}${isTest ? TEST_MARK : ''}.deb`);
    // Debian 11's dpkg cannot read zstd, which is Ubuntu's default.
    const options = ['--root-owner-group', fast ? '-Znone' : '-Zxz'];
    await tool('dpkg-deb', [...options, '--build', root, path], { env: { SOURCE_DATE_EPOCH: String(sourceDateS()) } });
    return path;
  });
}
