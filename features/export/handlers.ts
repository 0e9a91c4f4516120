// Writes exports of the session on show, and images of charts.
import { windowMessage } from '~/core/diagnostics/refusal';
import { clipboard } from 'electron';
import { dirname, join, parse } from 'node:path';
import { text } from 'node:stream/consumers';
import { InputError } from '~/core/errors';
import { SESSION_COPY, type ExportRequest, type ExportOutcome } from '~/core/export';
import type { Recording } from '~/core/session/events';
import { sessionFileName } from '~/core/session/file-name';
import { writeOutput } from '~/engine/session-file/output-file';
import { checkFolderWritable, writePrivateFolder } from '~/engine/session-file/output-folder';
import { writeSession } from '~/engine/session-file/write';
import type { WindowContext, WindowHandlers } from '~/electron/context';
import { SESSION_FILE, type FileToWrite } from '~/electron/dialogs';
import { BUILD_COMMAND, C_FORMAT, checkNotAnonymous } from '~/outputs/c/format';
import type { calls } from './calls';
import { formatNamed, type jobs } from './jobs';

export function orFailure<Reply>(work: () => Promise<Reply>): Promise<Reply | ExportOutcome> {
  return work().catch((error: unknown) => ({ done: false, message: windowMessage(error) }));
}

/** Asks where to write, and writes. It gives null if the user cancelled. */
export async function saveAs(
  { analysis, dialogs, preferences }: WindowContext,
  stem: string,
  file: Omit<FileToWrite, 'defaultPath'>,
  write: (path: string) => Promise<void>,
): Promise<ExportOutcome | null> {
  const path = await dialogs.pathToWrite({
    ...file,
    defaultPath: join(preferences.folder, `${stem}.${file.extension}`),
  });
  if (path === null) return null;
  await analysis.keepFor(() => write(path));
  preferences.folder = dirname(path);
  return { done: true, message: `Saved as ${path}` };
}

export function createHandlers(context: WindowContext): WindowHandlers<typeof calls> {
  const { analysis, tabs, workspace } = context;

  function subject(): Recording {
    const { recording } = tabs.shown;
    if (!recording) throw new InputError('There is no session to export.');
    return recording;
  }

  /** The file is written on this thread, which is the one that removes a draft when the program is ended. */
  async function* exported(recording: Recording, request: ExportRequest): AsyncIterable<string | Uint8Array> {
    const job = analysis.jobs<typeof jobs>(recording);
    const id = await job('beginExport', { ...request, recording });
    try {
      for (let pieces; (pieces = await job('continueExport', id)).length > 0;) yield* pieces;
    } finally {
      await job('endExport', id);
    }
  }

  async function exportC(request: ExportRequest): Promise<ExportOutcome | null> {
    const { dialogs, preferences } = context;
    const recording = (tabs.trace && (await workspace.read(tabs.trace))) ?? subject();
    checkNotAnonymous(request);
    const name = `${parse(sessionFileName(recording.session)).name}-c`;
    const path = await dialogs.folderToMake('Name a new folder for the C program', join(preferences.folder, name));
    if (path === null) return null;
    await checkFolderWritable(path);
    await writePrivateFolder(path, await analysis.jobs<typeof jobs>(recording)('cProgram', recording));
    preferences.folder = dirname(path);
    return { done: true, message: `Saved in ${path}. Build it there with: ${BUILD_COMMAND}` };
  }

  return {
    calls: {
      exportSession: (request) =>
        orFailure(async () => {
          if (request.format === C_FORMAT.name) return exportC(request);
          const recording = subject();
          const title = 'Export the session';
          const copy = request.anonymous
            ? await analysis.jobs<typeof jobs>(recording)('anonymise', recording)
            : recording;
          const stem = parse(sessionFileName(copy.session)).name;
          if (request.format === SESSION_COPY) {
            // Under the name that Save offers, a cleaned copy could take the place of the original.
            return saveAs(context, `${stem}-copy`, { title, ...SESSION_FILE }, (path) => writeSession(path, copy));
          }
          const format = formatNamed(request.format);
          return saveAs(context, stem, { title, ...format }, (path) =>
            writeOutput(path, format.name, () => exported(recording, request)),
          );
        }),
      copyExport: (request) =>
        orFailure(async () => {
          const copied = await analysis.keepFor(() => text(exported(subject(), request)));
          clipboard.writeText(copied);
          return { done: true, message: `Copied ${copied.length.toLocaleString('en-US')} characters.` };
        }),
      saveImage: ({ title, type, bytes }) =>
        orFailure(() => {
          const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['chart'];
          const file = { title: 'Save the chart', label: `${type.toUpperCase()} images`, extension: type };
          return saveAs(context, words.join('-').slice(0, 60), file, (path) => writeOutput(path, type, () => [bytes]));
        }),
    },
  };
}
