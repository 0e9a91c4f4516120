import AdmZip from 'adm-zip';
import { expect, test } from 'vitest';
import { RULES } from '~/features/advice/analysis/list';
import { kernelFromTrace } from '~/features/kernel/analysis/from-trace';
import { anonymised, unidentified } from '~/outputs/anonymous';
import { KEPT_IN_PATTERNS, KEPT_PATHS, KEPT_WARNINGS, REWORDED_WARNINGS } from '~/outputs/anonymous/kept';
import { cleanersOf } from '~/outputs/anonymous/prose';
import { jsonReport } from '~/outputs/json';
import { WARNING_CODES } from '~/core/diagnostics/warnings';
import { sessionSchema } from '~/core/session/schema';
import { emptyTables } from '~/core/session/tables';
import { withFrameKernel } from '~/features/trace/analysis/recording';
import { OBJECT_KINDS } from '~/core/session/trace/tables';
import { bytesOf, openBytes } from '../support/session-bytes';
import { exportOf, fixtures, FORMATS } from './support';

const real = await fixtures();

/** A value with every key of a schema, whose texts name their own paths. `choice` picks among a union's options. */
function specimen(schema, path: string, choice: number) {
  const { def } = schema._zod;
  const inner = (innerSchema, key?) => specimen(innerSchema, [path, key].filter(Boolean).join('.'), choice);
  if (def.innerType) return inner(def.innerType);
  const makers = {
    string: () => `/${path}!`,
    lazy: () => ({ text: `/${path}!` }),
    number: () => 1,
    boolean: () => true,
    null: () => null,
    enum: () => schema.options[0],
    literal: () => def.values[0],
    union: () => inner(def.options[choice % def.options.length]),
    array: () => [inner(def.element)],
    tuple: () => def.items.map((item) => inner(item)),
    record: () => ({ kernel: inner(def.valueType, 'kernel') }),
    object: () => Object.fromEntries(Object.entries(def.shape).map(([key, item]) => [key, inner(item, key)])),
  };
  return makers[def.type]();
}

function textsOf(value, path = ''): [path: string, text: string][] {
  if (typeof value === 'string') return [[path, value]];
  return Object.entries(value ?? {}).flatMap(([key, item]) =>
    textsOf(item, Array.isArray(value) ? path : `${path}.${key}`),
  );
}

const CHOICES = [0, 1, 2].flatMap((kind) => [0, 1, 2].map((choice) => [kind, choice]));

test.each(CHOICES)('every text of the schema is either listed as kept or cleaned (%i, %i)', (kind, choice) => {
  const session = specimen(sessionSchema.options[kind], '', choice);
  const rules = RULES.filter((rule) => 'find' in rule);
  if (session.advice)
    session.advice.patterns = Object.fromEntries(
      rules.map(({ name, pattern }) => [name, specimen(pattern, 'pattern', choice)]),
    );
  const cleaned = anonymised({ session: { ...session, newKey: '/newKey!' }, tables: emptyTables() }).session;
  expect(rules.filter(({ name }) => cleaned.advice?.patterns[name] === null)).toEqual([]);

  const texts = textsOf(cleaned);
  const emptied = texts.filter(([, text]) => text === '').map(([path]) => path);
  expect(emptied, 'Decide on these in outputs/anonymous/').toEqual(
    session.advice ? ['.advice.benchmarks.params.text'] : [],
  );
  const unlisted = texts
    .flatMap(([, text]) => /\/([\w.]+)!/.exec(text)?.[1] ?? [])
    .map((path) => path.replace('otherWorkbenches', 'workbench'))
    .filter(
      (path) => !KEPT_PATHS.has(path) && !(path.startsWith('pattern.') && KEPT_IN_PATTERNS.has(path.split('.').at(-1))),
    )
    // A variant's name is cleaned from its first space on, where its -D values are.
    .filter((path) => !/\.(variant|baseline|first|by)$/.test(path));
  expect(new Set(unlisted)).toEqual(new Set([...(session.trace ? [] : ['settings.kernel.name']), 'warnings.code']));
});

test('every warning that the engine can give is either kept or reworded', () => {
  // The last is only in sessions of version 0.2.0.
  expect(new Set([...WARNING_CODES, 'spool-in-memory']), 'Decide on these in outputs/anonymous/kept.ts').toEqual(
    new Set([...KEPT_WARNINGS, ...REWORDED_WARNINGS.keys()]),
  );
});

const MARK = /secret|5ec2e7/i;
const VALUE = 0x5ec2e75ec2e75ec2n;
const FOLDER = '/home/secret-user/My secret work';

