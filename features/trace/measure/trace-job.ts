// The supervisor's side of a trace: it prepares the machine, and has a program started or finds a paused one.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Warning } from '~/core/diagnostics/warnings';
import { InputError } from '~/core/errors';
import type { GovernorControl } from '~/core/governor';
import type { TraceRequest } from '../requests';
import { withoutSecrets } from '~/core/secrets';
import type { TraceStart } from '~/core/session/schema';
import type { Invocation, TracePlan } from '~/core/session/trace/launch';
import { readBoard } from '~/features/board/measure/read-board';
import { packagedFile } from '~/engine/host/native';
import { listLost } from '~/features/recovery/measure/lost';
import { jointName } from '~/features/recovery/measure/places';
import { GovernorSwitch } from '~/features/run/measure/governor-switch';
import { newSession } from '~/engine/new-session';
import type { Hosting } from '~/engine/supervisor/service';
import { makeRing } from './ring/create';
import { Ring } from './ring/ring';
import type { CarriedStreams } from './program/carried-streams';
import { checkDevices } from './check-devices';
import { ProcessTree } from './program/process-tree';
import { findProgram } from './program/find';
import type { StartedProgram } from './program/launcher';
import { OutputBuffer } from './program/output-buffer';
import { exitOf, lockPaused, type PausedNote } from './program/paused';
import { startPiped } from './program/piped';
import { SupervisedProgram } from './program/supervised';
import { findRecordsFolder } from './recording/folder';
import { TraceWindow, type TraceClient } from './recording/window';

export interface TraceContext {
  hosting: Hosting;
  governors: GovernorControl;
  client: TraceClient;
  /** Has the client start the program. Null if that is the supervisor's to do. */
  startByClient: ((invocation: Invocation) => Promise<StartedProgram>) | null;
  /** It is null unless a remote client is the program's stdin, stdout and stderr. */
  streams: CarriedStreams | null;
}

const OUTPUT_INTERVAL_MS = 250;
/** Most calls that are under way as a window closes return within this time, and so get their true length. */
const LAST_CALLS_MS = 100;

async function beginSession(
  plan: TracePlan,
  { hosting, client }: TraceContext,
  governorSwitch: GovernorSwitch,
  warnings: Warning[],
): Promise<TraceStart> {
  if (!client.signal.aborted) await governorSwitch.open();
  const { budgetNs, governor } = plan;
  const session: TraceStart = {
    ...newSession({ engine: hosting.engine, board: readBoard(), cpus: null }),
    kind: 'trace',
    device: null,
    settings: { budgetNs, governor },
    governors: governorSwitch.outcomes,
    warnings: [...warnings, ...(await governorSwitch.review())],
  };
  if (client.signal.aborted) throw new InputError('The trace was stopped before it had begun.');
  client.send({ type: 'session', event: { type: 'started', session } });
  return session;
}

async function start(
  invocation: Invocation,
  { client, startByClient, streams }: TraceContext,
  output: OutputBuffer,
): Promise<SupervisedProgram> {
  const own = startByClient ? null : await (streams?.start(invocation) ?? startPiped(invocation, output));
  const program = new SupervisedProgram(own ?? (await startByClient!(invocation)), own);
  client.send({ type: 'launched' });
  return program;
}

