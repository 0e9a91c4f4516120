import { InputError } from '~/core/errors';
import type { Recording } from '~/core/session/events';
import { quoted } from '~/core/text';
import { loadCapture } from '~/engine/session-file/capture';
import { anonymised } from '~/outputs/anonymous';
import { exported, type ExportOptions } from '~/outputs/export';
import type { ExportFormat } from '~/outputs/format';
import { EXPORT_FORMATS } from '~/outputs/list';

/** An export crosses to the main thread in parts of about this many bytes or characters. */
const PART_LENGTH = 2 ** 20;

/** The exports that are being written, by their ids. */
const unfinished = new Map<number, Iterator<string | Uint8Array>>();
let lastId = 0;

export function formatNamed(name: string): ExportFormat {
  const format = EXPORT_FORMATS.find((each) => each.name === name);
  if (!format) throw new InputError(`There is no format named ${quoted(name)}.`);
  return format;
}

export const jobs = {
  anonymise: (recording: Recording) => anonymised(recording),
  /** The capture is read where it is used, so that its bytes cross no more often than they must. */
  cProgram: async (recording: Recording) =>
    (await import('~/outputs/c')).cProgram(recording, await loadCapture(recording)),
  async beginExport({ format, recording, ...options }: ExportOptions & { format: string; recording: Recording }) {
    const pieces = await exported(formatNamed(format), recording, options);
    unfinished.set(++lastId, pieces[Symbol.iterator]());
    return lastId;
  },
  /** Gives no piece once the export is whole. */
  continueExport(id: number) {
    const rest = unfinished.get(id);
    if (!rest) throw new Error('The export was interrupted.');
    const pieces = [];
    for (let length = 0; length < PART_LENGTH;) {
      const { done, value } = rest.next();
      if (done) break;
      // A writer may fill the same buffer again.
      pieces.push(typeof value === 'string' ? value : new Uint8Array(value));
      length += value.length;
    }
    return pieces;
  },
  endExport: (id: number) => void unfinished.delete(id),
};
