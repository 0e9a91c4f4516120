import { Option, type Command } from 'commander';
import { existsSync } from 'node:fs';
import { InputError, messageOf } from '~/core/errors';
import { sessionFileName } from '~/core/session/file-name';
import type { LostSession } from '~/core/session/lost';
import { counted, printable, quoted } from '~/core/text';
import { formatBytes } from '~/core/units/format';
import { formatDate } from '~/core/units/date';
import { checkWritable } from '~/engine/session-file/output-file';
import { remoteEngine } from '~/cli/engine';
import { EXIT } from '~/cli/exit-status';
import type { LostSessions } from './lost-sessions';
import { jsonText, note, print, warn } from '~/cli/output';
import { HOLDS_MORE } from './recovery-file';
import { sayWhereTheRestIs } from '~/features/trace/command/outcome';

interface Options {
  output?: string;
  discard?: boolean;
  json?: boolean;
}

const KINDS = { run: 'Run on', trace: 'Trace of', file: 'Edits to a session of' };

const EXAMPLES = `
Every trace has a spare copy until it is saved. So has a run in the window, and
"run" and "kernel" with -o. After a crash, a kill or a power cut it is listed here.

Examples:
  clgauge recover                     list them, the latest first
  clgauge recover 1                   save the first where it was going
  clgauge recover 1 -o found.clgauge
  clgauge recover all --discard
  clgauge --remote rock@board recover   what a dropped link left on the board`;

function title({ kind, subject, startedAt }: LostSession): string {
  return printable(`${KINDS[kind]} ${subject}, begun ${formatDate(startedAt)}`);
}

function list(lost: readonly LostSession[], command: string): void {
  if (lost.length === 0) return note('There is no unsaved session to recover.');
  for (const [at, each] of lost.entries()) {
    const meant = each.destination === null ? '' : `, meant for ${printable(each.destination)}`;
    print(`${at + 1}  ${title(each)}, ${formatBytes(each.bytes)}${meant}`);
  }
  note(`"${command} 1" saves the first, and "${command} 1 --discard" deletes it.`);
}

function pick(lost: readonly LostSession[], which: string): readonly LostSession[] {
  if (lost.length === 0) throw new InputError('There is no unsaved session to recover.');
  if (which === 'all') return lost;
  const one = /^\d+$/.test(which) ? lost[Number(which) - 1] : undefined;
  if (one) return [one];
  const numbers = lost.length === 1 ? '1' : `a number from 1 to ${lost.length}`;
  throw new InputError(`${quoted(which)} is not in the list of "clgauge recover". Give ${numbers}, or "all".`);
}

/** A part of a session must not replace a whole one that was there before it, or has been saved since. */
function unusedPath(wanted: string): string {
  let path = wanted;
  for (let copy = 1; existsSync(path); copy++) {
    path = wanted.replace(/(\.clgauge)?$/, `-recovered${copy > 1 ? `-${copy}` : ''}$1`);
  }
  return path;
}

async function save(source: LostSessions, lost: LostSession, output: string | undefined): Promise<void> {
  const { writeSession } = await import('~/engine/session-file/write');
  const destination = output ?? lost.destination ?? undefined;
  // Without a name of its own it goes into the present folder.
  const { recording, isPartial, discard } = await source.recover(lost, destination ?? 'session');
  const path = output ?? unusedPath(destination ?? sessionFileName(recording.session));
  await writeSession(path, recording);
  if (!isPartial) await discard();
  const cut = recording.session.warnings.find(({ code }) => code === 'recovered');
  if (cut) warn(cut);
  if (cut && !source.isBoard) sayWhereTheRestIs(recording.session);
  note(`Saved ${printable(path)}`);
  if (isPartial) note(HOLDS_MORE);
}

async function act(source: LostSessions, which: string | undefined, { output, discard, json }: Options): Promise<void> {
  const lost = await source.list();
  if (which === undefined && output === undefined && !discard)
    return json ? print(jsonText(lost)) : list(lost, source.command);
  if (which === undefined) throw new InputError('Say which session, by its number in the list of "clgauge recover".');
  const picked = pick(lost, which);
  if (output !== undefined && picked.length > 1) {
    throw new InputError(`One file cannot hold ${counted(picked.length, 'session')}. Leave out -o, or give a number.`);
  }
  if (output !== undefined) await checkWritable(output);
  for (const each of picked) {
    try {
      if (discard) await source.discard(each.id).then(() => note(`Discarded: ${title(each)}`));
      else await save(source, each, output);
    } catch (error) {
      if (picked.length === 1 || !(error instanceof InputError)) throw error;
      // One that fails must not keep the others from being saved.
      note(`clgauge: ${title(each)}: ${printable(messageOf(error))}`);
      process.exitCode = EXIT.input;
    }
  }
}

async function recoverSessions(which: string | undefined, options: Options, command: Command): Promise<void> {
  const { lostHere, lostOnBoard } = await import('./lost-sessions');
  const board = await remoteEngine(command);
  try {
    await act(board ? lostOnBoard(board) : lostHere(), which, options);
  } finally {
    await board?.close();
  }
}

export function addCommands(program: Command): void {
  program
    .command('recover')
    .description('save a session that a crash or a kill left unsaved')
    .argument('[number|all]', 'which one; without it, they are listed')
    .option('-o, --output <file>', 'where to save it (default: where it was going, replacing nothing)')
    .addOption(new Option('--discard', 'delete it instead').conflicts('output'))
    .option('--json', 'list them as JSON')
    .addHelpText('after', EXAMPLES)
    .action(recoverSessions);
}
