import { execFileSync } from 'node:child_process';
import { chmodSync, chownSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { writeTree } from '~/e2e/support/board-trees';
import {
  disabledNode,
  loadedDriver,
  panthorNoFirmware,
  radxaPanthor,
  treeDevice,
} from '~/e2e/support/boards/driverless';
import { TERMINAL_WORDS } from '~/e2e/support/terminal-words';
import { attributes, renderNode } from '~/e2e/support/tree-parts';
import { useBoard, useFolder } from '~/e2e/support/use-board';
import { diagnose } from './diagnose';

const MALI = { name: 'Mali-G610 r0p0', platform: 'ARM Platform', type: 'gpu' };
const POCL = { name: 'pthread-cortex-a76', platform: 'Portable Computing Language', type: 'cpu' };
const EMPTY_RUSTICL = [{ name: 'rusticl', version: 'OpenCL 3.0', devices: 0 }];
const NO_CONTEXT = 'Failed creating base context during opening of kernel driver.\n';

function survey(devices = [], rest = {}) {
  const platforms = devices.map(({ platform }) => ({ name: platform, version: 'OpenCL 3.0', devices: 1 }));
  const failure = devices.length > 0 ? null : 'No OpenCL platform was found.';
  return {
    library: 'libOpenCL.so.1',
    platforms,
    devices,
    loads: [],
    failure,
    driverOutput: '',
    environment: {},
    ...rest,
  };
}

/** The window has the same checks, with no variable in them, and with the commands for root set apart. */
function expectSameInWindow(found, checks) {
  const shown = diagnose(found, true);
  const sentences = shown.map(({ message, fix }) => `${message} ${fix}`);
  expect(sentences.filter((text) => TERMINAL_WORDS.test(text) || text.includes('sudo '))).toEqual([]);
  expect(shown.map(({ id, status }) => id + status)).toEqual(checks.map(({ id, status }) => id + status));
}

/** The checks of one kind, as "status: message fix". */
function told(id, found = survey(), checks = diagnose(found)) {
  for (const { status, fix } of checks) expect(status === 'ok' || Boolean(fix)).toBe(true);
  if (found) expectSameInWindow(found, checks);
  return checks
    .filter((check) => check.id === id)
    .map(({ status, message, fix }) => `${status}: ${message} ${fix ?? ''}`)
    .join('\n');
}

let folder;

/** An ELF header and no more, which is all that the doctor reads. */
function library(name, architecture = process.arch) {
  const header = Buffer.alloc(20);
  header.write('\x7fELF\x02\x01');
  header.writeUInt16LE({ x64: 62, arm64: 183, arm: 40 }[architecture], 18);
  writeFileSync(join(folder, name), header);
  return join(folder, name);
}

function register(entry) {
  writeTree(folder, { '/vendor.icd': entry });
}

beforeEach(() => {
  folder = useFolder();
  useBoard('empty');
  vi.stubEnv('OCL_ICD_VENDORS', folder);
  for (const name of ['OCL_ICD_FILENAMES', 'CLGAUGE_OPENCL_LIBRARY', 'RUSTICL_ENABLE']) vi.stubEnv(name, undefined);
});

it('lists only ok checks for a healthy board', () => {
  useBoard('rk3588');
  // This release is older than the kernel's, which is no fault while it works.
  register(`${library('libmali-valhall-g610-g13p0-gbm.so')}\n`);
  const checks = diagnose(survey([MALI]));
  expect(checks.map(({ id, status }) => `${id} ${status}`)).toEqual(
    ['library', 'icd-file', 'gpu-access', 'libmali', 'devices', 'clocks', 'thermal'].map((id) => `${id} ok`),
  );
  expect(told('clocks', survey([MALI]))).toContain('GPU at 300 MHz (simple_ondemand)');
});

describe('the library', () => {
  it('explains that no driver is registered', () => {
    expect(told('driver')).toMatch(new RegExp(`^problem: .*no .icd file in ${folder}.*pocl-opencl-icd`));
    expect(told('devices')).toMatch(/^problem: No OpenCL platform/);
  });

  it('explains a CLGAUGE_OPENCL_LIBRARY that does not load', () => {
    const failed = survey([], { library: null, failure: 'It has no clGetPlatformIDs.' });
    vi.stubEnv('CLGAUGE_OPENCL_LIBRARY', '/absent/libOpenCL.so');
    expect(told('library', failed)).toMatch(/^problem: .*\/absent\/libOpenCL.so, which does not exist/);
    vi.stubEnv('CLGAUGE_OPENCL_LIBRARY', library('libother.so'));
    expect(told('library', failed)).toMatch(/did not load as OpenCL. It has no clGetPlatformIDs/);
  });

  it('quotes what a driver printed, without its escape codes', () => {
    expect(told('devices', survey([], { driverOutput: '\x1b[31mno\nluck' }))).toContain('"\\x1b[31mno luck"');
  });
});

describe('.icd files', () => {
  it.each([
    ['empty', () => '', /is empty/],
    ['a folder', () => ({ folder: true }), /is a folder/],
    ['a FIFO', () => ({ fifo: true }), /not a regular file/],
    ['a dead link', () => ({ link: '/gone' }), /does not exist/],
    ['binary', () => '\x7fELF\0\0', /not plain text/],
    ['from Windows', () => `${library('a.so')}\r\n`, /CRLF.*echo \S+a.so \| sudo tee \S+vendor.icd/],
    ['marked', () => `\ufeff${library('a.so')}\n`, /BOM/],
    ['padded', () => `${library('a.so')} \n`, /stray spaces/],
    ['two lines', () => `# mine\n${library('a.so')}\n`, /on the first line/],
    ['a wrong path', () => '/absent/libx.so\n', /names \/absent\/libx.so, which does not exist/],
    ['a wrong name', () => 'libabsent.so.9\n', /not on the library path/],
    ['for no library', () => join(folder, 'vendor.icd'), /not a shared library/],
    ['foreign', () => library('a.so', process.arch === 'arm' ? 'arm64' : 'arm'), /built for \d\d-bit ARM, while/],
  ])('explains one that is %s', (_, entry, expected) => {
    register(entry());
    expect(told('icd-file')).toMatch(/^problem: \S+vendor.icd /);
    expect(told('icd-file')).toMatch(expected);
  });

  it('only warns while a GPU works', () => {
    register('');
    expect(told('icd-file', survey([MALI]))).toMatch(/^warning/);
  });

  it('searches LD_LIBRARY_PATH', () => {
    library('libvendor.so.1');
    register('libvendor.so.1');
    vi.stubEnv('LD_LIBRARY_PATH', folder);
    expect(told('icd-file')).toMatch(/^ok: 1 driver is registered/);
  });

  it("follows the loader's variables", () => {
    register('');
    writeFileSync(join(folder, 'good.icd'), library('a.so'));
    vi.stubEnv('OCL_ICD_VENDORS', join(folder, 'good.icd'));
    expect(told('icd-file')).toMatch(/^ok: .*good.icd/);
    vi.stubEnv('OCL_ICD_FILENAMES', `${library('b.so')}:/absent/c.so`);
    expect(told('icd-file')).toMatch(/^problem: OCL_ICD_FILENAMES names \/absent\/c.so/);
    vi.stubEnv('OCL_ICD_VENDORS', '/absent');
    expect(told('icd-file')).toMatch(/^problem: OCL_ICD_VENDORS names \/absent, which does not exist/);
  });

  it('ignores them where libOpenCL is libmali itself', () => {
    register('');
    symlinkSync(library('libmali.so'), join(folder, 'libOpenCL.so'));
    expect(told('icd-file', survey([MALI], { library: join(folder, 'libOpenCL.so') }))).toMatch(/^ok: .*no part/);
  });
});

describe('access', () => {
  const isRoot = process.getuid() === 0;

  /** Root may open anything, so root has somebody else ask. */
  function diagnoseAsUser(root) {
    const contents = `console.log(JSON.stringify(require('./diagnose').diagnose(${JSON.stringify(survey())})))`;
    const stdin = { contents, resolveDir: __dirname };
    const [{ text }] = buildSync({ stdin, bundle: true, platform: 'node', write: false }).outputFiles;
    for (const path of [root, folder]) chmodSync(path, 0o755);
    const drop = isRoot ? 'process.setgroups([]); process.setgid(65534); process.setuid(65534);' : '';
    return JSON.parse(execFileSync(process.execPath, { input: drop + text }));
  }

  it.each([
    ['rk3399', '/dev/mali0'],
    ['rk3588-panthor', '/dev/dri/renderD128'],
  ])('names the group that may open the GPU of %s', (board, node) => {
    const root = useBoard(board);
    chmodSync(join(root, node), 0o060);
    if (isRoot) chownSync(join(root, node), 0, 44);
    const group = execFileSync('stat', ['-c', '%G', join(root, node)], { encoding: 'utf8' }).trim();
    register(library('libmali-midgard-t86x-r14p0.so'));
    const checks = diagnoseAsUser(root);
    expect(told('gpu-access', null, checks)).toContain(`problem: Cannot open ${node}: permission denied`);
    expect(told('gpu-access', null, checks)).toContain(`the ${group} group`);
    expect(told('libmali', null, checks)).not.toContain('release');
  });

  it('explains an .icd file that the user may not read', () => {
    register(library('a.so'));
    chmodSync(join(folder, 'vendor.icd'), 0);
    expect(told('icd-file', null, diagnoseAsUser(useBoard('empty')))).toMatch(/permission denied.*chmod 644/);
  });

  it('offers a udev rule for a node that no group may open', () => {
    chmodSync(join(useBoard('rk3399'), '/dev/mali0'), 0);
    expect(told('gpu-access')).toMatch(/^problem: .*0000.*KERNEL=="mali0".*GROUP="video"/);
  });

  it('explains a node that a container was not given', () => {
    rmSync(join(useBoard('rk3399'), '/dev/mali0'));
    expect(told('gpu-access')).toMatch(/^problem: .*--device \/dev\/mali0/);
  });
});

describe('libmali', () => {
  const said = (driverOutput) => told('libmali', survey([], { driverOutput }));

  it('does not match panthor', () => {
    useBoard('rk3588-panthor');
    register(library('libmali.so.1'));
    expect(said('')).toMatch(/^problem: .*with panthor.*do not match.*Rusticl/);
  });

  it.each([
    ['empty', radxaPanthor],
    ['rk3588-panthor', [{ '/sys/module/bifrost_kbase': { folder: true } }]],
  ])('gets kbase by an overlay where the kernel has both drivers: %s', (board, trees) => {
    useBoard(board, ...trees);
    register(library('libmali.so.1'));
    expect(said('')).toMatch(/^problem: .*has kbase too, and an overlay.*rk3588-mali-enable/);
    expect(said('')).not.toContain("board maker's kernel");
    expect(told('gpu-driver')).toBe('');
  });

  it('needs /dev/mali0, even if only its messages give it away', () => {
    expect(said(`arm_release_ver: g13p0-01eac0, rk_so_ver: 3${NO_CONTEXT}`)).toMatch(/^problem: .*no \/dev\/mali0/);
  });

  it('is found to be for another GPU by the name of a link to it', () => {
    useBoard('rk3399');
    register(library('libmali.so.1.9.0'));
    symlinkSync('libmali.so.1.9.0', join(folder, 'libmali-bifrost-g52-g2p0-gbm.so'));
    expect(said('')).toMatch(/for the Mali-G52, and the kernel found a Mali-T86x.*r18p0/);
  });

  it.each([
    [
      'file /dev/mali0 is not of a compatible version (user 10.6, kernel 11.7)\n',
      /interface 10.6, and the kernel 11.7/,
    ],
    ['ERROR: The DDK is not compatible with any of the Mali GPUs on the system.\n', /not match the Mali-T86x. It says/],
    ['ERROR: The DDK (built for 0x70020000 r1p0 status range [0..15]) is not compatible with this', /0x70020000/],
    ["arm_release_ver of this libmali is 'r14p0-01rel0', rk_so_ver is '4'.", /probably .*r14p0.*r18p0/],
    ['', /could not start on \/dev\/mali0.*dmesg/],
  ])('is taken at its word: %j', (output, expected) => {
    useBoard('rk3399');
    register(library('libmali.so'));
    expect(said(output + NO_CONTEXT)).toMatch(expected);
  });

  it('needs firmware on a G610', () => {
    useBoard('rk3588', attributes('/sys/module/firmware_class/parameters', { path: folder }));
    register(library('libmali-valhall-g610-g6p0-gbm.so'));
    expect(said(NO_CONTEXT)).toMatch(/^problem: .*no mali_csffw.bin/);
    writeFileSync(join(folder, 'mali_csffw.bin.zst'), '');
    expect(said(NO_CONTEXT)).toMatch(/g6p0, does not match the kernel's driver, g18p0/);
  });

  it("is blamed when the engine tried it after the loader's PoCL", () => {
    useBoard('rk3588-panthor');
    library('libmali.so.1');
    vi.stubEnv('LD_LIBRARY_PATH', folder);
    expect(told('libmali', survey([POCL]))).toMatch(/do not match/);
  });

  it('is missed when absent, and when the loader is not told of it', () => {
    useBoard('rk3588');
    expect(said('')).toMatch(/^problem: .*Mali-G610.*was not found/);
    library('libmali.so.1');
    vi.stubEnv('LD_LIBRARY_PATH', folder);
    expect(said('')).toMatch(/no .icd file tells the loader.*mkdir -p.*mali.icd/);
  });
});

describe('a GPU with no driver', () => {
  const T860 = treeDevice('ff9a0000.gpu', ['rockchip,rk3399-mali', 'arm,mali-t860']);

  it("names panthor's firmware, and then the initramfs", () => {
    const root = useBoard('empty', ...panthorNoFirmware, { '/lib/firmware/arm/mali/arch12.8/mali_csffw.bin': '' });
    expect(told('gpu-driver', survey([POCL]))).toMatch(
      /^problem: .*Mali GPU \(fb000000.gpu\), but no kernel driver is bound.*arch10.8\/mali_csffw.bin, which \S+ lacks/,
    );
    expect(told('cpu-fallback', survey([POCL]))).toContain('fb000000.gpu');
    writeTree(root, { '/lib/firmware/arm/mali/arch10.8/mali_csffw.bin.xz': '' });
    expect(told('gpu-driver')).toMatch(/is there.*initramfs.*dmesg/);
  });

  it.each([
    [[T860], /^problem: .*No driver for it is loaded.*modprobe panfrost/],
    [[T860, loadedDriver('mali')], /mali is loaded, but did not take it.*dmesg.*ff9a0000.gpu/],
    [[T860, attributes('/sys/devices/platform/ff9a0000.gpu', { waiting_for_supplier: 1 })], /devices_deferred/],
    [[treeDevice('4d900000.gpu', ['nxp,imx95-mali', 'arm,mali-valhall-csf']), loadedDriver('panthor')], /arch\*\//],
    [[treeDevice('3d00000.gpu', ['qcom,adreno-635.0', 'qcom,adreno'])], /Adreno.*modprobe msm/],
    [[treeDevice('1c40000.gpu', ['allwinner,sun8i-h3-mali', 'arm,mali-400'])], /^warning: .*no OpenCL with any/],
    [[disabledNode('axi/v3d@2000000', ['brcm,2712-v3d'])], /VideoCore.*disables it.*overlay/],
    [[{ '/sys/bus/platform/devices/ffa30000.gpu/uevent': 'OF_COMPATIBLE_0=arm,malit764\n' }], /Mali GPU \(ffa30000/],
  ])('%#: gives the cause', (trees, expected) => {
    useBoard('empty', ...trees);
    expect(told('gpu-driver')).toMatch(expected);
  });

  it.each([
    [[treeDevice('ffe40000.gpu', ['arm,mali-bifrost'], 'panfrost'), treeDevice('ff100000.npu', ['vivante,gc'])]],
    [[treeDevice('f080000.display', ['arm,mali-dp500']), treeDevice('3d6a000.gmu', ['qcom,adreno-gmu'])]],
  ])('%#: is not seen in another block with no driver', (trees) => {
    useBoard('empty', ...trees);
    expect(told('gpu-driver')).toBe('');
  });
});

describe('Rusticl', () => {
  const hidden = survey([POCL], { platforms: EMPTY_RUSTICL });

  it('tells the user of the variable that the engine found', () => {
    useBoard('rk3588-panthor');
    const revealed = survey([{ ...MALI, platform: 'rusticl' }], { environment: { RUSTICL_ENABLE: 'iris,panfrost' } });
    expect(told('rusticl', revealed)).toMatch(/^warning: .*export RUSTICL_ENABLE=panfrost/);
  });

  it("names the driver for the machine's GPU", () => {
    useBoard('empty', renderNode(128, '5000000.gpu', 'msm'));
    expect(told('rusticl', hidden)).toMatch(/^problem: .*RUSTICL_ENABLE=freedreno/);
  });

  it('is no fault without a GPU, unless it is the only driver', () => {
    expect(told('rusticl', hidden)).toMatch(/^ok: .*RUSTICL_ENABLE=llvmpipe/);
    expect(told('rusticl', { ...hidden, devices: [] })).toMatch(/^problem/);
  });
});

describe('doubtful figures', () => {
  it('warns of a CPU device only where there is a GPU', () => {
    expect(told('cpu-fallback', survey([POCL]))).toBe('');
    useBoard('rk3588-panthor');
    expect(told('cpu-fallback', survey([POCL]))).toMatch(/^warning: .*panthor.*mesa-opencl-icd/);
  });

  it('warns of clocks that cannot be read, and of throttling', () => {
    expect(told('clocks')).toMatch(/^warning: This machine shows no clocks/);
    useBoard(
      'rk3399',
      attributes('/sys/class', { 'devfreq/dmc/cur_freq': '', 'thermal/cooling_device1/cur_state': 2 }),
    );
    expect(told('clocks')).toMatch(/^ok: .*\nwarning: The Memory clock .*is empty/);
    expect(told('throttling')).toMatch(/^warning/);
  });
});
