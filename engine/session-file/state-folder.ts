// Where unsaved work lies.
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { orNull } from '~/core/errors';

/** This folder outlasts a restart. */
export const LASTING_TEMPORARY_FOLDER = '/var/tmp';

/** Gives null for a user with no home, such as one who is only a number in a container. */
export function ownFolder(): string | null {
  const { XDG_STATE_HOME: state = '' } = process.env;
  const base = isAbsolute(state) ? state : orNull(() => join(homedir(), '.local', 'state'));
  return base && isAbsolute(base) ? join(base, 'clgauge', 'unsaved') : null;
}

export function spoolFolder(): string {
  return ownFolder() ?? LASTING_TEMPORARY_FOLDER;
}
