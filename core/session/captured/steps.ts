// The steps of a captured frame: the calls that do something, in the order in which they began.
import * as z from 'zod';
import { contentsSchema, index, size, triple } from './objects';

const sizes = z.array(size).min(1).max(3);

/** A kernel's argument, as it was at a launch. `offset` is that of a pointer into shared virtual memory. */
const argumentSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('value'), hex: z.string().regex(/^([0-9a-f]{2})+$/) }),
  z.object({ kind: z.literal('object'), object: index, offset: size }),
  z.object({ kind: z.literal('local'), bytes: size }),
  z.object({ kind: z.literal('null') }),
]);

/** Where a transfer begins in a memory object. For an image the origin is in pixels, and the pitches are 0. */
const placeSchema = z.object({ memory: index, origin: triple, rowPitch: size, slicePitch: size });

/** A plain range of a buffer is the region [bytes, 1, 1]. `isRect` says that the call was one for rectangles. */
const extent = { region: triple, isRect: z.boolean() };

/** The host's side of a transfer. Transfers from one array share `array`, which is a place in the frame's `hostArrays`. */
const hostSchema = z.object({ array: index, offset: size, rowPitch: size, slicePitch: size });

const step = {
  /** The row of the trace's `calls`. */
  call: index,
  thread: index,
  /** The host's time since its thread's previous step ended, less any pacing and the tracer's own work. */
  gapNs: z.number().nonnegative(),
  /** The steps of other threads that had returned before this one began, the last of each thread. */
  follows: z.array(index),
};

/** `waitsFor` holds the steps whose events are in the call's wait list. */
const command = { ...step, queue: index, waitsFor: z.array(index) };

/** `given` is what the host gave, and `got` what it got. Neither has padding. The bytes of `got` may be left unstored. */
export const stepSchema = z.discriminatedUnion('kind', [
  /** An object with no `create` step is there before the first step. */
  z.object({ kind: z.literal('create'), ...step, object: index }),
  z.object({ kind: z.literal('release'), ...step, object: index }),
  z.object({
    kind: z.literal('launch'),
    ...command,
    kernel: index,
    args: z.array(argumentSchema),
    global: sizes,
    local: sizes.nullable(),
    offset: sizes.nullable(),
  }),
  z.object({
    kind: z.literal('write'),
    ...command,
    blocking: z.boolean(),
    to: placeSchema,
    ...extent,
    host: hostSchema,
    given: contentsSchema,
  }),
  z.object({
    kind: z.literal('read'),
    ...command,
    blocking: z.boolean(),
    from: placeSchema,
    ...extent,
    host: hostSchema,
    got: contentsSchema.nullable(),
  }),
  z.object({ kind: z.literal('copy'), ...command, from: placeSchema, to: placeSchema, ...extent }),
  /** The pattern, or an image's colour, is in hexadecimal. */
  z.object({ kind: z.literal('fill'), ...command, to: placeSchema, region: triple, hex: z.string() }),
  z.object({
    kind: z.literal('map'),
    ...command,
    blocking: z.boolean(),
    flags: size,
    from: placeSchema,
    region: triple,
    got: contentsSchema.nullable(),
  }),
  /** `map` is the step that made the mapping. `given` is null if the host wrote nothing there. */
  z.object({ kind: z.literal('unmap'), ...command, map: index, given: contentsSchema.nullable() }),
  z.object({ kind: z.literal('migrate'), ...command, objects: z.array(index), flags: size }),
  z.object({ kind: z.enum(['marker', 'barrier']), ...command }),
  z.object({ kind: z.enum(['flush', 'finish']), ...step, queue: index }),
  /** A spin of polls and a wait for a callback are waits too. */
  z.object({ kind: z.literal('wait'), ...step, waitsFor: z.array(index) }),
  z.object({ kind: z.literal('user-event'), ...step }),
  z.object({ kind: z.literal('signal'), ...step, event: index }),
]);

export type Step = z.infer<typeof stepSchema>;
export type StepOf<Kind extends Step['kind']> = Step & { kind: Kind };
export type KernelArgument = z.infer<typeof argumentSchema>;