/** Starts a program, and records all of it, one window of it, or nothing until another clgauge asks. */
async function traceProgram(
  request: TraceRequest,
  context: TraceContext,
  governorSwitch: GovernorSwitch,
): Promise<void> {
  const { hosting, client, startByClient, streams } = context;
  const { send, signal } = client;
  const { plan } = request;
  const { settings, budgetNs, delayNs = 0, paused = false } = plan;
  const native = (name: string): string => packagedFile(hosting.distDir, name) ?? join(hosting.distDir, name);
  const [library, launcher] = [native('libclgauge-trace.so'), native('clgauge-launcher')];
  const { file, ...found } = findProgram(settings, library);

  send({ type: 'progress', progress: { fraction: 0, label: 'checking the devices' } });
  const { devices, deviceTimes, spared, ...check } = await checkDevices(settings, hosting.launchThrowaway, signal);
  send({ type: 'progress', progress: { fraction: 1, label: 'starting the program' } });
  const warnings = [...found.warnings, ...check.warnings];
  const place = findRecordsFolder(Math.min(settings.limitBytes, request.room.memoryBytes));
  const session = await beginSession(plan, context, governorSwitch, warnings);
  const owners = jointName(request.local?.owner);
  const keepsObjects = paused || delayNs > 0 || settings.capture === true;
  const ring = makeRing(owners, place.path, { deviceTimes, spared, keepsObjects });

  const output = new OutputBuffer();
  const sendOutput = (): void => output.take().forEach((piece) => send({ type: 'output', ...piece }));
  const outputTimer = startByClient || streams ? undefined : setInterval(sendOutput, OUTPUT_INTERVAL_MS);
  let window: TraceWindow | undefined;
  let program: SupervisedProgram | undefined;
  // A client that has only closed its stream may want its program to run on. If it has died, the launcher knows.
  const stop = (): void => void (startByClient && client.gone.aborted ? null : program?.stop());
  // Ctrl-Z may leave the program running, and then its records must still be taken.
  const ignore = (): void => {};
  if (hosting.engine === 'child') process.on('SIGTSTP', ignore);
  try {
    if (!paused) window = new TraceWindow({ request, client, session, devices, ring, place, owners, governorSwitch });
    if (delayNs === 0) window?.open();
    const { command, folder, environment } = settings;
    const invocation = { file, command, folder, environment, launcher, library, ring: ring.path, paused };
    program = await start(invocation, context, output);
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    const { pid, originNs } = program.started;
    if (paused) {
      const { startedAt } = session;
      const known = { settings: withoutSecrets(settings), budgetNs, devices, warnings };
      const note: PausedNote = { ...known, pid, startedAt, originNs: String(originNs) };
      ring.note = JSON.stringify(note);
    }

    let hasEnded = false;
    if (window && (delayNs === 0 || (await program.runsFor(delayNs / 1e6)))) {
      const openedNs = delayNs === 0 ? originNs : window.open();
      await window.record(program, openedNs, Number(openedNs - originNs));
      ring.set({ keepsObjects: 0 });
      hasEnded = !(await program.runsFor(LAST_CALLS_MS));
      const left = hasEnded ? await program.clearUp() : [];
      sendOutput();
      const exit = hasEnded ? program.exit : null;
      await window.finish(pid, program.processTree, exit, [...left, ...(streams?.warnings() ?? [])], signal.aborted);
    } else {
      send({ type: 'recorded' });
    }
    // A program that the client started needs the supervisor no more.
    if (hasEnded || startByClient) return;
    window?.close();
    const exit = await program.started.exit;
    await program.clearUp();
    sendOutput();
    send({ type: 'exit', exit });
  } finally {
    signal.removeEventListener('abort', stop);
    process.off('SIGTSTP', ignore);
    clearInterval(outputTimer);
    window?.close();
    ring.close();
    // A paused program's launcher removes its ring.
    if (!paused || !program) rmSync(ring.path, { force: true });
  }
}

/** Records one window of a paused program. A stop closes the window, and leaves the program alone. */
async function recordWindow(
  pid: number,
  request: TraceRequest,
  context: TraceContext,
  governorSwitch: GovernorSwitch,
): Promise<void> {
  const { client } = context;
  const { note, ringPath, launcherPid, unlock } = await lockPaused(pid);
  const ring = Ring.open(ringPath);
  let window: TraceWindow | undefined;
  try {
    if (!ring) throw new InputError(`Process ${pid} has just ended.`);
    // Listing them saves what a killed clgauge left in the ring, before this window writes over it.
    if (ring.head().unreadWindow) await listLost();
    const place = findRecordsFolder(Math.min(request.plan.settings.limitBytes, request.room.memoryBytes));
    const session = await beginSession(request.plan, context, governorSwitch, note.warnings);
    const owners = jointName(request.local?.owner);
    window = new TraceWindow({ request, client, session, devices: note.devices, ring, place, owners, governorSwitch });
    const processTree = new ProcessTree(launcherPid);
    const runsFor = (ms: number): Promise<boolean> =>
      sleep(ms, null, { signal: client.signal }).then(
        () => exitOf(ring, launcherPid) === null,
        () => false,
      );
    const openedNs = window.open();
    await window.record({ processTree, runsFor }, openedNs, Math.max(Number(openedNs - BigInt(note.originNs)), 1));
    await sleep(LAST_CALLS_MS);
    await window.finish(pid, processTree, exitOf(ring, launcherPid), [], false);
  } finally {
    window?.close();
    ring?.close();
    unlock();
  }
}

/** Throws if the program cannot be started, or found. */
export async function trace(request: TraceRequest, context: TraceContext): Promise<void> {
  const { pid, governor } = request.plan;
  const governorSwitch = new GovernorSwitch(context.governors, governor);
  try {
    await (pid === undefined
      ? traceProgram(request, context, governorSwitch)
      : recordWindow(pid, request, context, governorSwitch));
  } finally {
    await governorSwitch.close();
  }
}
