import AdmZip from 'adm-zip';
import { tableFromIPC } from 'apache-arrow';
import fc from 'fast-check';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { emptyTables } from '~/core/session/tables';
import { bytesOf, openBytes } from '~/e2e/support/session-bytes';
import { makeSession } from '~/e2e/support/sessions';
import { makeLoopTrace, makeTrace, TraceBuilder } from '~/e2e/support/traces';
import { useFolder } from '~/e2e/support/use-board';
import { readSession } from './read';
import { writeSession } from './write';

fc.configureGlobal({ seed: 1 });

function traced(recorded = makeLoopTrace(300)) {
  const { trace, data } = makeTrace(recorded);
  return { session: makeSession({ trace }), tables: emptyTables(), trace: data };
}

test('a trace comes back exactly, with its 64-bit addresses and any text', async () => {
  const original = traced();
  original.trace.objects.handle[0] = 2n ** 64n - 1n;
  original.trace.texts.push('', 'ядро 核 \0 \u001b[2J 🙂');
  expect(await openBytes(await bytesOf(original))).toEqual(original);
});

test('an empty trace with no device comes back', async () => {
  const original = traced(new TraceBuilder().build());
  original.session.device = null;
  expect(await openBytes(await bytesOf(original))).toEqual(original);
});

test('the tables are plain Arrow files, and still open after the file is zipped anew with compression', async () => {
  const original = traced();
  const rezipped = new AdmZip();
  for (const entry of new AdmZip(await bytesOf(original)).getEntries())
    rezipped.addFile(entry.entryName, entry.getData());
  expect(tableFromIPC(rezipped.readFile('calls.arrow')).get(7).startNs).toBe(original.trace.calls.startNs[7]);
  expect(await openBytes(rezipped.toBuffer())).toEqual(original);
});

test('a report reads no table of the trace, and what it read cannot be saved over the file', async () => {
  const path = join(useFolder(), 'trace.clgauge');
  const original = traced();
  await writeSession(path, original);
  const brief = await readSession(path, { traceTables: false });
  expect(brief).toEqual({ ...original, trace: undefined });
  await expect(writeSession(path, brief)).rejects.toThrow(/without its tables/);
});

test.each([
  ['row 3 of calls.object', ({ calls }) => (calls.object[3] = 1e6)],
  ['row 3 of calls.api', ({ calls }) => (calls.api[3] = 999)],
  ['row 3 of calls.durationNs', ({ calls }) => (calls.durationNs[3] = NaN)],
  ['row 3 of calls.startNs is out of order', ({ calls }) => (calls.startNs[3] = -1)],
  ['has no Float64Array column "host"', ({ frames }) => (frames.host = Float32Array.from(frames.host))],
])('tables that do not hold together are refused: %s', async (cause, spoil) => {
  const recording = traced();
  spoil(recording.trace);
  await expect(openBytes(await bytesOf(recording))).rejects.toThrow(cause);
});

test('a table that was damaged before it was zipped is refused or has whole columns', async () => {
  const file = await bytesOf(traced(makeLoopTrace(20)));
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom('calls.arrow', 'objects.arrow', 'texts.arrow'),
      fc.nat(),
      fc.integer({ min: 1, max: 255 }),
      async (name, at, flip) => {
        const zip = new AdmZip(file);
        const table = zip.readFile(name);
        table[at % table.length] ^= flip;
        zip.updateFile(name, table);
        const read = await openBytes(zip.toBuffer()).catch((error) => void expect(error.message).toMatch(/damaged/));
        for (const columns of read ? [read.trace.calls, read.trace.objects] : [])
          expect(new Set(Object.values(columns).map(({ length }) => length)).size).toBe(1);
      },
    ),
    { numRuns: 120 },
  );
});

test('a trace that this machine has no memory for is refused, and its summary can still be read', async () => {
  const [original, root] = [traced(), useFolder()];
  const path = join(root, 'large.clgauge');
  original.trace.texts.push('x'.repeat(20 * 2 ** 20));
  await writeSession(path, original);
  mkdirSync(join(root, 'proc'));
  vi.stubEnv('CLGAUGE_BOARD_ROOT', root);
  writeFileSync(join(root, 'proc/meminfo'), 'MemAvailable: 51200 kB\n');
  await expect(readSession(path)).rejects.toThrow(/its trace needs 160.* MiB of memory, and 50 MiB is available/);
  expect((await readSession(path, { traceTables: false })).session).toEqual(original.session);
  writeFileSync(join(root, 'proc/meminfo'), 'MemAvailable: 204800 kB\n');
  expect((await readSession(path)).trace.texts.length).toBe(original.trace.texts.length);
});
