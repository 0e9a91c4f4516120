// Compares the bytes that a captured frame sends with those that the device has already, and replays it without them.
import { createHash } from 'node:crypto';
import type { CapturedFrame } from '~/core/session/captured';
import type { Step, StepOf } from '~/core/session/captured/steps';
import type { Compared } from '~/core/session/tuning';
import { isRefusal } from '~/features/replay/analysis/played';
import { placeOf, withSteps } from '../analysis/steps';
import { frameRounds } from './frame-rounds';
import type { Context } from './runner';

type Replay = Pick<Context, 'player' | 'base' | 'confirmsUntilMs'>;
type Write = StepOf<'write'>;
type Read = StepOf<'read'>;

/** Each comparison plays the frame, so only this many of the largest writes are looked at. */
const MOST_WRITES = 16;

function stepsOf<Kind extends Step['kind']>(frame: CapturedFrame, kind: Kind): { step: StepOf<Kind>; at: number }[] {
  return frame.steps.flatMap((step, at) =>
    at >= frame.firstStep && step.kind === kind ? [{ step: step as StepOf<Kind>, at }] : [],
  );
}

function largestWrites(frame: CapturedFrame): { step: Write; at: number }[] {
  return stepsOf(frame, 'write')
    .sort((a, b) => b.step.given.bytes - a.step.given.bytes)
    .slice(0, MOST_WRITES);
}

/** Gives the hash of what a place holds, or null if that cannot be had. It knows ranges of buffers, and whole images. */
async function hashAt(
  { player, base }: Replay,
  { place, bytes, isRect }: { place: Write['to']; bytes: number; isRect: boolean },
  when: { before: number } | { after: number },
): Promise<string | null> {
  const isImage = base.frame.objects[place.memory]!.kind === 'image';
  const held = isRect && !isImage ? null : await player.bytes(base.variant, place.memory, when);
  if (!held || isRefusal(held) || (isImage && held.length !== bytes)) return null;
  return createHash('sha256')
    .update(held.subarray(place.origin[0], place.origin[0] + bytes))
    .digest('hex');
}

/** A marker takes the place of each step that is dropped, so that what waited for it still has an event. */
async function roundsWithout(replay: Replay, replaced: ReadonlyMap<number, Step | null>): Promise<Compared['rounds']> {
  const { player, base } = replay;
  const queues = new Set(base.frame.steps.flatMap((step) => ('queue' in step ? step.queue : [])));
  // A transfer that blocks may be all that orders two queues.
  if (replaced.size === 0 || queues.size > 1) return null;
  const waits = (step: Step): boolean =>
    ['finish', 'wait'].includes(step.kind) || ('blocking' in step && step.blocking);
  const lastWait = base.frame.steps.map(waits).lastIndexOf(true);
  const frame = withSteps(base.frame, (step, at) => {
    if (!replaced.has(at)) return [step];
    const { waitsFor, ...place } = placeOf(step as Write);
    const instead = replaced.get(at) ?? { kind: 'marker', ...place, waitsFor };
    return at === lastWait ? [{ kind: 'finish', ...place }, instead] : [instead];
  });
  const changed = player.variant(frame);
  const check = await player.check(changed, base.variant);
  if (isRefusal(check) || check.verdict === 'different') return null;
  return frameRounds(player, { captured: base.variant, changed }, replay.confirmsUntilMs());
}

/** A write is the same if its place holds those bytes already. It has changed if nothing else could have replaced the last ones. */
export async function compareUploads(replay: Replay): Promise<Compared> {
  const { frame } = replay.base;
  const same = new Map<number, null>();
  const compared = { sameBytes: 0, changedBytes: 0 };
  for (const { step, at } of largestWrites(frame)) {
    const { hash, bytes } = step.given;
    const range = { place: step.to, bytes, isRect: step.isRect };
    const isNew = frame.steps.some((other) => other.kind === 'create' && other.object === step.to.memory);
    const isShared = stepsOf(frame, 'write').some(
      (other) =>
        other.at !== at && other.step.to.memory === step.to.memory && other.step.to.origin[0] === step.to.origin[0],
    );
    const isFetched = stepsOf(frame, 'read').some((read) => isRoundTrip(read.step, step));
    const before = isNew || isShared || isFetched ? null : await hashAt(replay, range, { before: at });
    if (before === hash) {
      same.set(at, null);
      compared.sameBytes += bytes;
    } else if (before && (await hashAt(replay, range, { after: frame.steps.length - 1 })) === hash) {
      compared.changedBytes += bytes;
    }
  }
  return { ...compared, rounds: await roundsWithout(replay, same) };
}

function isRoundTrip({ host, region }: Read, write: Write): boolean {
  return JSON.stringify([host, region]) === JSON.stringify([write.host, write.region]);
}

/** Without the round trip, data that goes to another place is copied there. */
export async function compareRoundTrips(replay: Replay): Promise<Compared> {
  const { frame } = replay.base;
  const replaced = new Map<number, Step | null>();
  const compared = { sameBytes: 0, changedBytes: 0 };
  for (const { step, at } of largestWrites(frame)) {
    const reads = stepsOf(frame, 'read').filter((read) => isRoundTrip(read.step, step));
    const read = reads.filter((each) => each.at < at).at(-1) ?? reads.at(-1);
    if (!read) continue;
    const { hash, bytes } = step.given;
    const held = (when: Parameters<typeof hashAt>[2]): Promise<string | null> =>
      hashAt(replay, { place: read.step.from, bytes, isRect: read.step.isRect }, when);
    let fetched = await held({ before: read.at });
    if (read.at > at) {
      // What the last frame read is still on the device when this one begins, if nothing writes there after the read.
      fetched =
        fetched === (await held({ after: frame.steps.length - 1 })) ? await held({ before: frame.firstStep }) : null;
    }
    if (!fetched) continue;
    compared[fetched === hash ? 'sameBytes' : 'changedBytes'] += bytes;
    if (fetched !== hash) continue;
    const isInPlace = JSON.stringify(read.step.from) === JSON.stringify(step.to);
    const { to, region, isRect } = step;
    replaced.set(at, isInPlace ? null : { kind: 'copy', ...placeOf(step), from: read.step.from, to, region, isRect });
    replaced.set(read.at, null);
  }
  return { ...compared, rounds: await roundsWithout(replay, replaced) };
}