function planted({ session, ...rest }) {
  const quote = `Cannot load ${FOLDER}/libOpenCL.so on secret-host`;
  const codes = ['no-opencl', 'left-behind', 'static-program', 'engine-lost', 'a-later-code'];
  return {
    ...rest,
    session: {
      ...session,
      title: 'Before/after on secret-host',
      notes: `See ${FOLDER}/log\nwith a fan`,
      host: { ...session.host, name: 'secret-host', remote: 'secret-user@secret-board' },
      board: { ...session.board, reasons: { power: quote } },
      warnings: [
        ...session.warnings,
        ...codes.map((code) => ({ code, message: 'secretd did it.' })),
        { code: 'no-profiling', message: quote },
        { code: 'no-profiling', device: 'secret-host', reason: quote },
        { code: 'static-program', program: 'secretd' },
      ],
      ...(session.skipped && {
        skipped: [
          ...session.skipped,
          { experiment: 'alloc', variant: 'svm', bytes: 4096, kind: 'failed', reason: quote },
        ],
      }),
    },
  };
}

function plantedTrace() {
  const { session, tables, trace: data } = planted(real.trace);
  const { trace, advice } = session;
  const named = (all) => all.map((each) => ({ ...each, name: 'secretd' }));
  const settings = {
    ...trace.settings,
    command: ['./secretd', '--key=secret1'],
    folder: FOLDER,
    environment: { SECRET_KEY: 'secret2' },
  };
  const texts = data.texts.map((text) => text.replace('"source":"', '"source":"// secret\\n'));
  expect(texts.join()).toMatch(MARK);
  texts.push('{"options":"-D SECRET=1"}', '{"hex":"5ec2e75ec2e75ec2e7"}', '{"later":"secret"}', 'secret');
  return {
    tables,
    trace: { ...data, texts, details: { ...data.details, value: data.details.value.map((value) => value && VALUE) } },
    session: {
      ...session,
      trace: { ...trace, settings, processes: named(trace.processes), threads: named(trace.threads) },
      advice: {
        ...advice,
        unmeasured: 'secretd left SECRET_KEY at secret2.',
        patterns: { ...advice.patterns, later: 'secret' },
      },
    },
  };
}

function plantedSweep() {
  const defined = (value) =>
    JSON.parse(JSON.stringify(value).replace(/"(variant|baseline)":"(NULL|\d+x\d+)"/g, '"$1":"$2 SECRET=secret"'));
  const { session, tables } = planted(defined(real.sweep));
  const log = 'secret.cl:3: error: float secret_gain. clBuildProgram failed with CL_BUILD_PROGRAM_FAILURE (-11).';
  const broken = {
    variant: 'NULL SECRET=a secret',
    local: null,
    defines: { SECRET: 'a secret' },
    fate: 'failed',
    reason: log,
    medianNs: null,
  };
  const { workbench } = session;
  session.workbench = {
    ...workbench,
    args: workbench.args.map((each) => ({ ...each, type: 'struct secret', value: 'hex:5ec2e7' })),
    configurations: [...workbench.configurations, broken],
    notes: [
      `No configuration could run. ${log}`,
      'Most configurations disagree with the first, 8x8 SECRET=secret, which',
    ],
  };
  session.skipped.push({ experiment: 'kernel', variant: broken.variant, bytes: 1, kind: 'failed', reason: log });
  session.results[0].conditions.configuration = '8x8 SECRET=secret';
  const kernel = {
    source: '// secret',
    path: `${FOLDER}/a.cl`,
    global: '64/SECRET',
    args: ['a=secret'],
    defines: ['SECRET=1'],
    buildOptions: '-I secret',
  };
  return { session: { ...session, settings: { ...session.settings, kernel } }, tables };
}

const numbersOf = (value) =>
  typeof value === 'number'
    ? [value]
    : typeof value === 'object' && value
      ? Object.keys(value)
          .sort()
          .flatMap((key) => numbersOf(value[key]))
      : [];
const entriesOf = (bytes) => new AdmZip(bytes).getEntries().map((entry) => entry.getData());

test.each([
  ['trace', plantedTrace],
  ['sweep', plantedSweep],
  ['comparison', () => planted(real.governors)],
])('no planted secret of a %s reaches an export or the copy, and every figure does', async (_, make) => {
  const recording = make();
  const untouched = JSON.stringify(recording.session);
  for (const { name } of FORMATS) {
    expect(MARK.exec(await exportOf(name, recording, { anonymous: true }))?.[0], name).toBeUndefined();
  }
  const valueBytes = Buffer.from(BigUint64Array.of(VALUE).buffer);
  const leaks = (bytes) =>
    entriesOf(bytes).some((entry) => MARK.test(entry.toString('latin1')) || entry.includes(valueBytes));
  const [plain, bytes] = [await bytesOf(recording), await bytesOf(anonymised(recording))];
  expect([leaks(plain), leaks(bytes)]).toEqual([true, false]);
  expect(JSON.stringify(recording.session)).toBe(untouched);

  const copy = await openBytes(bytes);
  const [before, after] = [recording, copy].map(({ session }) => jsonReport(session));
  expect(numbersOf(after)).toEqual(numbersOf(before));
  expect(numbersOf(copy.tables)).toEqual(numbersOf(recording.tables));
  expect([after.findings, after.checked]).toEqual([before.findings, before.checked]);
  expect([after.title, after.notes]).toEqual(['Before/after on …', 'See (left out)\nwith a fan']);
  expect(anonymised(copy).session.results).toEqual(copy.session.results);
  if (copy.trace) {
    const [again, original] = [copy, recording].map((each) => jsonReport(withFrameKernel(each, 'pass').session));
    expect([again.trace.frames, again.trace.kernels, again.findings]).toEqual([
      original.trace.frames,
      original.trace.kernels,
      original.findings,
    ]);
  }
  if (after.workbench) {
    expect(after.workbench.configurations.map(({ variant }) => variant)).toEqual(
      expect.arrayContaining(['8x8 DEFINES=1', 'NULL DEFINES=2']),
    );
    expect(after.skipped.at(-1).reason).toBe('The details are left out: CL_BUILD_PROGRAM_FAILURE (-11).');
    expect(new Set(copy.tables.bursts.map(({ variant }) => variant))).toEqual(
      new Set(after.results.map(({ variant }) => variant)),
    );
  }
});

