// Programs that run under "trace --paused". Each is found through its launcher, which holds its ring open. That
// works across a service's private /tmp and /dev, and for just those whom Linux lets into the service's processes.
import { refusal } from '~/core/diagnostics/refusal';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import * as z from 'zod';
import { warningSchema } from '~/core/diagnostics/schema';
import { InputError } from '~/core/errors';
import { knownDeviceSchema } from '~/core/protocol/known-device';
import { pausedProgramSchema, type PausedProgram, type ProgramExit } from '~/core/session/trace/launch';
import { RING_PREFIX } from '../ring/create';
import { Ring } from '../ring/ring';
import { signalName } from './launcher';
import { allPids, processState, type ProcessState } from '~/engine/machine/processes';

const LAUNCHER_NAME = 'trace-launcher';

/** What "trace --paused" leaves in the ring for those that record it. */
const noteSchema = pausedProgramSchema.omit({ clgaugePid: true }).extend({
  originNs: z.string().regex(/^\d+$/),
  devices: z.array(knownDeviceSchema),
  warnings: z.array(warningSchema),
});

export type PausedNote = z.infer<typeof noteSchema>;

export interface Paused {
  note: PausedNote;
  ringPath: string;
  launcherPid: number;
  clgaugePid: number;
}

function inspect({ pid: launcherPid, parent: clgaugePid }: ProcessState, processes: readonly ProcessState[]): Paused[] {
  const folder = `/proc/${launcherPid}/fd`;
  let ring: Ring | null = null;
  try {
    const paths = readdirSync(folder).map((name) => `${folder}/${name}`);
    const ringPath = paths.find((path) => readlinkSync(path).includes(`/${RING_PREFIX}`));
    if (!ringPath || !(ring = Ring.open(ringPath))) return [];
    const note = noteSchema.parse(JSON.parse(ring.note));
    // In a container the program has another number than here. It is the launcher's first child.
    const children = processes.filter(({ parent }) => parent === launcherPid);
    const program = children.find(({ pid }) => pid === note.pid) ?? children[0];
    return program ? [{ note: { ...note, pid: program.pid }, ringPath, launcherPid, clgaugePid }] : [];
  } catch {
    return []; // It is another user's, or is just starting or ending.
  } finally {
    ring?.close();
  }
}

function findPaused(): Paused[] {
  const processes = allPids().flatMap((pid) => processState(pid) ?? []);
  return processes.filter(({ name }) => name === LAUNCHER_NAME).flatMap((launcher) => inspect(launcher, processes));
}

export function listPaused(): PausedProgram[] {
  return findPaused().map(({ note, clgaugePid }) => pausedProgramSchema.parse({ ...note, clgaugePid }));
}

/** Gives null while the program runs. A launcher that has gone without writing an exit status was killed, and its program with it. */
export function exitOf(ring: Ring, launcherPid: number): ProgramExit | null {
  const hasGone = processState(launcherPid) === null;
  const { exitedWith, killedBy } = ring.head();
  if (exitedWith) return { code: (exitedWith - 1) & 0xff, signal: null };
  if (killedBy) return { code: null, signal: signalName(killedBy & 0x7f) };
  return hasGone ? { code: null, signal: 'SIGKILL' } : null;
}

/** Only one window of a program is open at a time. The lock is a socket's name, so no death can leave it held. */
export async function lockPaused(pid: number): Promise<Paused & { unlock(): void }> {
  const paused = findPaused().find(({ note }) => note.pid === pid);
  if (!paused)
    throw refusal(
      (inWindow) => `Process ${pid} no longer runs ${inWindow ? 'paused' : 'under "clgauge trace --paused"'}.`,
    );
  const name = createHash('sha256').update(readlinkSync(paused.ringPath).replace(/ \(deleted\)$/, ''));
  const lock = createServer((visitor) => visitor.destroy()).listen(`\0clgauge-window-${name.digest('hex')}`);
  await once(lock, 'listening').catch(() => {
    throw new InputError(`Process ${pid} is being recorded already. Wait until that window has closed.`);
  });
  return { ...paused, unlock: () => void lock.close() };
}
