// Sorts a frame's small transfers into groups, each with the one remedy that fits it.
import * as z from 'zod';
import { groupsOf } from '~/core/groups';
import { CL } from '~/core/opencl-constants';
import { medianBy, sumOf } from '../steps';
import type { ClObject, Frame, Step } from '../walk';
import type { Access } from './kernel-writes';

const count = z.number().int().positive();

/**
 * A group is so many steps, each with its pieces and its launches. Its proxy has the variants `present` and `merged`.
 * The first four remedies are for pieces of one buffer.
 */
export const piecesSchema = z.object({
  remedy: z.enum(['join', 'rectangle', 'pack', 'scatter', 'one-buffer', 'arguments', 'batch', 'ask-less']),
  way: z.enum(['write', 'read']),
  by: z.enum(['copy', 'map', 'create']),
  blocking: z.boolean(),
  /** These are a piece's size, and the distances from its start to the next one's. */
  bytes: count,
  bufferPitch: count,
  hostPitch: count,
  pieces: count,
  launches: count,
  steps: count,
  /** The host clears the flag that it asks for, before each step. */
  clears: z.boolean(),
});

export type Pieces = z.infer<typeof piecesSchema>;
type Remedy = Pieces['remedy'];

export interface Group {
  shape: Pieces;
  members: Step[];
  /** The remedy leaves so many transfers. */
  left: number;
}

/** A call costs several microseconds, in which a driver copies about this much. A larger transfer is about its data. */
export const SMALL_BYTES = 65_536;
/** The least CL_DEVICE_MAX_PARAMETER_SIZE of any profile. */
const ARGUMENT_BYTES = 256;
/** The remedy asks at every tenth pass, which drops nine waits in ten and runs five passes too many on average. */
export const ASK_EVERY = 10;
/** A loop that asks no more often than this has already dropped three waits in four. */
const SELDOM = 4;

interface Piece {
  step: Step;
  way: Pieces['way'];
}

/** The pieces between two commands of the device. `launched` counts the frame's launches before them. */
interface Burst {
  pieces: Piece[];
  launched: number;
  /** A larger upload lies between this burst's start and the last one's. */
  followsUpload: boolean;
}

/** These pieces would become one transfer, or none. */
interface Run extends Partial<Pick<Pieces, 'bufferPitch' | 'hostPitch'>> {
  remedy: Remedy;
  pieces: Piece[];
  burst: Burst;
}

function wayOf({ role, object, flags }: Step, accessOf: (memory: ClObject) => Access): Pieces['way'] | null {
  if (!object) return null;
  if (role === 'write' || role === 'read') return role;
  if (role === 'create') return object.flags & CL.MEM_COPY_HOST_PTR ? 'write' : null;
  if (role !== 'map') return null;
  return flags === CL.MAP_READ || (flags & CL.MAP_READ && accessOf(object) !== 'reads') ? 'read' : 'write';
}

function byOf({ role }: Step): Pieces['by'] {
  return role === 'map' || role === 'create' ? role : 'copy';
}

function burstsOf({ steps }: Frame, accessOf: (memory: ClObject) => Access): Burst[] {
  const bursts: Burst[] = [];
  let [launched, followsUpload, isOpen] = [0, false, false];
  for (const step of steps) {
    const way = wayOf(step, accessOf);
    if (step.launch) launched++;
    if (step.launch || step.role === 'copy') isOpen = false;
    if (way === 'write' && step.bytes > SMALL_BYTES) followsUpload = true;
    if (!way || step.bytes > SMALL_BYTES || !(step.bytes >= 1)) continue;
    if (!isOpen) {
      bursts.push({ pieces: [], launched, followsUpload });
      [isOpen, followsUpload] = [true, false];
    }
    bursts.at(-1)!.pieces.push({ step, way });
  }
  return bursts;
}

/** Gives the distance from each value to the next if that is always the same, and otherwise null. */
function strideOf(values: readonly number[]): number | null {
  const stride = values[1]! - values[0]!;
  return values.every((value, at) => at === 0 || value - values[at - 1]! === stride) ? Math.abs(stride) : null;
}

