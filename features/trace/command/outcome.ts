// What "trace" and "record" do with a trace once its recording has ended.
import { existsSync } from 'node:fs';
import { messageOf } from '~/core/errors';
import type { Caption } from '~/core/session/caption';
import type { Recording } from '~/core/session/events';
import type { Session } from '~/core/session/schema';
import { printable } from '~/core/text';
import type { Spool } from '~/features/recovery/measure/spool';
import { EXIT } from '~/cli/exit-status';
import { note } from '~/cli/output';
import { saveSession } from '~/cli/save';
import { savedOrKept } from '~/features/recovery/command/recovery-file';
import { closingReport } from '~/cli/formats';

/** A reading that is this close to its end is finished, since a second Ctrl-C is often only an echo of the first. */
const GRACE_MS = 300;

function recoverCommand(remote: string | null): string {
  return `"clgauge ${remote === null ? '' : `--remote ${remote} `}recover"`;
}

/** Tells the user where to find the rest of a trace of which this machine has only a part. */
export function sayWhereTheRestIs({ host: { remote }, trace }: Session): void {
  if (remote && trace)
    note(printable(`The board keeps all that it recorded. To fetch it, see ${recoverCommand(remote)}.`));
}

/** Ctrl-C while the records are read ends clgauge. They stay where the supervisor has put them. */
export function abandonSoon(isReading: () => boolean, remote: string | null): void {
  setTimeout(() => {
    if (!isReading()) return;
    note(printable(`clgauge: stopped reading the trace. Its records are kept: see ${recoverCommand(remote)}.`));
    process.exit(EXIT.signal + 2);
  }, GRACE_MS).unref();
}

/** Prints the summary, and saves the trace if there is a file for it. Gives clgauge's own status: 0 if nothing was lost. */
export async function conclude(
  recording: Recording,
  { spool, output, caption, full }: { spool: Spool; output?: string; caption: Caption; full?: boolean },
): Promise<number> {
  const session = Object.assign(recording.session, caption);
  const save = async (): Promise<void> => {
    if (output === undefined) return;
    if (session.trace?.calls.length || !existsSync(output)) return saveSession(output, recording);
    note(`Nothing was recorded, so ${printable(output)} is left as it was.`);
  };
  let status = session.status === 'failed' ? EXIT.device : 0;
  try {
    note(`\n${closingReport(session, { output, full })}\n`);
  } finally {
    await savedOrKept(spool, save).catch((error: unknown) => {
      note(`clgauge: ${printable(messageOf(error))}`);
      status ||= EXIT.input;
    });
  }
  if (session.warnings.some(({ code }) => code === 'engine-lost')) sayWhereTheRestIs(session);
  return status;
}
