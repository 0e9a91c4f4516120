import AdmZip from 'adm-zip';
import fc from 'fast-check';
import { readdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { median } from 'simple-statistics';
import { expect, test } from 'vitest';
import { worded } from '~/core/diagnostics/warnings';
import { advise } from '~/features/advice/analysis/advise';
import { samplesOf } from '~/core/results/samples';
import { InputError } from '~/core/errors';
import { emptyTables, TABLE_COLUMNS } from '~/core/session/tables';
import { SESSION_FORMAT } from '~/core/session/schema';
import { bytesOf, openBytes } from '~/e2e/support/session-bytes';
import { makeResult, makeSession } from '~/e2e/support/sessions';
import { useFolder } from '~/e2e/support/use-board';
import { readSession } from './read';
import { writeSession } from './write';

fc.configureGlobal({ seed: 1 });

const VALUES = {
  int: fc.integer(),
  float: fc.double({ noNaN: true }),
  text: fc.string({ unit: 'grapheme' }),
  stamp: fc.option(fc.bigInt({ min: 0n, max: 2n ** 64n - 1n }).map(String)),
};
const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
const anyTables = fc.record(
  mapValues(TABLE_COLUMNS, (columns) => fc.array(fc.record(mapValues(columns, (type) => VALUES[type])))),
);

const recording = {
  session: makeSession({ results: [makeResult('alloc default total', 4096, 1234.5)] }),
  tables: { ...emptyTables(), samples: [{ burst: 0, metric: 'total', phase: 'warm', ns: 1234 }] },
};

const file = await bytesOf(recording);

function edited(change) {
  const zip = new AdmZip(file);
  change(zip);
  return zip.toBuffer();
}

/** The file with one entry compressed, and an index that claims this size for it. */
function claiming(name, bytes) {
  const zip = edited((zip) => {
    zip.deleteFile(name);
    zip.addFile(name, Buffer.alloc(4096));
  });
  zip.writeUInt32LE(bytes, zip.lastIndexOf(name) - 22);
  return zip;
}

test('any tables come back exactly, stamps above 2^53 too', async () => {
  await fc.assert(
    fc.asyncProperty(anyTables, fc.string({ unit: 'binary' }), async (tables, notes) => {
      const original = { session: makeSession({ notes }), tables };
      expect(await openBytes(await bytesOf(original))).toEqual(original);
    }),
    { numRuns: 30 },
  );
});

test('a damaged file is refused or reads the same, and never gives another figure', async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(file.length - 1), fc.integer({ min: 1, max: 255 }), fc.boolean(), async (at, flip, cut) => {
      const damaged = Buffer.from(cut ? file.subarray(0, at) : file);
      if (!cut) damaged[at] ^= flip;
      let read;
      try {
        read = await openBytes(damaged);
      } catch (error) {
        return void expect(error.message).toMatch(/damaged|cut short|empty|not a clgauge session|the limit is/);
      }
      expect(read).toEqual(recording);
    }),
    { numRuns: 600 },
  );
});

test.each([
  ['the file is empty', Buffer.alloc(0)],
  ['not a clgauge session', Buffer.from('{"format": 1}')],
  ['cut short', file.subarray(0, 900)],
  ['has no session.json', edited((zip) => zip.deleteFile('session.json'))],
  ['samples.arrow is missing', edited((zip) => zip.deleteFile('samples.arrow'))],
  ['has no int column "burst"', edited((zip) => zip.updateFile('samples.arrow', zip.readFile('clocks.arrow')))],
  [
    `a newer clgauge saved it in format ${SESSION_FORMAT + 1}`,
    edited((zip) => zip.updateFile('session.json', Buffer.from(`{"format":${SESSION_FORMAT + 1}}`))),
  ],
  ['wrong at clgauge', edited((zip) => zip.updateFile('session.json', Buffer.from('{"format":1}')))],
  ['the limit is 32 MiB', edited((zip) => zip.updateFile('session.json', Buffer.alloc(33 << 20)))],
  ['unpacking would add 1 GiB', claiming('samples.arrow', 2 ** 30)],
])('the error names the file and says: %s', async (cause, bytes) => {
  const path = join(useFolder(), 'bad.clgauge');
  writeFileSync(path, bytes);
  const error = await readSession(path).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(path);
  expect(error.message).toContain(cause);
});