function hostStride(pieces: readonly Piece[]): number | null {
  return strideOf(pieces.map(({ step }) => Number(step.hostAddress - pieces[0]!.step.hostAddress)));
}

/** Chooses the remedy for several pieces of one buffer or image. */
function runOfBuffer(pieces: Piece[], burst: Burst): Run {
  const steps = pieces.map(({ step }) => step);
  const { bytes, role, facts, offset, hostAddress } = steps[0]!;
  if (role === 'map') return { remedy: 'join', pieces, burst };
  const adjoin = steps.every((step, at) => at === 0 || step.offset === steps[at - 1]!.offset + steps[at - 1]!.bytes);
  const inStep = steps.every((step) => Number(step.hostAddress - hostAddress) === step.offset - offset);
  if (adjoin && inStep) return { remedy: 'join', pieces, burst };
  const areEqual = steps.every((step) => step.bytes === bytes);
  // The driver lays out an image, and a trace lacks a rectangle's pitches.
  const areRows =
    facts.origin && [0, 1, 2].every((axis) => strideOf(steps.map((step) => step.facts.origin?.[axis] ?? 0)) !== null);
  const bufferPitch = areRows ? bytes : facts.origin ? null : strideOf(steps.map((step) => step.offset));
  if (!areEqual || bufferPitch === null || bufferPitch < bytes)
    return { remedy: adjoin ? 'pack' : 'scatter', pieces, burst };
  const hostPitch = hostStride(pieces);
  // Any two addresses are evenly spaced, although they may belong to different arrays.
  if (hostPitch === null || hostPitch < bytes || pieces.length < 3)
    return { remedy: 'pack', pieces, burst, bufferPitch };
  return {
    remedy: hostPitch === bytes && bufferPitch === bytes ? 'join' : 'rectangle',
    pieces,
    burst,
    bufferPitch,
    hostPitch,
  };
}

/** Gives how many times over a list holds its shortest repeating part. */
function repeatsIn(labels: readonly string[]): number {
  for (let period = 1; period <= labels.length / 2; period++) {
    if (labels.length % period === 0 && labels.every((label, at) => at < period || label === labels[at - period]))
      return labels.length / period;
  }
  return 1;
}

/**
 * Finds the reads that follow the same kernel again and again, with no new data going up in between. They ask how a loop
 * is getting on. `isOften` is false for those that have several passes between them already.
 */
function pollsIn(
  singles: readonly Run[],
  bursts: readonly Burst[],
  labels: readonly string[],
  fed: Set<Burst>,
): { runs: Run[]; isOften: boolean }[] {
  const reads = singles.filter(({ pieces, burst }) => pieces[0]!.way === 'read' && burst.launched > 0);
  const places = new Map(bursts.map((burst, at) => [burst, at]));
  return groupsOf(reads, ({ pieces, burst }) => `${pieces[0]!.step.bytes} ${labels[burst.launched - 1]}`).flatMap(
    (runs) => {
      const own = [...new Set(runs.map(({ burst }) => burst))];
      if (own.length < 3) return [];
      const polled = new Set(runs.map(({ pieces }) => pieces[0]!.step.object));
      const between = bursts.slice(places.get(own[0]!), places.get(own.at(-1)!));
      const feeds = (burst: Burst): boolean =>
        burst.followsUpload ||
        (fed.has(burst) && burst.pieces.some(({ way, step }) => way === 'write' && !polled.has(step.object)));
      const isGathered = hostStride(runs.map(({ pieces }) => pieces[0]!)) && runs[0]!.pieces[0]!.step.role === 'read';
      if (isGathered || between.filter(feeds).length > own.length / 2) return [];
      const passes = medianBy([...own.keys()].slice(1), (at) =>
        repeatsIn(labels.slice(own[at - 1]!.launched, own[at]!.launched)),
      );
      const clears = singles.filter(({ pieces: [piece] }) => piece!.way === 'write' && polled.has(piece!.step.object));
      return [{ runs: [...runs, ...(clears.length > own.length / 2 ? clears : [])], isOften: passes < SELDOM }];
    },
  );
}

