// The user's own kernel, and how to run it.
import * as z from 'zod';
import { siteSchema } from './trace/sites';

export const MOST_LONGER = 4;

const sizes = z.array(z.int().nonnegative());

const tracedOriginSchema = z.object({
  /** This is the trace's `startedAt`. */
  trace: z.string(),
  /** This is the row of a launch in the trace's `calls`, and `site` its place in the user's program. */
  call: z.int(),
  site: siteSchema.nullable(),
  /** With a capture, this is the time of a frame in the trace, less its pacing. */
  frameNs: z.number().nonnegative().optional(),
  /** Without a capture, this is the local size that the program gives. */
  local: sizes.optional(),
  /** Present if it runs in the trace's captured frame, which launches it so. The other options then add to these. */
  captured: z
    .object({ buildOptions: z.string(), global: sizes, local: sizes.nullable(), args: z.array(z.string()) })
    .optional(),
});

/** The options are as the user typed them, on the command line or in the window. */
export const kernelOptionsSchema = z.strictObject({
  source: z.string(),
  /** The file that it came from. Its folder is searched for #include. */
  path: z.string().optional(),
  /** The kernel's name is needed only where the source has several kernels. */
  name: z.string().optional(),
  /** The global size, such as 1920x1080. Any size may be arithmetic on -D names: 1920/VECx1080. */
  global: z.string().optional(),
  /** Each is NAME=VALUE, and overrides one argument's default. */
  args: z.array(z.string()).optional(),
  /** Each is NAME=1,2,4. */
  defines: z.array(z.string()).optional(),
  buildOptions: z.string().optional(),
  /** The local sizes to try, such as 8x8,16x4, in place of all that are legal. */
  local: z.string().optional(),
  /** One more local size, such as the one that the program uses now. It is the first to run, and always a finalist. */
  alsoLocal: z.string().optional(),
  /** Outputs, by name or index, that may rightly differ between configurations. */
  unchecked: z.array(z.string()).optional(),
  /** For `frame`: the arguments that are its input and output, such as src,dst. */
  frameArgs: z.string().optional(),
  /** Measures every configuration in full, and drops none early. */
  exhaustive: z.boolean().optional(),
  /** Also tries the options for faster maths. */
  fastMaths: z.boolean().optional(),
  /** The user has asked so many times to measure for longer what cannot be told. */
  longer: z.int().min(1).max(MOST_LONGER).optional(),
  /** Present if the kernel came from a trace. */
  traced: tracedOriginSchema.optional(),
});

export type KernelOptions = z.infer<typeof kernelOptionsSchema>;

export type TracedOrigin = z.infer<typeof tracedOriginSchema>;

/** This stands for the source of a captured kernel that has none. */
export const BINARY_ONLY = '/* The capture has this kernel only as a binary or as IL. */';

/** An anonymous copy has this in place of each kernel's source. */
export const NO_SOURCE = '/* The source is left out of this session. */';
