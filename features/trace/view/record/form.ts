// The form for recording a paused program, as typed, and what it means.
import { messageOf } from '~/core/errors';
import type { WindowOptions } from '~/core/session/trace/launch';
import { parseTraceOptions } from '../../analysis/options';

export const FIRST_FORM = { duration: '5s', frameKernel: '', budget: '', limit: '', pinsClocks: false, capture: false };

export type RecordForm = typeof FIRST_FORM;
export type TypedField = Exclude<keyof RecordForm, 'pinsClocks' | 'capture'>;

export function optionsOf(form: RecordForm): WindowOptions {
  const given = (field: TypedField): string | undefined => form[field].trim() || undefined;
  return {
    duration: given('duration'),
    frameKernel: given('frameKernel'),
    budget: given('budget'),
    limit: given('limit'),
    governor: form.pinsClocks ? 'performance' : undefined,
    ...(form.capture && { capture: true }),
  };
}

export function formOf(options: WindowOptions): RecordForm {
  const { duration = '', frameKernel = '', budget = '', limit = '', governor, capture = false } = options;
  return { duration, frameKernel, budget, limit, pinsClocks: governor !== undefined, capture };
}

/** Each field is tried by itself, with the parser of the command line. */
export function errorsOf(form: RecordForm): Partial<Record<TypedField, string>> {
  const errors: Partial<Record<TypedField, string>> = {};
  for (const field of ['duration', 'budget', 'limit'] as const) {
    try {
      parseTraceOptions({ command: ['any'], [field]: optionsOf(form)[field] });
    } catch (error) {
      errors[field] = messageOf(error);
    }
  }
  return errors;
}