function runsIn(frame: Frame, accessOf: (memory: ClObject) => Access): Run[] {
  const launches = frame.steps.flatMap(({ launch }) => launch ?? []);
  const bursts = burstsOf(frame, accessOf);
  const runs: Run[] = [];
  const singles: Run[] = [];
  const fed = new Set<Burst>();
  for (const burst of bursts) {
    const isParameter = ({ way, step: { object } }: Piece): boolean =>
      way === 'write' &&
      object!.kind === 'buffer' &&
      object!.bytes <= ARGUMENT_BYTES &&
      accessOf(object!) !== 'writes' &&
      launches[burst.launched]?.memory.includes(object!) === true;
    const parameters = burst.pieces.filter(isParameter);
    const fit = parameters.length > 0 && sumOf(parameters, ({ step }) => step.bytes) <= ARGUMENT_BYTES;
    if (fit) runs.push({ remedy: 'arguments', pieces: parameters, burst });
    const rest = fit ? burst.pieces.filter((piece) => !isParameter(piece)) : burst.pieces;
    if (rest.some(({ way }) => way === 'write')) fed.add(burst);
    for (const pieces of groupsOf(rest, ({ way, step }) => `${way} ${step.role} ${step.object!.row}`)) {
      if (pieces.length > 1) runs.push(runOfBuffer(pieces, burst));
      else singles.push({ remedy: 'batch', pieces, burst });
    }
  }
  const polls = pollsIn(
    singles,
    bursts,
    launches.map(({ label }) => label),
    fed,
  );
  const polling = new Set(polls.flatMap((poll) => poll.runs));
  const others = groupsOf(
    singles.filter((run) => !polling.has(run)),
    ({ pieces: [piece], burst }) => `${piece!.way} ${burst.launched}`,
  );
  return [
    ...runs,
    ...polls.flatMap((poll) => (poll.isOften ? poll.runs.map((run): Run => ({ ...run, remedy: 'ask-less' })) : [])),
    ...others.map((same): Run =>
      same.length === 1
        ? same[0]!
        : { remedy: 'one-buffer', pieces: same.flatMap(({ pieces }) => pieces), burst: same[0]!.burst },
    ),
  ];
}

function groupOf(all: Run[]): Group {
  const { remedy } = all[0]!;
  const runs = remedy === 'ask-less' ? all.filter(({ pieces }) => pieces[0]!.way === 'read') : all;
  const longest = runs.reduce((most, run) => (run.pieces.length > most.pieces.length ? run : most));
  const pieces = runs.flatMap((run) => run.pieces);
  const { way, step } = longest.pieces[0]!;
  const bytes = Math.ceil(medianBy(longest.pieces.length > 1 ? longest.pieces : pieces, (piece) => piece.step.bytes));
  const starts = [...new Set(runs.map(({ burst }) => burst.launched))];
  const steps = remedy === 'ask-less' ? starts.length : runs.length;
  const launches = Math.round(medianBy([...starts.keys()].slice(1), (at) => starts[at]! - starts[at - 1]!));
  const { bufferPitch = bytes, hostPitch = bytes } = longest;
  const shape: Pieces = {
    ...{ remedy, way, by: byOf(step), bytes, bufferPitch, hostPitch, steps, clears: runs.length < all.length },
    blocking: pieces.filter((piece) => piece.step.blocking).length > pieces.length / 2 || remedy === 'ask-less',
    pieces: Math.round(pieces.length / steps),
    launches: Math.max(launches, 1),
  };
  const members = all.flatMap((run) => run.pieces.map((piece) => piece.step));
  const left = { arguments: 0, batch: 1, 'ask-less': Math.ceil(members.length / ASK_EVERY) }[remedy as string] ?? steps;
  return { shape, members, left };
}

export function groupKey({ remedy, way, by }: Pieces): string {
  return `${remedy} ${way} ${by}`;
}

export function groupsIn(frame: Frame, accessOf: (memory: ClObject) => Access): Group[] {
  const keyOf = ({ remedy, pieces: [piece] }: Run): string =>
    remedy === 'ask-less' ? remedy : `${remedy} ${piece!.way} ${byOf(piece!.step)}`;
  return groupsOf(runsIn(frame, accessOf), keyOf).map(groupOf);
}
