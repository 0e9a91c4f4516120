import { expect } from 'vitest';
import { advised, compiled } from '../advice/support';
import { cli } from '../support/cli';
import { pocl } from '../support/drivers';

export const tunedProgram = () => compiled('e2e/replay/programs/tuned.c');

/** Captures a case of programs/tuned.c. */
export function tracedTuned(name: string, { side = 1024, measured = false, frames = 60 } = {}) {
  const options = ['--capture', ...(measured ? [] : ['--no-advice'])];
  return advised([tunedProgram(), name, String(frames)], { ...pocl(), SIDE: String(side) }, options);
}

export async function swept(file: string, ...options: string[]) {
  const { stdout, stderr } = await cli(['kernel', file, '--json', ...options]);
  expect(stdout, stderr).not.toBe('');
  return JSON.parse(stdout);
}

export const fates = ({ configurations }) =>
  Object.fromEntries(configurations.map(({ variant, fate }) => [variant, fate]));
