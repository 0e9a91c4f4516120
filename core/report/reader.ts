// Whom a report is for, and what they have picked to look at.
import type { Recording } from '../session/events';

export type Output = 'text' | 'markdown' | 'html' | 'window';

export const WINDOW: readonly Output[] = ['window'];
export const HTML: readonly Output[] = ['html'];
export const DOCUMENTS: readonly Output[] = ['text', 'markdown', 'html'];

/** A document has room for so much of a long table. */
export interface TableRoom {
  rows: number;
  nameCharacters: number;
}

export interface Reader {
  output: Output;
  room?: TableRoom;
  /** The session is saved in this file, if that is known. */
  file?: string;
  /** These are the values of the window's pickers, by name. */
  choices?: Record<string, string | number | undefined>;
  /** Only HTML has the session's tables, which some of its charts are drawn from. */
  recording?: Recording;
}

/** The window draws a picker, and makes the report anew when its value changes. Other outputs leave it out. */
export interface Picker {
  name: string;
  label: string;
  options: [value: string, caption: string][];
  value: string;
  /** The options stand side by side, and not in a menu. */
  buttons?: boolean;
}

/** The picker with the reader's choice as its value, if that is among the options. */
export function picked(reader: Reader, picker: Picker): Picker {
  const choice = reader.choices?.[picker.name]?.toString();
  return { ...picker, value: picker.options.find(([value]) => value === choice)?.[0] ?? picker.value };
}

export function captionOf({ options, value }: Picker): string {
  return options.find(([option]) => option === value)?.[1] ?? value;
}
