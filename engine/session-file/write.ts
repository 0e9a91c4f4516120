import { withoutCapture } from '~/core/session/captured/recording';
import type { Recording } from '~/core/session/events';
import { masked } from '~/core/session/masked';
import { TABLE_NAMES } from '~/core/session/tables';
import { encodeTable } from './arrow';
import { captureEntries } from './capture';
import { writeOutput } from './output-file';
import { encodeRounds, withoutRounds } from './rounds';
import { traceEntries } from './trace-entries';
import { zipStream, type NewEntry } from './zip';

/** Secrets are masked. Throws an InputError that names the path and the cause. */
export async function writeSession(path: string, recording: Recording): Promise<void> {
  const captured = await captureEntries(recording, path);
  const { session, tables, trace } = masked(captured ? recording : withoutCapture(recording, 'lost'));
  if (session.trace && !trace) throw new Error('A trace cannot be saved without its tables.');
  // A session that is saved in mid-run will never get the rest.
  const saved = { ...withoutRounds(session), ...(session.status === 'running' && { status: 'stopped' }) };
  const { advice } = session;
  const entries: NewEntry[] = [
    { name: 'session.json', compress: true, chunks: () => [Buffer.from(`${JSON.stringify(saved, null, 1)}\n`)] },
    ...TABLE_NAMES.map((name) => ({
      name: `${name}.arrow`,
      compress: false,
      chunks: () => [encodeTable(name, tables[name])],
    })),
    ...(advice ? [{ name: 'rounds.arrow', compress: false, chunks: () => [encodeRounds(advice.benchmarks)] }] : []),
    ...(trace ? traceEntries(trace) : []),
    ...(captured ?? []),
  ];
  await writeOutput(path, 'session', () => zipStream(entries));
}
