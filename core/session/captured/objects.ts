// The objects of a captured frame. An object's number is its place in the frame's `objects`.
import * as z from 'zod';

export const index = z.int().nonnegative();
export const size = z.int().nonnegative();
export const triple = z.tuple([size, size, size]);

/** Some bytes, named by their SHA-256 in hexadecimal. Equal bytes are stored once. */
export const contentsSchema = z.object({ hash: z.string().regex(/^[0-9a-f]{64}$/), bytes: size });

const memory = {
  /** OpenCL's memory flags, as the program gave them. */
  flags: size,
  /** The largest power of two, up to 4096, that divided the host's address. It is null without one. */
  hostAlignment: size.nullable(),
  /** The program imported it or shared it with another API. It is replayed as plain memory. */
  imported: z.boolean(),
  /** What it holds when it comes to be, with no padding between rows. It is null if that is undefined, or its parent's. */
  contents: contentsSchema.nullable(),
};

export const capturedObjectSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('queue'), outOfOrder: z.boolean() }),
  z.object({ kind: z.literal('buffer'), bytes: size, ...memory }),
  z.object({ kind: z.literal('sub-buffer'), parent: index, offset: size, bytes: size, flags: size }),
  z.object({
    kind: z.literal('image'),
    /** The type, the order and the data type are OpenCL's own constants. */
    type: size,
    order: size,
    dataType: size,
    pixelBytes: size,
    /** Its extent in pixels, as a region that covers it would give it. */
    region: triple,
    /** The pitches that it was made with, or 0. */
    rowPitch: size,
    slicePitch: size,
    /** The buffer or image whose memory it uses. */
    parent: index.nullable(),
    ...memory,
  }),
  /** Coarse-grained shared virtual memory. */
  z.object({ kind: z.literal('svm'), bytes: size, ...memory }),
  z.object({ kind: z.literal('sampler'), normalized: z.boolean(), addressing: size, filter: size }),
  z.object({
    kind: z.literal('program'),
    origin: z.enum(['source', 'binary', 'il', 'linked']),
    /** The source as UTF-8, the binary or the intermediate language. A linked program has none. */
    code: contentsSchema.nullable(),
    /** The source of a program that came from a binary, where that is known. Other devices build from it. */
    source: contentsSchema.nullable(),
    /** The options of its build, its compilation or its link. */
    options: z.string(),
    /** It was only compiled, and is among a linked program's inputs. */
    compiledOnly: z.boolean(),
    /** The headers that its source includes, by the name that it uses. */
    headers: z.array(z.object({ name: z.string(), code: contentsSchema })),
    inputs: z.array(index),
  }),
  /** One object stands for all the program's kernel objects of one name and program. */
  z.object({ kind: z.literal('kernel'), program: index, name: z.string() }),
]);

export type Contents = z.infer<typeof contentsSchema>;
export type CapturedObject = z.infer<typeof capturedObjectSchema>;
