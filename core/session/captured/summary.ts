// What session.json says of a capture, so that a report need not read it.
import * as z from 'zod';
import { size } from './objects';

const NO_CAPTURE_REASONS = {
  'no-commands': 'the program enqueued nothing while it could be captured',
  'too-short': 'the program ended before a whole frame was captured',
  'too-large': "the frame's data are over the limit for a capture",
  'no-memory': 'the tracer had no memory for its data',
  protected: 'the program uses protected memory, which cannot be read',
  unfinished: 'a command did not end while the tracer waited for it',
  unreadable: 'the captured data could not be read back',
  unsound: 'its calls could not be made into a frame that is safe to replay',
  'left-out': 'this copy leaves it out',
  lost: 'the file that held it was gone or damaged when this one was saved',
};

export type NoCaptureCause = keyof typeof NO_CAPTURE_REASONS;

export const captureSummarySchema = z.discriminatedUnion('state', [
  z.object({
    state: z.literal('captured'),
    /** The frame's number, from 1. */
    frame: size,
    /** It is set once the frames have been marked in another way, and is the busy time of those that the capture is one of. */
    formerFrameNs: z.number().nonnegative().optional(),
    /** These count what the frame itself enqueues, without its lead-in. */
    commands: size,
    launches: size,
    kernels: size,
    memoryObjects: size,
    /** The stored contents, before compression. */
    bytes: size,
    /** So many memory objects were imported, and are replayed as plain memory. */
    imported: size,
    /** So many programs have no source, so only their own driver may take them. */
    binaries: size,
    /** What a replay leaves out, and how often. */
    omissions: z.array(z.object({ what: z.string(), count: size })),
  }),
  z.object({
    state: z.literal('none'),
    cause: z.enum(Object.keys(NO_CAPTURE_REASONS) as NoCaptureCause[]),
    /** What was wrong with an unsound frame. */
    fault: z.string().optional(),
  }),
]);

export type CaptureSummary = z.infer<typeof captureSummarySchema>;

/** Gives the end of a sentence. */
export function noCaptureReason(cause: NoCaptureCause): string {
  return NO_CAPTURE_REASONS[cause];
}
