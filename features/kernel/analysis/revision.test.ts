import { expect, test } from 'vitest';
import { kernelNamesIn, revised } from './revision';

const BLUR = 'kernel void blur(global int *out) { out[0] = 1; }';
const SCALE = '__kernel void scale(global int *out) { out[0] = 1; }';
const FIELDS = { name: 'blur', global: '64', buildOptions: '-D A=1', args: ['out=4KiB'], traced: { call: 7 } };
const first = (source = BLUR) => ({ draft: { ...FIELDS, source }, cut: null, replaced: null });
const change = (state, from, to) => revised(state, state.draft.source.replace(from, to), from);

test('kernels are found behind attributes, and not in comments', () => {
  const size = '__attribute__((reqd_work_group_size(8, 8, 1)))';
  const source = `// kernel void no() {}\n/* kernel void nor( */ kernel ${size} void a() {} __kernel void ${size}\nb () {} void c() {}`;
  expect(kernelNamesIn(source)).toEqual(['a', 'b']);
});

test('another kernel gets the defaults, and Undo brings the fields back', () => {
  const pasted = change(first(), BLUR, SCALE);
  expect(pasted.draft).toEqual({ source: SCALE });
  expect(change(pasted, SCALE, BLUR).draft).toEqual(first().draft);
});

test('so does one that is typed into an emptied editor, or left when the first is deleted', () => {
  let state = change(first(), BLUR, '');
  for (const key of SCALE) state = revised(state, state.draft.source + key, '');
  expect(state.draft).toEqual({ source: SCALE });
  expect(change(first(BLUR + SCALE), BLUR, '').draft).toEqual({ source: SCALE });
});

test('an edit, a new name, a pasted version and a cut that is pasted back all keep the fields', () => {
  const states = [
    change(first(), '1', '2'),
    revised(change(first(), 'blur', ''), BLUR.replace('blur', 'soft'), ''),
    change(first(), BLUR, BLUR.replace('1', '2')),
    change(change(first(), BLUR, ''), '', BLUR),
    change(first(BLUR + SCALE), SCALE, ''),
  ];
  for (const { draft } of states) expect(draft).toMatchObject(FIELDS);
});
