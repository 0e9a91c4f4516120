// The frames and ranges that a program marked itself.
import * as z from 'zod';
import { orNull } from '~/core/errors';
import { NONE, type TraceTables } from './tables';

/** A range's row of `texts`, as JSON. */
export const rangeFactsSchema = z.object({ range: z.string() });

/** The name of a row of `marks`. It is empty for a frame. */
export function rangeName({ marks, texts }: TraceTables, mark: number): string {
  const text = texts[marks.name[mark] ?? NONE];
  if (text === undefined) return '';
  return rangeFactsSchema.safeParse(orNull(() => JSON.parse(text))).data?.range || '(no name)';
}

/** Whether a row of `marks` is a range whose end is in the trace. */
export function isEndedRange({ marks }: TraceTables, mark: number): boolean {
  return marks.name[mark] !== NONE && marks.durationNs[mark]! >= 0;
}