test.each([
  ['trace', plantedTrace, ['secretd']],
  ['sweep', plantedSweep, ['SECRET=secret', 'SECRET=a secret']],
  ['comparison', () => planted(real.governors), []],
])('an export of a %s to share keeps only the names, unless it is to identify', async (_, make, names) => {
  const recording = make();
  for (const name of ['html', 'markdown', 'csv', 'perfetto']) {
    const text = await exportOf(name, recording);
    const rest = names.reduce((left, kept) => left.replaceAll(kept, ''), text);
    expect(rest.match(/.{0,40}(secret|5ec2e7).{0,40}/gi), name).toBeNull();
    if (name === 'csv') continue;
    if (names.length > 0) expect(text, name).toContain(names[0]);
    expect(await exportOf(name, recording, { identify: true }), name).toMatch(/secret-host[^]*My secret work/);
    expect(await exportOf(name, recording, { identify: true, anonymous: true }), name).not.toMatch(MARK);
  }
  const [before, after] = [recording, unidentified(recording)].map(({ session }) => jsonReport(session));
  expect(numbersOf(after)).toEqual(numbersOf(before));
  expect([after.findings, after.checked]).toEqual([before.findings, before.checked]);
});

test("a cleaned trace shows no stand-in as the program's own value, and offers no kernel", async () => {
  // The fixture's kernel takes only buffers, so they are made into numbers.
  const { session, trace: data } = real.trace;
  const texts = [...data.texts, '{"options":"-D A=1","hex":"ff"}'];
  const details = {
    ...data.details,
    other: data.details.other.map(() => -1),
    value: data.details.value.map(() => 1920n),
    text: data.details.text.slice(),
  };
  details.text[data.calls.detail[data.calls.api.indexOf(session.trace.apis.indexOf('clEnqueueReadBuffer'))]] =
    data.texts.length;
  const plain = { ...real.trace, trace: { ...data, texts, details } };
  const copy = withFrameKernel(await openBytes(await bytesOf(anonymised(plain))), 'pass');
  const shown = async (recording) =>
    new Set((await exportOf('perfetto', recording, { identify: true })).match(/"(Value|Options)": "[^"]+/g));
  expect(await shown(plain)).toEqual(new Set(['"Value": "1920 (8 B)', '"Value": "ff', '"Options": "-D A=1']));
  expect(await shown(copy)).toEqual(
    new Set(['"Value": "Left out (8 B)', '"Value": "Left out', '"Options": "Left out']),
  );
  const kernel = data.objects.kind.indexOf(OBJECT_KINDS.indexOf('kernel'));
  expect(kernelFromTrace({ header: copy.session.trace, tables: copy.trace }, kernel)).toEqual({
    reason: 'pass has had its source and arguments left out of this copy.',
  });
});

test('a run with nothing private loses only its host name', () => {
  for (const recording of [real.run, real.governors]) {
    const { session } = recording;
    expect(anonymised(recording).session).toEqual({ ...session, host: { ...session.host, name: 'anonymous' } });
  }
});

test("the kernel's own files stay in a message, and other paths go", () => {
  const { message } = cleanersOf(real.run.session);
  expect(message('Cannot read /sys/class/devfreq/dmc at 3 GB/s.')).toBe(
    'Cannot read /sys/class/devfreq/dmc at 3 GB/s.',
  );
  for (const path of ['"/a b/c"', '~/a', 'lib/a.so', '/dev/shm/a', 'PATH=/a', '/sys/../home/a'])
    expect(message(`Cannot open ${path}.`)).toBe('Cannot open (left out)');
});

test("a board's address goes from the notes, even without its user's name", () => {
  const { session } = real.run;
  const { caption } = cleanersOf({ ...session, host: { ...session.host, remote: 'pi@192.0.2.7' } });
  expect(caption('In dir:/home/me\nfile:///home/me\nhttps://example.org/a')).toBe(
    'In dir:(left out)\n(left out)\nhttps://example.org/a',
  );
  expect(caption('On 192.0.2.7 as pi, at 1.8 GHz')).toBe('On … as …, at 1.8 GHz');
});
