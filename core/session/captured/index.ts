// A captured frame is one of a program's frames as data, which can be played on any device.
import * as z from 'zod';
import { capturedObjectSchema, contentsSchema, index, size } from './objects';
import { stepSchema } from './steps';

export const capturedFrameSchema = z.object({
  /** The frame's number in its trace, from 1. */
  number: z.int().positive(),
  objects: z.array(capturedObjectSchema),
  /** The host's arrays that transfers use, each with the alignment of its start, up to 4096. */
  hostArrays: z.array(z.object({ bytes: size, alignment: size })),
  steps: z.array(stepSchema),
  /** The frame begins at this step. Those before it lead from the objects' contents to the frame, and are not timed. */
  firstStep: index,
  /** The host's time after the last step, less any pacing. */
  tailNs: z.number().nonnegative(),
  /** What memory held after the last step, where the frame's results stay on the device. */
  results: z.array(z.object({ memory: index, got: contentsSchema })),
  /** What the frame does that could not be captured, so that a replay leaves it out. */
  omissions: z.array(z.object({ call: index.nullable(), what: z.string() })),
});

export type CapturedFrame = z.infer<typeof capturedFrameSchema>;

/** A frame with the bytes that it refers to, by their hash. */
export interface Capture {
  frame: CapturedFrame;
  contents: ReadonlyMap<string, Uint8Array>;
}
