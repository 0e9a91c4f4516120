// A traced kernel's parameters, read from its source with no driver at hand.
import { orNull } from '~/core/errors';
import type { RecordedTrace } from '~/core/session/trace/header';
import { objectFacts } from '~/core/session/trace/facts';
import { NONE } from '~/core/session/trace/tables';
import { definesIn } from './build-options';
import { Declarations, type Declared } from './declarations';
import { sourcesOf } from './from-trace';
import { flatten, preprocess } from './preprocess';

/** The source is read with none of the driver's own macros and with all. Null unless both give the same parameters. */
export function parametersIn(source: string, options: string, kernel: string): Declared[] | null {
  const lines = flatten(source, () => null);
  const [without, withAll] = [false, true].map((driverDefines) =>
    new Declarations(preprocess(lines, definesIn(options), { driverDefines }), () => null).parametersOf(kernel),
  );
  // A kernel that only one reading has was launched, so that reading is the true one.
  if (!without || !withAll) return without ?? withAll ?? null;
  const spelt = (parameters: Declared[]): string => JSON.stringify(parameters.map(({ name }) => name));
  if (spelt(without) !== spelt(withAll)) return null;
  return without.map((each, at) => (each.base === withAll[at]!.base ? each : { ...each, layout: null }));
}

/** `kernel` is a row of `objects`. Gives null for a program that came from a binary, unless its source is `found`. */
export function tracedParameters(trace: RecordedTrace, kernel: number, found?: string): Declared[] | null {
  const { parent, createdBy } = trace.tables.objects;
  const { name = '' } = objectFacts(trace.tables, kernel);
  const units = orNull(() => sourcesOf(trace, parent[kernel] ?? NONE, createdBy[kernel] ?? NONE, found)) ?? [];
  for (const { source, options } of units) {
    const parameters = parametersIn(source, options, name);
    if (parameters) return parameters;
  }
  return null;
}
