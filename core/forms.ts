// The window's forms, as typed. They outlive the page, and in part the program.
// A field that another version wrote in another way takes its default, and the other fields are kept.
import * as z from 'zod';
import { deviceSchema } from './device';
import { maskSecrets } from './secrets';
import { DEFAULTS } from './settings';
import { DEVICE_TIMES_CHOICES } from './session/trace/launch';
import { parseFrame, PIXEL_FORMATS } from './units/frame';

const typed = z.string().max(100_000).catch('');
const names = z.array(z.string().max(1000)).max(1000).catch([]);

const runFormSchema = z.object({
  /** This holds only the experiments that the user has ticked or unticked. */
  ticks: z.record(z.string(), z.boolean()).catch({}),
  /** The unticked variants are stored, so that every variant that the engine offers starts out ticked. */
  omittedVariants: names,
  quick: z.boolean().catch(false),
  /** An empty text means the default. */
  sizes: typed,
  /** An empty text means `sizes` if any are typed, or else each experiment's own default. */
  frameSize: typed,
  pixelFormat: z.enum(PIXEL_FORMATS).catch(parseFrame(DEFAULTS.frame).format),
  budget: typed.unwrap().catch(DEFAULTS.budget),
  cpus: typed,
  governor: z.enum(['performance', 'compare']).nullable().catch(null),
  /** An empty text means the default. */
  sustain: typed,
});

const launchFormSchema = z.object({
  program: typed,
  arguments: typed,
  folder: typed,
  environment: typed,
  /** The names of the variables that `environment` held when clgauge last ended. */
  forgottenVariables: names,
  timing: z.enum(DEVICE_TIMES_CHOICES).catch('auto'),
  frameKernel: typed,
  budget: typed,
  limit: typed,
  delay: typed,
  duration: typed,
  paused: z.boolean().catch(false),
  advice: z.boolean().catch(true),
  capture: z.boolean().catch(false),
});

export const formsSchema = z.object({
  run: runFormSchema.catch(runFormSchema.parse({})),
  launch: launchFormSchema.catch(launchFormSchema.parse({})),
  /** The names of the banners that are folded. */
  folded: names,
  /** Null means the default device. Numbers change with the drivers, so they only tell identical devices apart. */
  device: deviceSchema.pick({ index: true, name: true, platform: true }).nullable().catch(null),
});

export type Forms = z.infer<typeof formsSchema>;

export const EMPTY_FORMS = formsSchema.parse({});

/** Gives what may be written to disk: no option that would change governors, and no value that may be a secret. */
export function lastingPart({ run, launch, folded, device }: Forms): Forms {
  // A line with nothing but signs after its name may be the padded end of a pasted key.
  const variables = launch.environment.match(/(?<=^\s*)[A-Za-z_]\w*(?==(?!=*$))/gm);
  return {
    run: { ...run, governor: null },
    launch: {
      ...launch,
      program: maskSecrets(launch.program),
      arguments: maskSecrets(launch.arguments),
      environment: '',
      // A program's data are stored only when that is asked for anew.
      capture: false,
      paused: false,
      forgottenVariables: variables ?? launch.forgottenVariables,
    },
    folded,
    device,
  };
}
