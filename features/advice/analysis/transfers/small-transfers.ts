// Finds the groups of small transfers that most frames make, and what each costs a frame.
import * as z from 'zod';
import { groupsOf } from '~/core/groups';
import type { TraceSession } from '~/core/session/schema';
import type { TraceData } from '~/core/session/trace';
import { measurableFrames, medianBy, runOf, sumOf, wholeOf } from '../steps';
import type { Frame, Step } from '../walk';
import { accessReader } from './kernel-writes';
import { allocationNs, isTransfer, wakingNs } from './moves';
import { ASK_EVERY, groupKey, groupsIn, piecesSchema, SMALL_BYTES, type Group, type Pieces } from './pieces';

/** Counts and times are those of a frame. */
const groupSchema = z.object({
  shape: piecesSchema,
  count: z.number(),
  left: z.number(),
  /** The transfers take this long, and the launches between them that long beyond their kernels. */
  movingNs: z.number(),
  launchNs: z.number(),
  /** So much of `movingNs` is in the frame's `host` part. */
  hostNs: z.number(),
  /** This is the sum of `movingNs` and `launchNs` in each typical frame, for the same number of transfers. */
  costsNs: z.array(z.number()),
  /** The first of them, and whether it moves a range of a buffer. */
  call: z.number().int(),
  api: z.string(),
  isRange: z.boolean(),
  /** Every frame reads as often, and reads nothing else. So these may be its results, and no flag that ends a loop. */
  mayBeResults: z.boolean(),
  replay: piecesSchema,
});

/** The dearest group comes first. */
export const smallTransfersSchema = z.object({ groups: z.array(groupSchema), frameNs: z.number() });

export type SmallTransfers = z.infer<typeof smallTransfersSchema>;
export type TracedGroup = z.infer<typeof groupSchema>;

/** A few inputs and outputs are what any frame has. Values that could be arguments need no transfer at all. */
const FEWEST_DROPPED = { transfers: 7, arguments: 3 };
const MOST_GROUPS = 3;
/** The proxy makes at most so many transfers and so many launches for each, over so much memory. */
const MOST_PIECES = 256;
const MOST_LAUNCHES = 8;
const MOST_BYTES = 32 * 2 ** 20;

/**
 * Gives the group's share of the frame's `transfer` and `allocate` parts. Small transfers are mostly untimed, so
 * the part is shared out by calls and bytes, once the larger ones that were timed have had their own time.
 */
function movingNs(frame: Frame, { members }: Group): number {
  const own = new Set(members);
  const memory = new Set(members.flatMap(({ role, object }) => (role === 'map' || role === 'create' ? [object] : [])));
  const isOwn = (step: Step): boolean =>
    own.has(step) || ((step.role === 'unmap' || step.role === 'release') && memory.has(step.object));
  const transfers = frame.steps.filter(isTransfer);
  const isTimed = (step: Step): boolean => step.device !== null && step.bytes > SMALL_BYTES;
  const weightOf = (step: Step): number => SMALL_BYTES + (isTimed(step) ? 0 : step.bytes);
  const restNs = Math.max(0, frame.partsNs.transfer - sumOf(transfers.filter(isTimed), runOf));
  const share = sumOf(transfers.filter(isOwn), weightOf) / sumOf(transfers, weightOf) || 0;
  return restNs * share + (members[0]!.role === 'create' ? allocationNs(frame, isOwn) : 0);
}

function launchNs({ steps, partsNs }: Frame, { shape }: Group): number {
  const launches = steps.filter(({ launch }) => launch).length;
  return launches && partsNs.launch * Math.min(1, (shape.steps * shape.launches) / launches);
}

type Costs = Pick<TracedGroup, 'movingNs' | 'launchNs' | 'hostNs'>;

/** A frame with more or fewer transfers than the middle one has its costs multiplied by `scale`. */
function costsOf(data: TraceData, frame: Frame, group: Group, scale: number): Costs {
  const own = new Set(group.members);
  const hostNs = scale * wakingNs(data, frame, (step) => own.has(step));
  return { movingNs: scale * movingNs(frame, group) + hostNs, launchNs: scale * launchNs(frame, group), hostNs };
}

function proxyOf(shape: Pieces): Pieces {
  const fitting = Math.floor(MOST_BYTES / Math.max(shape.bufferPitch, shape.hostPitch));
  const pieces = Math.max(1, Math.min(shape.pieces, MOST_PIECES, fitting));
  const launches = Math.min(shape.launches, MOST_LAUNCHES);
  const steps = Math.min(shape.steps, Math.ceil(MOST_PIECES / (pieces + launches)));
  const [bufferPitch, hostPitch] = [Math.min(shape.bufferPitch, MOST_BYTES), Math.min(shape.hostPitch, MOST_BYTES)];
  const whole = shape.remedy === 'ask-less' ? ASK_EVERY * Math.ceil(steps / ASK_EVERY) : steps;
  return { ...shape, bufferPitch, hostPitch, pieces, launches, steps: whole };
}

export function findSmallTransfers(data: TraceData, session: TraceSession): SmallTransfers | null {
  const frames = measurableFrames(data, session);
  const accessIn = accessReader(data, session);
  const all = frames.flatMap((frame) => groupsIn(frame, accessIn(frame)).map((group) => ({ frame, group })));
  const groups = groupsOf(all, ({ group }) => groupKey(group.shape)).flatMap((same): TracedGroup[] => {
    if (same.length <= frames.length / 2) return [];
    const { frame, group } = same.sort((a, b) => a.group.members.length - b.group.members.length)[same.length >> 1]!;
    const { shape, members, left } = group;
    if (members.length - left < FEWEST_DROPPED[shape.remedy === 'arguments' ? 'arguments' : 'transfers']) return [];
    const own = new Set(members);
    const fetchesMore = frame.steps.some((step) => (step.role === 'read' || step.role === 'map') && !own.has(step));
    const varies = same[0]!.group.members.length < same.at(-1)!.group.members.length;
    const costs = same.map((each) => costsOf(data, each.frame, each.group, members.length / each.group.members.length));
    const middle = (key: keyof Costs): number => Math.round(medianBy(costs, (cost) => cost[key]));
    const { call, api, meaning } = members[0]!;
    return [
      {
        ...{ shape, count: Math.round(members.length * wholeOf(frame)), left: Math.round(left * wholeOf(frame)) },
        ...{
          movingNs: middle('movingNs'),
          launchNs: middle('launchNs'),
          hostNs: middle('hostNs'),
          costsNs: costs.map((cost) => Math.round(cost.movingNs + cost.launchNs)),
          call,
          api,
          isRange: meaning.extent === 'range',
        },
        mayBeResults: shape.remedy === 'ask-less' && !varies && !fetchesMore,
        replay: proxyOf(shape),
      },
    ];
  });
  if (groups.length === 0) return null;
  groups.sort((a, b) => b.movingNs - a.movingNs);
  return { groups: groups.slice(0, MOST_GROUPS), frameNs: session.trace.frames.busyNs };
}
