// The workbench's fields, as the options of a kernel.
import { windowMessage } from '~/core/diagnostics/refusal';
import { checkKernelOptions } from '../analysis/check';
import type { Parameter } from '../analysis/inspection';
import type { KernelOptions } from '~/core/session/kernel-options';
import { checkOverride } from '../analysis/plan-arguments';

type Named = Pick<Parameter, 'name'>;

/** Leaves out blank options and fixes the order of the rest, so that two sets can be compared as text. */
export function tidied(options: KernelOptions): KernelOptions {
  const text = (typed?: string): string | undefined => typed?.trim() || undefined;
  const list = (typed: string[]): string[] | undefined => (typed.length > 0 ? typed : undefined);
  return {
    source: options.source,
    path: options.path,
    name: text(options.name),
    global: text(options.global),
    args: list((options.args ?? []).filter((override) => valueIn(override).trim() !== '').sort()),
    defines: list((options.defines ?? []).flatMap((define) => text(define) ?? [])),
    buildOptions: text(options.buildOptions),
    local: text(options.local),
    alsoLocal: text(options.alsoLocal),
    unchecked: list([...(options.unchecked ?? [])].sort()),
    frameArgs: text(options.frameArgs),
    exhaustive: options.exhaustive || undefined,
    fastMaths: options.fastMaths || undefined,
    traced: options.traced,
  };
}

export function isSame(a: KernelOptions, b: KernelOptions): boolean {
  const textOf = (options: KernelOptions): string =>
    JSON.stringify({ ...tidied(options), traced: [options.traced?.call, Boolean(options.traced?.captured)] });
  return textOf(a) === textOf(b);
}

function valueIn(override: string): string {
  return override.slice(override.indexOf('=') + 1);
}

export function isFor(override: string, { name }: Named, index: number): boolean {
  return [name, String(index)].includes(override.split('=', 1).join().trim());
}

/** What is typed for a parameter; empty for its default. */
export function overrideOf({ args = [] }: KernelOptions, parameter: Named, index: number): string {
  return valueIn([...args].reverse().find((override) => isFor(override, parameter, index)) ?? '');
}

export function withOverride({ args = [] }: KernelOptions, parameter: Named, index: number, value: string): string[] {
  return [...args.filter((override) => !isFor(override, parameter, index)), `${parameter.name || index}=${value}`];
}

/** An image keeps the format that was typed, which a raw file does not tell. */
export function withFile(value: string, path: string): string {
  const format = /^\s*(image(?::(?!file:|random|zeros|ramp|all=|[^:]*\.\.)[^:]+)*)/i.exec(value)?.[1];
  return [format, 'file', path].filter(Boolean).join(':');
}

/** Overrides of parameters that are gone have no field, so they must have no effect. They return with their names. */
export function forParameters(options: KernelOptions, parameters: readonly Named[]): KernelOptions {
  const exists = (text: string): boolean => parameters.some((each, index) => isFor(text, each, index));
  return { ...options, args: options.args?.filter(exists), unchecked: options.unchecked?.filter(exists) };
}

export function overrideError(parameter: Parameter, value: string): string | undefined {
  if (value.trim() === '')
    return parameter.byDefault ? undefined : `${parameter.name} has no default: give it a value.`;
  try {
    checkOverride(parameter, value);
    return undefined;
  } catch (error) {
    return windowMessage(error);
  }
}

/** Puts fields through the command line's own parser. Give it one at a time for the error beside that field. */
export function errorIn(fields: Partial<KernelOptions>): string | undefined {
  try {
    checkKernelOptions(tidied({ source: ';', ...fields }));
    return undefined;
  } catch (error) {
    return windowMessage(error);
  }
}
