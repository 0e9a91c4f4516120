import { readFileSync } from 'node:fs';
import { expect } from 'vitest';

const RULES = 'no-kernel-ran failed-build slow-start late-result host-work host-sleep stutter slowing leak'.split(' ');

export function wordsOf({ verdict, evidence }) {
  return [verdict, ...evidence.map(({ text }) => text)].join(' ');
}

/** Gives the code at each of a finding's sites. */
export function linesOf({ sites }) {
  return sites.map(({ file, line }) => readFileSync(file, 'utf8').split('\n')[line - 1]);
}

export function expectNoTimingRule({ findings }) {
  expect(findings.filter(({ rule }) => RULES.includes(rule)).map(wordsOf)).toEqual([]);
}