test('a huge file, a folder and a device are refused unread', async () => {
  const folder = useFolder();
  const huge = join(folder, 'huge');
  writeFileSync(huge, '');
  truncateSync(huge, 2 ** 34);
  await expect(readSession(huge)).rejects.toThrow(/16 GiB long, and the limit is 8 GiB/);
  await expect(readSession(folder)).rejects.toThrow(/it is a folder/);
  await expect(readSession('/dev/zero')).rejects.toThrow(/not a regular file/);
});

test('saving replaces the file and leaves nothing else behind', async () => {
  const folder = useFolder();
  const path = join(folder, 'плата 1.clgauge');
  await writeSession(path, { ...recording, session: { ...recording.session, title: 'earlier' } });
  await writeSession(path, recording);
  expect(await readSession(path)).toEqual(recording);
  expect(readdirSync(folder)).toEqual(['плата 1.clgauge']);
  await expect(writeSession(join(folder, 'no/such.clgauge'), recording)).rejects.toThrow(/no such file or folder/);
});

test('the tables lie in the zip uncompressed', () => {
  expect(file.includes(new AdmZip(file).readFile('samples.arrow'))).toBe(true);
});

/** What formats 1 and 2 held in place of the parts that a kind never had. */
const EMPTY_PARTS = {
  run: { workbench: null, trace: null, advice: null },
  sweep: { trace: null, advice: null },
  trace: {
    experiments: [],
    results: [],
    skipped: [],
    comparisons: [],
    energy: [],
    kernels: [],
    workbench: null,
    settings: {
      experiments: [],
      variants: null,
      sizes: [],
      frame: null,
      frameGiven: false,
      device: null,
      cpus: null,
      quick: false,
      sustainNs: null,
      kernel: null,
    },
  },
};

test.each(readdirSync(join(__dirname, 'fixtures')))('%s, saved by a release, opens whole', async (name) => {
  const path = join(__dirname, 'fixtures', name);
  const { session, tables, trace } = await readSession(path);
  const saved = JSON.parse(new AdmZip(path).readAsText('session.json'));
  if (saved.advice?.contests) {
    const { contests, ...rest } = saved.advice;
    saved.advice = { ...rest, benchmarks: contests.map(({ replay, ...contest }) => ({ proxy: replay, ...contest })) };
  }
  // The upgrade turns these warnings' sentences into fields.
  const fallback = ({ warnings }, inWindow) =>
    worded(warnings, { remote: null, inWindow }).find(({ code }) => code === 'cpu-fallback')?.message ?? '';
  expect(fallback(session, false)).toBe(fallback(saved, false));
  expect(fallback(session, true)).not.toContain('clgauge doctor');
  saved.warnings = saved.warnings.map((each) =>
    /lowest-clock|cpu-fallback/.test(each.code) ? { code: each.code } : each,
  );
  // Format 2 saved this budget with a trace that was given none.
  if (saved.trace && saved.settings.budgetNs === 16.7e6) saved.settings.budgetNs = null;
  expect({
    ...EMPTY_PARTS[session.kind],
    ...session,
    settings: { ...EMPTY_PARTS[session.kind].settings, ...session.settings },
  }).toMatchObject({ ...saved, format: session.format });
  expect(session.kind).toBe(/trace|sweep/.exec(name)?.[0] ?? 'run');
  expect(tables.clocks.length).toBeGreaterThan(0);
  if (name.includes('trace')) {
    expect(trace.calls.api).toHaveLength(session.trace.calls.reduce((sum, { count }) => sum + count, 0));
    expect(trace.frames.startNs).toHaveLength(session.trace.frames.count);
    expect(advise(session).findings).toContainEqual(expect.objectContaining({ savingKind: 'estimate' }));
  } else if (name.includes('sweep')) {
    expect(session.results.map(({ variant }) => variant)).toContain(session.workbench.best.variant);
    for (const result of session.results)
      expect(median(samplesOf(tables, result).slice(-result.n))).toBe(result.medianNs);
  } else {
    for (const result of session.results) expect(samplesOf(tables, result)).toHaveLength(result.n);
    expect(new Set(session.results.map(({ experiment }) => experiment)).size).toBeGreaterThanOrEqual(4);
    expect(tables.stamps.length).toBeGreaterThan(0);
  }
});
