// The lines of a script under Debian's own Python.
import { expect, test } from 'vitest';
import { PYTHON } from '../cases/support';
import { expectDaemonsUnharmed, expectPythonsOwnLines } from './python';
import { compile, run, trace } from './support';

test('each call has the frames that Python itself sees', () => expectPythonsOwnLines([PYTHON]));

test('so it has in a program that loads Python, while another of its threads calls OpenCL', () => {
  const { stdout } = run([PYTHON, '-c', 'import sysconfig; print(sysconfig.get_config_var("INSTSONAME"))']);
  const embedder = compile('embedder.c', 'embedder', ['-lOpenCL', '-ldl']);
  expectPythonsOwnLines([embedder, stdout.trim()], { env: { PYTHONHOME: '/usr' } });
});

test('an interpreter may end while its daemon threads are in OpenCL', () => expectDaemonsUnharmed([PYTHON], 3));

test.each([
  ['a known release is asked', '0x030e00f0', 0, 'Py_Nothing', 7],
  ['a later release is left alone', '0x036300f0', 0, 'Py_Nothing', 0],
  ['a preview is left alone', '0x030e00b1', 0, 'Py_Nothing', 0],
  ['a free-threaded build is left alone', '0x030e00f0', 1, 'Py_Nothing', 0],
  ['a debug build is left alone', '0x030b02f0', 0, '_Py_NegativeRefcount', 0],
])('%s', (_, version, freeThreaded, mark, status) => {
  const defines = [`-DVERSION=${version}`, `-DFREE_THREADED=${freeThreaded}`, `-DMARK_OF_BUILD=${mark}`];
  const program = compile('other-python.c', 'other-python', [...defines, '-rdynamic', '-lOpenCL']);
  expect(trace([program]).outcome.status).toBe(status);
});
