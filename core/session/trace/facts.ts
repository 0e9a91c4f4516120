// What a trace knows of a call or an object that fits no column. Each is a row of `texts`, as JSON.
import * as z from 'zod';
import type { TraceTables } from './tables';
import { orNull } from '../../errors';

const sizes = z.array(z.number()).max(3);

export const callFactsSchema = z
  .object({
    /** A launch's work sizes. `local` is absent where the driver chooses. */
    global: sizes,
    local: sizes,
    globalOffset: sizes,
    /** The part of an image or a rectangle that a transfer covers. */
    origin: sizes,
    region: sizes,
    /** Where a copy reads. `offset` and `origin` are where it writes. */
    sourceOffset: z.number(),
    sourceOrigin: sizes,
    /** A build's options. */
    options: z.string(),
    /** The start of the log of a build that failed. */
    log: z.string(),
    /** A fill's pattern, or the whole of a kernel's argument of more than eight bytes, in hexadecimal. */
    hex: z.string(),
    /** A kernel's argument has a size and no value: it is local memory, or a null buffer. */
    noValue: z.boolean(),
    /** Whether a large upload's source held what it did at the last upload from there, as far as a sample shows. */
    unchanged: z.boolean(),
    /** What a call that may import memory did import. A handle is a dma-buf, or another API's memory. */
    imports: z.enum(['nothing', 'host', 'handle']),
  })
  .partial();

export const objectFactsSchema = z
  .object({
    /** A kernel's name. */
    name: z.string(),
    /** What the driver said of a kernel after the launch `call`. One kernel object has this for all that are like it. */
    resources: z.object({
      call: z.number().int(),
      privateBytes: z.number().optional(),
      localBytes: z.number().optional(),
      spillBytes: z.number().optional(),
      preferredMultiple: z.number().optional(),
      mostGroupItems: z.number().optional(),
      requiredLocal: sizes.optional(),
    }),
    /** Where a program came from, and its text if that was source. */
    origin: z.enum(['source', 'binary', 'il', 'built-in', 'linked']),
    source: z.string(),
    /** A 64-bit hash, in hexadecimal, of the first binary or the intermediate language that a program was made from. */
    digest: z.string(),
    /** The programs that were linked: rows of `objects`. */
    inputs: z.array(z.number().int()),
    /** The headers that a program was compiled with: the name that includes each, and the row of `texts` with its source. */
    headers: z.array(z.object({ name: z.string(), text: z.number().int() })),
    /** A program that has headers, or was made before a window, has its origin and source in this row of `texts`. */
    sourceText: z.number().int(),
    /** The options of a program's last build before a window. */
    options: z.string(),
    /** What a kernel's arguments were when a window opened: rows of `details`, and whether each is an SVM pointer. */
    earlierArguments: z.array(z.object({ detail: z.number().int(), svm: z.boolean() })),
    /** Where a sub-buffer that was made before a window begins in its parent. */
    offset: z.number(),
    /** Memory that was imported or shared with a graphics API before a window. */
    imported: z.boolean(),
    /** The maps of this memory that were open when a window opened: rows of `details`. */
    openMaps: z.array(z.number().int()),
    /** A queue's device: an index into the trace's `devices`. */
    device: z.number().int(),
    /** An image's type and format are OpenCL's own constants, and its sides are in pixels. */
    image: z.object({
      type: z.number(),
      order: z.number(),
      dataType: z.number(),
      width: z.number(),
      height: z.number(),
      depth: z.number(),
    }),
  })
  .partial();

export type CallFacts = z.infer<typeof callFactsSchema>;
export type ObjectFacts = z.infer<typeof objectFactsSchema>;

export function digestText(digest: bigint): string {
  return digest.toString(16).padStart(16, '0');
}

function parsed<Facts>(schema: z.ZodType<Facts>, text: string | undefined): Facts {
  return orNull(() => schema.parse(JSON.parse(text ?? '{}'))) ?? schema.parse({});
}

/** These functions parse the text each time, and give no facts for a missing or damaged text. */
export function detailFacts({ details, texts }: TraceTables, detail: number): CallFacts {
  return parsed(callFactsSchema, texts[details.text[detail] ?? -1]);
}

export function callFacts(tables: TraceTables, call: number): CallFacts {
  return detailFacts(tables, tables.calls.detail[call] ?? -1);
}

export function textFacts({ texts }: Pick<TraceTables, 'texts'>, text: number): ObjectFacts {
  return parsed(objectFactsSchema, texts[text]);
}

export function objectFacts({ objects, texts }: TraceTables, object: number): ObjectFacts {
  const facts = parsed(objectFactsSchema, texts[objects.text[object] ?? -1]);
  return facts.sourceText === undefined ? facts : { ...parsed(objectFactsSchema, texts[facts.sourceText]), ...facts };
}

/** The maps that were open when a window opened, as rows of `objects` and of `details`. */
export function openMaps(tables: TraceTables): { object: number; detail: number }[] {
  const { createdBy, text } = tables.objects;
  const maps = [];
  for (let object = 0; object < createdBy.length; object++) {
    if (createdBy[object] !== -1 || !tables.texts[text[object] ?? -1]?.includes('"openMaps"')) continue;
    for (const detail of objectFacts(tables, object).openMaps ?? []) maps.push({ object, detail });
  }
  return maps;
}
