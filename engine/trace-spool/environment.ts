import { mkdirSync, openSync } from 'node:fs';
import { resolve } from 'node:path';
import type { TraceSettings } from '../../core/trace/launch';
import { writeControl } from './control';

export interface TracerSettings extends Pick<TraceSettings, 'deviceTimes' | 'limitBytes'> {
  /** The path of libclgauge-trace.so. */
  library: string;
  /** For the records of this one trace. */
  folder: string;
}

/**
 * With an auditor loaded, the dynamic linker sizes threads' static storage before it has seen the program's libraries.
 * Those that need much of it, such as jemalloc, then fail to load unless more is set aside.
 */
const STATIC_STORAGE = 'glibc.rtld.optional_static_tls=8192';

const aliases = new Map<string, string>();

/** LD_AUDIT cannot escape a colon or a dollar sign, so such a path goes by a descriptor that this process keeps open. */
function auditablePath(path: string): string {
  if (!/[:$]/.test(path) && Buffer.byteLength(path) < 255) return path;
  const alias = aliases.get(path) ?? `/proc/${process.pid}/fd/${openSync(path, 'r')}`;
  aliases.set(path, alias);
  return alias;
}

function list(...items: (string | undefined)[]): string {
  return [...new Set(items.flatMap((item) => item?.split(':') ?? []).filter(Boolean))].join(':');
}

/** Prepares the folder, and gives the variables that make a program and all its children record into it. */
export function tracerEnvironment(
  settings: TracerSettings,
  inherited: Record<string, string | undefined>,
): Record<string, string> {
  const folder = resolve(settings.folder);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeControl(folder, settings);
  return {
    CLGAUGE_TRACE_SPOOL: folder,
    LD_AUDIT: list(inherited.LD_AUDIT, auditablePath(resolve(settings.library))),
    // Of two values the last holds, so the user's own does.
    GLIBC_TUNABLES: list(STATIC_STORAGE, inherited.GLIBC_TUNABLES),
  };
}
