// The launch form, as typed, and what it means.
import { parse } from 'shell-quote';
import { InputError, messageOf } from '~/core/errors';
import { EMPTY_FORMS } from '~/core/forms';
import { quoted, shellWord } from '~/core/text';
import { DEVICE_TIMES_CHOICES, type TraceOptions } from '~/core/session/trace/launch';
import { hasMask, MASK } from '~/core/secrets';
import { parseTraceOptions } from '../../analysis/options';

export const EMPTY_FORM = EMPTY_FORMS.launch;

export type LaunchForm = typeof EMPTY_FORM;
type Errors = Partial<Record<keyof LaunchForm, string>>;

/** A backslash and what it escapes, or a quoted stretch. */
const QUOTED = /\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs;

/** Quotes and backslashes group words as in a shell. Nothing is expanded: `$HOME`, `*` and `#` stay as typed. */
export function splitArguments(text: string): string[] {
  if (/['"\\]/.test(text.replace(QUOTED, '')))
    throw new InputError('A quote is not closed, or a backslash ends the line.');
  // shell-quote expands or drops these wherever a shell would, so they reach it in single quotes.
  const literal = text.replace(new RegExp(`${QUOTED.source}|[$#*?]`, 'gs'), (piece) => {
    if (piece.startsWith('"')) return piece.replace(/\\.|\$/gs, (each) => (each === '$' ? '\\$' : each));
    if (piece.startsWith('\\')) return piece === "\\'" ? `"'"` : `'${piece.slice(1)}'`;
    return piece.length === 1 ? `'${piece}'` : piece;
  });
  return parse(literal).map((word) => {
    if (typeof word === 'string') return word;
    const sign = 'op' in word ? word.op : '#';
    throw new InputError(`No shell runs the program, so ${quoted(sign)} means nothing here. Quote it to pass it on.`);
  });
}

export function optionsOf(form: LaunchForm): TraceOptions {
  const given = (text: string): string | undefined => text.trim() || undefined;
  return {
    command: [form.program.trim(), ...splitArguments(form.arguments)],
    folder: given(form.folder),
    environment: form.environment.split('\n'),
    deviceTimes: form.timing,
    frameKernel: given(form.frameKernel),
    budget: given(form.budget),
    limit: given(form.limit),
    advice: form.advice,
    // A paused program is recorded, and captured, only when that is asked for.
    ...(!form.paused && { delay: given(form.delay), duration: given(form.duration) }),
    ...(form.capture && !form.paused && { capture: true }),
  };
}

export function formOf(options: TraceOptions): LaunchForm {
  const {
    command,
    folder = '',
    environment = [],
    frameKernel = '',
    budget = '',
    limit = '',
    delay = '',
    duration = '',
  } = options;
  return {
    ...{ ...EMPTY_FORM, folder, frameKernel, budget, limit, delay, duration },
    program: command[0] ?? '',
    arguments: command.slice(1).map(shellWord).join(' '),
    environment: environment.join('\n'),
    timing: DEVICE_TIMES_CHOICES.find((name) => name === options.deviceTimes) ?? EMPTY_FORM.timing,
    advice: options.advice !== false,
    capture: options.capture ?? false,
  };
}

/** Each field is tried by itself, with the parser of the command line. */
export function errorsOf(form: LaunchForm): Errors {
  const errors: Errors = {};
  for (const field of ['arguments', 'environment', 'budget', 'limit', 'delay', 'duration'] as const) {
    try {
      parseTraceOptions(optionsOf({ ...EMPTY_FORM, program: 'any', paused: form.paused, [field]: form[field] }));
    } catch (error) {
      errors[field] = messageOf(error);
    }
  }
  const retype = `Secrets are not kept. Type each again in place of ${MASK}.`;
  // A word that has the mask is quoted when the form is filled from a trace.
  if (!errors.arguments && [form.arguments, splitArguments(form.arguments).join(' ')].some(hasMask))
    errors.arguments = retype;
  if (form.environment.split('\n').some(hasMask)) errors.environment ??= retype;
  return errors;
}
