// Mesa's real Mali compiler, names and limits. No kernel executes, so clgauge must say so and crown nothing.
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { itemsIn } from '~/features/kernel/analysis/check';
import { reportOf } from '../advice/support';
import { furnish, onPanfrost } from './root';

// An emulated command takes up to a minute alone, and other files run beside it.
vi.setConfig({ testTimeout: 480_000 });

const folder = mkdtempSync(join(tmpdir(), 'clgauge-panfrost-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

beforeAll(async () => {
  copyFileSync(resolve(__dirname, '../../examples/kernels/blur.cl'), join(folder, 'blur.cl'));
  await furnish(folder);
});

const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

// Node takes seconds to start under QEMU, so only one GPU has its advice measured, and one must be found unaided.
describe.each([
  { model: 'T760', id: '750', groupItems: 128, advice: true },
  { model: 'G72', id: '6221', groupItems: 256, hidden: true },
  { model: 'G610', id: 'a867', groupItems: 256 },
])('as a $model', ({ model, id, groupItems, advice, hidden }) => {
  const name = expect.stringMatching(`^Mali-${model} .*\\(Panfrost\\)$`);

  async function clgauge(args, settings = ['RUSTICL_ENABLE=panfrost']) {
    const run = await onPanfrost(folder, id, [...settings, 'package/usr/bin/clgauge', ...args.split(' ')]);
    expect(run.status, run.stderr).toBe(0);
    return run;
  }

  test('devices lists it', async () => {
    expect(JSON.parse((await clgauge('devices --json')).stdout)).toMatchObject([
      { name, type: 'gpu', platform: 'rusticl', api: 300, sharesMemory: true },
    ]);
  });

  test('doctor finds no problem, and names RUSTICL_ENABLE only where programs lack it', async () => {
    const checks = JSON.parse((await clgauge('doctor --json', hidden ? [] : undefined)).stdout);
    expect(checks.filter(({ status }) => status === 'problem')).toEqual([]);
    expect(checks.some(({ message }) => message.includes(`Mali-${model}`))).toBe(true);
    expect(checks.some(({ fix }) => fix?.includes('RUSTICL_ENABLE'))).toBe(Boolean(hidden));
  });

  test("kernel builds, keeps within the device's work-groups, and gives no verdict", async () => {
    const locals = `--local ${groupItems}x1,${2 * groupItems}x1`;
    const { stdout } = await clgauge(`kernel blur.cl --global 512x16 ${locals} -o ${model}-kernel.clgauge`);
    const report = await reportOf(join(folder, `${model}-kernel.clgauge`));
    expect(report).toMatchObject({ device: { name }, workbench: { best: null, noVerdict: { cause: 'no-output' } } });
    expect(codesOf(report)).toContain('wrong-output');
    const tooLarge = report.workbench.configurations.filter(({ local }) => local && itemsIn(local) > groupItems);
    expect(tooLarge).toMatchObject([{ reason: expect.stringContaining(`at most ${groupItems} work-items`) }]);
    expect(stdout).not.toMatch(/at best|\d×/);
    // The sweep has compiled the kernel already, so these figures did not come from Mesa's cache.
    const { instructions, registers, spills, cycles } = report.workbench.compiler;
    expect([instructions > 20, registers > 0, spills, cycles > 0]).toEqual([true, true, 0, model !== 'T760']);
    expect(stdout).toContain(`Mesa compiles it to ${instructions} instructions`);
  });

  test('trace records every call, and gives neither a device time nor a saving', async () => {
    const file = `${model}-trace.clgauge`;
    const settings = ['RUSTICL_ENABLE=panfrost', 'CLGAUGE_ADVICE_SECONDS=120'];
    const { stdout } = await clgauge(`trace ${advice ? '' : '--no-advice '}-o ${file} -- ./copied-frames`, settings);
    const [deviceLimit, kernelLimit] = stdout.trim().split('\n').at(-1).split(' ').map(Number);
    expect([deviceLimit, kernelLimit >= deviceLimit]).toEqual([groupItems, true]);

    const report = await reportOf(join(folder, file));
    expect(report.trace).toMatchObject({
      complete: true,
      profilingRefused: true,
      frames: { count: 20 },
      kernels: [{ name: 'invert', launches: 20, timedLaunches: 0, deviceNs: null, spills: false }],
    });
    expect(codesOf(report)).toContain('wrong-output');
    expect(report.findings.filter(({ savingKind }) => savingKind)).toEqual([]);
    expect(report.checked.filter(({ unjudged }) => !unjudged)).toEqual([]);
  });
});
