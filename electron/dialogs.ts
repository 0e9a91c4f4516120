import { dialog, type BrowserWindow, type OpenDialogOptions } from 'electron';
import { existsSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { SESSION_EXTENSION } from '~/core/session/file-name';
import { VERSION } from '~/core/version';

export const SESSION_FILE = { label: 'clgauge sessions', extension: SESSION_EXTENSION };
export const ALL_FILES = { name: 'All files', extensions: ['*'] };
export const SESSION_FILTERS = [{ name: SESSION_FILE.label, extensions: [SESSION_EXTENSION] }, ALL_FILES];

export interface Question {
  title?: string;
  message: string;
  detail?: string;
}

export interface FileToWrite {
  title: string;
  defaultPath: string;
  /** The kind of file, in the user's words. */
  label: string;
  /** The extension has no dot. */
  extension: string;
}

/** The native dialogs. */
export class Dialogs {
  constructor(
    private readonly window: BrowserWindow,
    private readonly preferences: { folder: string },
  ) {}

  async askToSave(question: Question): Promise<'save' | 'discard' | 'cancel'> {
    return (['save', 'discard'] as const)[await this.ask(question, ['Save', "Don't save", 'Cancel'], 0)] ?? 'cancel';
  }

  /** As `askToSave`, for a window that is closing and could bring the work back. */
  async askToKeep(question: Question): Promise<'keep' | 'save' | 'discard' | 'cancel'> {
    const pressed = await this.ask(question, ['Keep for next time', 'Save', "Don't save", 'Cancel'], 0);
    return (['keep', 'save', 'discard'] as const)[pressed] ?? 'cancel';
  }

  /** Asks before a step that may do harm. `yes` labels the button that takes it. */
  async confirm(question: Question, yes: string): Promise<boolean> {
    return (await this.ask(question, [yes, 'Cancel'], 1)) === 0;
  }

  async inform(news: Question): Promise<void> {
    await dialog.showMessageBox(this.window, { type: 'info', ...news });
  }

  /** Gives no path if the user cancelled. */
  async pathsToOpen(options: OpenDialogOptions): Promise<string[]> {
    const { canceled, filePaths } = await dialog.showOpenDialog(this.window, {
      defaultPath: this.preferences.folder,
      properties: ['openFile'],
      ...options,
    });
    return canceled ? [] : filePaths;
  }

  /** The path gets the extension if it lacks its last part, and is null if the user cancelled. */
  async pathToWrite({ title, defaultPath, label, extension }: FileToWrite): Promise<string | null> {
    const { canceled, filePath } = await dialog.showSaveDialog(this.window, {
      title,
      defaultPath,
      filters: [{ name: label, extensions: [extension] }],
      properties: ['showOverwriteConfirmation'],
    });
    if (canceled || !filePath) return null;
    if (extname(filePath) === extname(`name.${extension}`)) return filePath;
    // GTK adds no extension, so it has not asked about the file that will really be written.
    const path = `${filePath}.${extension}`;
    const message = `${basename(path)} already exists. Replace it?`;
    return !existsSync(path) || (await this.confirm({ message }, 'Replace')) ? path : null;
  }

  /** Asks for the name of a folder that is yet to be made. It gives null if the user cancelled. */
  async folderToMake(title: string, defaultPath: string): Promise<string | null> {
    const { canceled, filePath } = await dialog.showSaveDialog(this.window, { title, defaultPath });
    return canceled || !filePath ? null : filePath;
  }

  about(): Promise<void> {
    return this.inform({
      title: 'About clgauge',
      message: `clgauge ${VERSION}`,
      detail: `Shows where an OpenCL frame's time goes.\nElectron ${process.versions.electron} on ${process.arch}. MIT licence.`,
    });
  }

  /** The last button cancels. */
  private async ask(question: Question, buttons: string[], defaultId: number): Promise<number> {
    const options = { ...question, buttons, defaultId, cancelId: buttons.length - 1 };
    return (await dialog.showMessageBox(this.window, { type: 'warning', ...options })).response;
  }
}
