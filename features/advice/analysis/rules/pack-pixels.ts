import * as z from 'zod';
import { groupsOf } from '~/core/groups';
import { CL } from '~/core/opencl-constants';
import { listed, printable } from '~/core/text';
import { rowOfLaunch } from '~/features/trace/analysis/kernel-sizes';
import type { TraceData } from '~/core/session/trace';
import { formatNs } from '~/core/units/format';
import { estimate } from '../gate';
import { MOST_APART } from '../likeness';
import type { TraceSession } from '~/core/session/schema';
import type { PatternRule } from '../rule';
import {
  beyondPlacementNs,
  pointValues,
  roundFigure,
  summed,
  variantCost,
  widened,
  type Measured,
  type Round,
} from '../saving';
import { packPixelsCode } from '../snippets/kernels';
import type { Frame, Step, ClObject } from '../walk';
import { LONGEST_RUN_NS, planesSchema } from '../launches/params';
import { endOf, idleness, medianBy, measurableFrames, runOf, sumOf } from '../steps';

/** Images of one size, and what a frame does with them. Writes and reads count in whole planes. */
const groupSchema = z.object({
  kernels: z.array(z.string()),
  call: z.number(),
  height: z.number(),
  ...{ launches: z.number(), writes: z.number(), reads: z.number() },
  ...{ computeNs: z.number(), transferNs: z.number() },
  replay: planesSchema,
});

type Group = z.infer<typeof groupSchema>;

/** CL_R, CL_A, CL_INTENSITY and CL_LUMINANCE. */
const ONE_CHANNEL = [0x10b0, 0x10b1, 0x10b8, 0x10b9];
/** CL_SNORM_INT8 and CL_UNORM_INT8; CL_SIGNED_INT8 and CL_UNSIGNED_INT8. */
const NORMALIZED = [0x10d0, 0x10d2];
const WHOLE = [0x10d7, 0x10da];
/** A global size may be rounded up to a multiple of the local size. */
const MOST_PADDING = 256;
const MOST_GROUPS = 2;
const MOST_TRANSFERS = 200;

function imagesOf({ launch }: Step): ClObject[] {
  return launch?.memory.filter(({ kind }) => kind === 'image') ?? [];
}

/** Whether a launch has one work-item for each pixel of 8-bit planes of one size, and no other image. */
function isPerPixel(step: Step): boolean {
  const [across = 0, down = 0, ...more] = step.launch?.global ?? [];
  const covers = (items: number, pixels: number): boolean =>
    items >= pixels && items - pixels < Math.min(pixels, MOST_PADDING);
  const first = imagesOf(step)[0]?.facts.image;
  const isPlane = ({ facts: { image } }: ClObject): boolean =>
    image?.type === CL.MEM_OBJECT_IMAGE2D &&
    image.width === first?.width &&
    image.height === first.height &&
    ONE_CHANNEL.includes(image.order) &&
    [...NORMALIZED, ...WHOLE].includes(image.dataType) &&
    covers(across, image.width) &&
    covers(down, image.height);
  return more.every((size) => size === 1) && imagesOf(step).length >= 2 && imagesOf(step).every(isPlane);
}

type Shape = NonNullable<ClObject['facts']['image']>;
type Work = Pick<Group, 'writes' | 'reads' | 'computeNs' | 'transferNs'> & { key: string; shape: Shape; steps: Step[] };

function workIn(frame: Frame, { trace }: TraceSession): Work[] {
  const idleNs = idleness(frame);
  // An image that another kind of kernel uses cannot change its format.
  const fixed = new Set(frame.steps.filter((step) => !isPerPixel(step)).flatMap(imagesOf));
  const launches = frame.steps.filter((step) => isPerPixel(step) && !imagesOf(step).some((image) => fixed.has(image)));
  const shapeOf = (step: Step): Shape => imagesOf(step)[0]!.facts.image!;
  const keyOf = (step: Step): string => `${shapeOf(step).width}x${shapeOf(step).height}`;
  return groupsOf(launches, keyOf).map((steps) => {
    const shape = shapeOf(steps[0]!);
    const images = new Set<ClObject | null>(steps.flatMap(imagesOf));
    const moves = frame.steps.filter(({ role, object }) => (role === 'write' || role === 'read') && images.has(object));
    const planes = (role: string): number =>
      sumOf(moves, (step) => (step.role === role ? step.bytes : 0)) / (shape.width * shape.height);
    const meanNs = ({ launch }: Step): number | null | undefined => rowOfLaunch(trace.kernels, launch)?.meanNs;
    const computeNs = sumOf(steps, (step) => runOf(step) || (meanNs(step) ?? Infinity));
    const transferNs = sumOf(moves.slice(0, MOST_TRANSFERS), (step) => idleNs(step.startNs, endOf(step)) + runOf(step));
    return {
      ...{ key: keyOf(steps[0]!), shape, steps, writes: planes('write'), reads: planes('read') },
      // What runs beside the host's own work costs the frame nothing.
      computeNs: Math.min(computeNs, frame.partsNs.compute),
      transferNs: Math.min(transferNs, frame.partsNs.transfer),
    };
  });
}

