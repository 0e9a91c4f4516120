// The programs in programs/ each have a fault that users have reported, and a mode in which it is fixed.
import { join } from 'node:path';
import { advised, compiled } from '../advice/support';
import { pocl } from '../support/drivers';

/** Debian's own Python is the one that has its OpenCV and PyOpenCL. */
export const PYTHON = '/usr/bin/python3';

/** Gives the command that runs a case, which is named by its file. */
export function caseCommand(file: string, ...args: (string | number)[]) {
  const program = file.endsWith('.py')
    ? [PYTHON, join(__dirname, 'programs', file)]
    : [compiled(`e2e/cases/programs/${file}`)];
  return [...program, ...args.map(String)];
}

/** Traces a case. Its fixes are measured only if `measured` is set, since that takes seconds. */
export function tracedCase(file: string, args: (string | number)[], { env = {}, options = [], measured = false } = {}) {
  const environment = { ...pocl(), OPENCV_OPENCL_DEVICE: ':CPU:0', ...env };
  return advised(caseCommand(file, ...args), environment, [...options, ...(measured ? [] : ['--no-advice'])]);
}
