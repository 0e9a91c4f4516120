// Findings and tables name the user's own line, in real programs.
import { execFile } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { keptSite } from '~/core/session/trace/sites';
import { readSession } from '~/engine/session-file/read';
import { advised, compiled, reportOf } from '../advice/support';
import { cli } from '../support/cli';
import { pocl } from '../support/drivers';
import { useFolder } from '../support/use-board';
import { tracedCase } from './support';

function placeOf(path: string, words: string) {
  const file = join(__dirname, path);
  return {
    file,
    line:
      readFileSync(file, 'utf8')
        .split('\n')
        .findIndex((line) => line.includes(words)) + 1,
  };
}

const sitesIn = ({ lines }) => lines.map(({ site }) => site);

test('C++ gets its own lines through templates, inlining, the bindings and a shared library', async () => {
  const folder = join(useFolder(), 'my build');
  mkdirSync(folder);
  const [app, library] = [join(folder, 'app'), join(folder, 'libstage.so')];
  const compile = (source: string, ...flags: string[]) =>
    promisify(execFile)('g++', ['-g', join(__dirname, 'sites', source), ...flags, '-lOpenCL']);
  await compile('stage.cpp', '-O0', '-shared', '-fPIC', '-o', library);
  await compile('app.cpp', '-O2', '-o', app, library);
  const { report, finding, file } = await advised([app], pocl(), ['--no-advice']);

  const made = {
    module: 'app',
    function: 'video::Pipeline::step',
    ...placeOf('sites/app.cpp', '// make'),
    library: null,
  };
  expect(finding('leak').sites).toMatchObject([made]);
  const launch = { module: 'libstage.so', function: 'Stage::apply', ...placeOf('sites/stage.cpp', '// launch') };
  expect(keptSite(report.trace, report.trace.kernels[0].call)).toMatchObject(launch);
  expect(sitesIn(report.trace)).toContainEqual(expect.objectContaining(placeOf('sites/app.cpp', '// read')));
  const { lines, frames } = report.trace;
  const total = (all: number[]) => all.reduce((sum, ns) => sum + ns);
  expect(total(lines.map(({ perFrameNs }) => perFrameNs))).toBeCloseTo(total(Object.values(frames.partsNs)), 0);

  const { stdout } = await cli(['report', file]);
  expect(stdout).toMatch(new RegExp(`Where +app\\.cpp:${made.line} in video::Pipeline::step\\n`));
  expect(stdout).toMatch(new RegExp(`^  ones .* stage\\.cpp:${launch.line}$`, 'm'));
  expect(stdout).toMatch(new RegExp(`^  256 KiB buffer .* app\\.cpp:${made.line}$`, 'm'));
});

test("a script's line is in the table, which says which function of OpenCV it called", async () => {
  const { report } = await tracedCase('cpu_fallback.py', ['slow', 6]);
  const median = {
    ...placeOf('programs/cpu_fallback.py', 'cv2.medianBlur'),
    library: 'OpenCV',
    entry: 'cv::medianBlur',
  };
  expect(sitesIn(report.trace)).toContainEqual(expect.objectContaining(median));
});

test("PyOpenCL's own code, and the code that it makes, is never a site", async () => {
  const { report } = await tracedCase('two_kernels.py', ['ab']);
  const sites = sitesIn(report.trace).filter((site) => site?.file);
  expect(new Set(sites.map(({ shortFile, library }) => `${shortFile} ${library}`))).toEqual(
    new Set(['two_kernels.py PyOpenCL']),
  );
});

test('a program that is replaced while it runs gets one warning, and no line of the new one', async () => {
  const app = join(useFolder(), 'app');
  copyFileSync(compiled('e2e/cases/programs/row_writes.c'), app);
  const script = '"$0" slow 3; cp "$1" "$0"';
  const command = ['sh', '-c', script, app, compiled('e2e/cases/programs/tiny_params.c')];
  const { report, said } = await advised(command, pocl(), ['--no-advice']);
  expect(said.match(/was rebuilt or removed/g)).toHaveLength(1);
  expect(sitesIn(report.trace)[0]).toMatchObject({
    module: 'app',
    function: null,
    line: null,
    address: expect.any(Number),
  });
});

test('lines outlast the program in a recovered trace', async () => {
  const folder = useFolder();
  const [app, going, file] = ['app', 'going', 'recovered.clgauge'].map((name) => join(folder, name));
  const env = { ...pocl(), XDG_STATE_HOME: join(folder, 'state') };
  copyFileSync(compiled('e2e/cases/programs/row_writes.c'), app);
  mkdirSync(going);
  const command = ['sh', '-c', '"$0" slow 3; rmdir "$1"', app, going];
  expect((await cli(['trace', '--no-advice', '-o', join(going, 'a.clgauge'), '--', ...command], env)).status).toBe(2);
  writeFileSync(app, '');
  expect((await cli(['recover', '1', '-o', file], env)).status).toBe(0);
  const { session } = await readSession(file);
  const helper = { ...placeOf('programs/kit.h', 'clEnqueueNDRangeKernel'), function: 'launch' };
  const caller = { ...placeOf('programs/row_writes.c', 'launch(kernel'), function: 'rest' };
  expect(keptSite(session.trace, session.trace.kernels[0].call)).toMatchObject({ ...helper, callers: [caller] });
  expect((await reportOf(file)).trace.lines).toEqual(session.trace.lines);
});
