import { hasCapture, withoutCapture } from '~/core/session/captured/recording';
import type { Recording } from '~/core/session/events';
import { TABLE_COLUMNS, TABLE_NAMES, type Tables } from '~/core/session/tables';
import { KEPT_COLUMNS } from './kept';
import { cleanersOf } from './prose';
import { anonymousSession, variantNamer } from './session';
import { anonymousTrace } from './trace';

function anonymousTables(tables: Tables, variant: (name: string) => string): Tables {
  const entries = TABLE_NAMES.map((name) => {
    const columns = Object.entries(TABLE_COLUMNS[name]).flatMap(([column, type]) =>
      type === 'text' && !KEPT_COLUMNS.has(column) ? column : [],
    );
    const rows: Record<string, unknown>[] = tables[name];
    const clean = (row: Record<string, unknown>): object => ({
      ...row,
      ...Object.fromEntries(
        columns.map((column) => [column, column === 'variant' ? variant(String(row[column])) : '']),
      ),
    });
    return [name, columns.length > 0 ? rows.map(clean) : rows];
  });
  return Object.fromEntries(entries) as Tables;
}

function cleaned({ session, tables, trace }: Recording, keepsNames: boolean): Recording {
  const variant = keepsNames ? (name: string) => name : variantNamer();
  return {
    session: anonymousSession(session, variant, keepsNames),
    tables: keepsNames ? tables : anonymousTables(tables, variant),
    ...(trace && { trace: anonymousTrace(trace, keepsNames, cleanersOf(session, keepsNames).caption) }),
  };
}

/** The same figures without host name, folders, arguments and kernel source. docs/exports.md lists what goes and stays. */
export function unidentified(recording: Recording): Recording {
  return cleaned(recording, true);
}

/** This also takes the names of the program, its processes and its threads, and a sweep's -D values. */
export function anonymised(recording: Recording): Recording {
  return cleaned(hasCapture(recording.session) ? withoutCapture(recording, 'left-out') : recording, false);
}

/** This keeps a captured frame as it is, with its data, sources, build options and argument values. */
export function anonymisedWithCapture(recording: Recording): Recording {
  const { capture, captureFile } = recording;
  return { ...cleaned(recording, false), capture, captureFile };
}