function find(data: TraceData, session: TraceSession): Group[] | null {
  const frames = measurableFrames(data, session);
  const work = frames.flatMap((frame) => workIn(frame, session));
  const groups = groupsOf(work, ({ key }) => key)
    .filter(({ length }) => length > frames.length / 2)
    .map((seen): Group => {
      const { shape, steps, writes, reads } = seen[seen.length >> 1]!;
      const [computeNs, transferNs] = [
        medianBy(seen, (each) => each.computeNs),
        medianBy(seen, (each) => each.transferNs),
      ];
      const runNs = computeNs / steps.length + (2 * transferNs) / Math.max(writes + reads, 1);
      const rows = Math.max(shape.height / 16, (shape.height * LONGEST_RUN_NS) / runNs);
      return {
        kernels: [...new Set(steps.map(({ launch }) => launch!.label))].slice(0, 3),
        ...{ call: steps[0]!.call, height: shape.height, launches: steps.length, writes, reads, computeNs, transferNs },
        replay: {
          width: shape.width,
          height: Math.min(shape.height, 8 * Math.ceil(rows / 8)),
          inputs: steps.every((step) => imagesOf(step).length > 2) ? 2 : 1,
          normalized: NORMALIZED.includes(shape.dataType),
        },
      };
    })
    .sort((a, b) => b.computeNs + b.transferNs - a.computeNs - a.transferNs);
  return groups.length > 0 ? groups.slice(0, MOST_GROUPS) : null;
}

/** `slack` is how much longer than the proxy's copy a traced time may be, and still be nothing but a copy. */
function savingNs(group: Group, round: Round, slack: number): number {
  const { launches, writes, reads, computeNs, transferNs } = group;
  const scale = group.height / group.replay.height;
  const scaled = (tracedNs: number, singleNs: number, savedNs: number): number =>
    singleNs > 0 ? (Math.min(tracedNs, slack * scale * singleNs) * savedNs) / singleNs : 0;
  const kernelsNs = (variant: string): number => launches * round(variant, 'kernel');
  const movesNs = (variant: string): number => writes * round(variant, 'write') + reads * round(variant, 'read');
  return (
    scaled(computeNs, kernelsNs('single'), kernelsNs('single') - kernelsNs('packed')) +
    scaled(transferNs, movesNs('single'), beyondPlacementNs(movesNs('single'), movesNs('packed')))
  );
}

/** The figure that is least wrong if either may be right. */
function halfway(least: Measured, most: Measured): Measured {
  if ('missing' in least || 'missing' in most) return least;
  return widened({ ...least, ns: (least.ns + most.ns) / 2 }, most.lowNs, most.highNs);
}

export const packPixels: PatternRule<Group[]> = {
  name: 'pack-pixels',
  pattern: z.array(groupSchema).min(1),
  restsOn: 'compute',
  find,

  requests: (groups) =>
    groups.map(({ replay, computeNs, transferNs }) => ({
      proxy: 'planes',
      params: replay,
      variants: ['single', 'packed'],
      bytes: 5 * replay.width * replay.height,
      upperBoundNs: computeNs + transferNs,
    })),

  judge(groups, benchmarks, session) {
    const figure = (slack: number): Measured =>
      summed(groups.map((group, at) => roundFigure(benchmarks[at], (round) => savingNs(group, round, slack))));
    // A kernel's arithmetic gains nothing, or as much as its accesses do if the device works on vectors. No trace tells.
    const [accesses, all] = [figure(1), figure(Infinity)];
    const [accessesNs = 0, allNs = 0] = pointValues(accesses, all);
    const isHeavy = allNs > MOST_APART * accessesNs;
    const claim = {
      fix: 'Packing four pixels in a texel',
      saving: isHeavy ? all : halfway(accesses, all),
      ceilingNs: sumOf(groups, ({ computeNs, transferNs }) => computeNs + transferNs),
      ...(isHeavy && {
        doubt: 'The kernel does far more than a copy, and a trace cannot tell what that work would gain.',
      }),
    };
    const { kernels, call, height, replay, computeNs, writes, reads } = groups[0]!;

    return estimate(session, claim, (_, amount) => {
      const took = (metric: string): string =>
        ['single', 'packed']
          .flatMap((variant) => pointValues(variantCost(benchmarks[0], variant, metric)))
          .map((each, at) => `${formatNs((each * height) / replay.height)} as ${at === 0 ? 'CL_R' : 'CL_RGBA'}`)
          .join(' and ');
      return {
        verdict: `One work-item handles each 8-bit pixel in ${listed(kernels.map(printable))}: packing four in a CL_RGBA texel would save ${amount}.`,
        fault: `One work-item handles each 8-bit pixel in ${listed(kernels.map(printable))}`,
        evidence: [
          { text: `The frame waits ${formatNs(computeNs)} for launches over ${replay.width}×${height} pixels.`, call },
          `On this device a kernel that only copies such a plane, and the wait for it, take ${took('kernel')}.`,
          writes > 0 && `Writing one takes ${took('write')}.`,
          reads > 0 && `Reading one takes ${took('read')}.`,
          `${isHeavy ? '' : 'The kernel’s arithmetic may gain as the copy does, or nothing, and the range holds both. '}A kernel that filters or reads neighbours must unpack them.`,
        ],
        parts: ['compute', 'transfer'],
        // Of a kernel that does far more than copy, the format is known to account only for its accesses.
        ...(isHeavy && { aboutNs: accessesNs }),
        ...packPixelsCode({ ...replay, height }),
      };
    });
  },
};
