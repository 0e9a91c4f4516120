// Where in the program a call was made.
import * as z from 'zod';

const placeSchema = z.object({
  function: z.string().nullable(),
  file: z.string().nullable(),
  line: z.number().int().nullable(),
});

/** The `runtime` only passes calls on: the C and C++ libraries, an interpreter, or a thin wrapper of OpenCL's own calls. */
const ownerSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['user', 'runtime']) }),
  z.object({ kind: z.literal('library'), name: z.string(), isKnown: z.boolean() }),
]);

/** One frame of a call stack, which is a row of `texts` as JSON. */
export const stackFrameSchema = z
  .object({
    /** The path of the program or library, its build id in hexadecimal, and the return address as that file numbers it. */
    module: z.string(),
    buildId: z.string(),
    address: z.number(),
    /** It is a frame of an interpreted script, which has a place and no address. */
    script: z.boolean(),
    /** What the address stands for, with the innermost inlined function first. It is absent until it is resolved. */
    places: z.array(placeSchema.extend({ owner: ownerSchema.optional() })),
  })
  .partial();

const ownPlaceSchema = z.object({
  /** The file name of the program or library. */
  module: z.string().nullable(),
  ...placeSchema.shape,
  /** The end of `file`, with as many folders as tell it from the trace's other files. */
  shortFile: z.string().nullable(),
  /** The return address within `module`, where the line is unknown. */
  address: z.number().nullable(),
});

/** The innermost place in the user's own code that led to a call. What is unknown is null. */
export const siteSchema = z.object({
  ...ownPlaceSchema.shape,
  /** The library that made the OpenCL call, such as "OpenCV". It is null if the user's own code did. */
  library: z.string().nullable(),
  /** The function by which the user's code entered that library, such as "cv::medianBlur". */
  entry: z.string().nullable(),
  /** The user's code called this other library, or is this application, which in turn called `library`. */
  through: z.string().optional(),
  /** The nearest places in the user's code that led there, the innermost first. */
  callers: z.array(ownPlaceSchema),
});

/** A session keeps the sites of the calls that its summary and its patterns refer to. `calls` are rows of that table. */
export const keptSitesSchema = z.array(z.object({ calls: z.array(z.number().int()), site: siteSchema }));

const tracedModuleSchema = z.object({ path: z.string(), buildId: z.string(), addresses: z.array(z.number()) });

/** What the traced machine's files say of some return addresses. `places` follows `addresses`, or is empty. */
export const resolvedSchema = z.object({
  modules: z.array(tracedModuleSchema.extend({ places: z.array(z.array(placeSchema)) })),
  /** Why lines are missing that the program was built with. */
  lacks: z.array(z.enum(['no-tool', 'changed', 'timeout', 'failed'])),
});

/** The addresses that are to be resolved. The program started at `startedMs`, by its machine's calendar clock. */
export interface Unresolved {
  modules: TracedModule[];
  startedMs: number;
}

export type TracedModule = z.infer<typeof tracedModuleSchema>;
export type Resolved = z.infer<typeof resolvedSchema>;
export type Owner = z.infer<typeof ownerSchema>;
export type Place = z.infer<typeof placeSchema>;
export type OwnPlace = z.infer<typeof ownPlaceSchema>;
export type StackFrame = z.infer<typeof stackFrameSchema>;
export type Site = z.infer<typeof siteSchema>;
export type KeptSites = z.infer<typeof keptSitesSchema>;

/** Gives the site of a call that the summary or a pattern refers to, without the trace's tables. */
export function keptSite({ sites }: { sites: KeptSites }, call: number | undefined): Site | null {
  return call === undefined ? null : (sites.find(({ calls }) => calls.includes(call))?.site ?? null);
}
