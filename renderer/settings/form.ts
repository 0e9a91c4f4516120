import { messageOf } from '~/core/errors';
import { EMPTY_FORMS, type Forms } from '~/core/forms';
import type { ExperimentInfo } from '~/core/session/schema';
import { DEFAULTS, parseRunOptions, type RunOptions } from '~/core/settings';
import { parseFrame } from '~/core/units/frame';

/** The run settings as they stand in the dialog. */
export type Form = Forms['run'];

export type FormErrors = Partial<Record<'experiments' | 'sizes' | 'frameSize' | 'budget' | 'sustain', string>>;

const DEFAULT_FRAME = parseFrame(DEFAULTS.frame);
export const DEFAULT_FRAME_SIZE = `${DEFAULT_FRAME.width}x${DEFAULT_FRAME.height}`;

export const DEFAULT_FORM = EMPTY_FORMS.run;

export function isTicked({ ticks, quick }: Form, { name, slow }: ExperimentInfo): boolean {
  return ticks[name] ?? !(quick && slow);
}

export function defaultSizes({ quick }: Form): string {
  return quick ? DEFAULTS.quickSizes : DEFAULTS.sizes;
}

/** Picking a pixel format asks for a frame, as typing a size does. */
export function frameOption({ frameSize, pixelFormat }: Form): string | undefined {
  if (frameSize.trim() === '' && pixelFormat === DEFAULT_FRAME.format) return undefined;
  const { width, height, format } = parseFrame(frameSize.trim() || DEFAULT_FRAME_SIZE, pixelFormat);
  return `${width}x${height}:${format}`;
}

function selection(form: Form, catalog: readonly ExperimentInfo[]): Pick<RunOptions, 'experiments' | 'variants'> {
  const experiments = catalog.filter((experiment) => isTicked(form, experiment));
  const offered = [...new Set(experiments.flatMap(({ variants }) => variants.map(({ name }) => name)))];
  const variants = offered.filter((name) => !form.omittedVariants.includes(name));
  return {
    experiments: experiments.map(({ name }) => name),
    variants: variants.length < offered.length ? variants.join(',') : undefined,
  };
}

/** Gives the form as the command line's options. The form must be free of errors. */
export function optionsOf(form: Form, catalog: readonly ExperimentInfo[]): RunOptions {
  return {
    ...selection(form, catalog),
    quick: form.quick,
    sizes: form.sizes.trim() || undefined,
    frame: frameOption(form),
    budget: form.budget.trim() || undefined,
    cpus: form.cpus.trim() || undefined,
    governor: form.governor ?? undefined,
    sustain: form.sustain.trim() || undefined,
  };
}

/** Puts each field through the command line's own parser, alone, so that an error lands beside its field. */
export function errorsOf(form: Form, catalog: readonly ExperimentInfo[]): FormErrors {
  const errors: FormErrors = {};
  const check = (field: keyof FormErrors, options: () => RunOptions): void => {
    try {
      parseRunOptions(options(), catalog);
    } catch (error) {
      errors[field] = messageOf(error);
    }
  };
  check('sizes', () => ({ sizes: form.sizes.trim() || undefined }));
  check('frameSize', () => ({ frame: frameOption(form) }));
  check('budget', () => ({ budget: form.budget.trim() || undefined }));
  check('sustain', () => ({ sustain: form.sustain.trim() || undefined }));
  const { experiments, variants } = selection(form, catalog);
  if (experiments?.length === 0) errors.experiments = 'Tick at least one experiment.';
  else if (variants === '') errors.experiments = 'Tick at least one variant.';
  return errors;
}
