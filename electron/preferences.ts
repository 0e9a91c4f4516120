import { mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { driverSettingsSchema } from '~/core/doctor';
import { orNull } from '~/core/errors';
import { EMPTY_FORMS, formsSchema } from '~/core/forms';
import { stageTimeSchema } from '~/core/stage-times';
import { causeOf } from '~/engine/session-file/file-errors';

export const THEMES = ['system', 'light', 'dark'] as const;
/** Zoom is in Chromium's levels, each of which is a factor of 1.2. */
export const MAX_ZOOM = 4;

/** Typing and dragging change a setting many times a second. */
const WRITE_DELAY_MS = 500;

const path = z.string().startsWith('/');

/** A bad key takes its default, so a file from another version gives all that this one understands. */
const storedSchema = z.object({
  window: z
    .object({ x: z.int32(), y: z.int32(), width: z.int32(), height: z.int32(), maximised: z.boolean() })
    .nullable()
    .catch(null),
  theme: z.enum(THEMES).catch('system'),
  zoom: z.number().min(-MAX_ZOOM).max(MAX_ZOOM).catch(0),
  folder: path.nullable().catch(null),
  /** The latest file comes first. */
  recent: z.array(z.object({ path, subject: z.string() })).catch([]),
  /** These are the addresses of the boards last connected to, as in user@board. */
  boards: z.array(z.string().max(255)).catch([]),
  /** The tabs that were open. One that was unsaved has the id of the recovery file that was `kept` for it. */
  tabs: z
    .array(
      z.object({
        path: path.nullable(),
        kept: z.string().nullable(),
        name: z.string(),
        startedAt: z.string(),
        madeFrom: z.string().nullable(),
        isShown: z.boolean(),
      }),
    )
    .catch([]),
  /** What the stages of runs have taken on each device, the latest first. */
  runTimes: z.array(z.object({ device: z.string(), stages: z.array(stageTimeSchema) })).catch([]),
  /** Where the user has found a trace's source files, the latest first. `scope` says for which traces that holds. */
  movedSources: z.array(z.object({ scope: z.string(), from: z.string(), to: path })).catch([]),
  /** Each machine's driver settings, by its address. This machine's is empty. */
  drivers: z.record(z.string(), driverSettingsSchema).catch({}),
  forms: formsSchema.catch(EMPTY_FORMS),
});

export type Stored = z.infer<typeof storedSchema>;

/** The settings file. Nothing that is wrong with it stops the window. */
export class Preferences {
  private unwritten: Partial<Stored> = {};
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly file: string) {}

  /** The file dialogs start in this folder. */
  get folder(): string {
    return this.read().folder ?? process.cwd();
  }

  set folder(folder: string) {
    this.set({ folder });
  }

  get boards(): string[] {
    return this.read().boards;
  }

  set boards(boards: string[]) {
    this.set({ boards });
  }

  /** Reads the file each time, since other windows write it too. */
  read(): Stored {
    return storedSchema.parse(this.merged());
  }

  set(changes: Partial<Stored>): void {
    Object.assign(this.unwritten, changes);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.write(), WRITE_DELAY_MS);
  }

  /** Writes the keys that this window has changed, and leaves the others, known or not, as they are. */
  write(): void {
    clearTimeout(this.timer);
    if (Object.keys(this.unwritten).length === 0) return;
    try {
      mkdirSync(dirname(this.file), { recursive: true });
      // A sync would wake the disk, and could hold this process up during a run.
      writeFileAtomic.sync(this.file, `${JSON.stringify(this.merged(), null, 1)}\n`, { mode: 0o600, fsync: false });
      this.unwritten = {};
    } catch (error) {
      console.error(`clgauge: Cannot keep the settings in ${this.file}: ${causeOf(error)}.`);
    }
  }

  private merged(): object {
    const saved = orNull(() => z.looseObject({}).parse(JSON.parse(readFileSync(this.file, 'utf8'))));
    return { ...saved, ...this.unwritten };
  }
}
