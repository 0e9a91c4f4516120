// A source file as it was read, and what the window is told of it.
import * as z from 'zod';

export const MOST_FILE_BYTES = 4 * 2 ** 20;

/** `not-source` is a file that only the user may choose, since nothing shows that it is code. */
const REFUSALS = ['missing', 'denied', 'not-a-file', 'not-source', 'not-text', 'too-large', 'slow'] as const;
export type Refusal = (typeof REFUSALS)[number];

export interface ReadRequest {
  /** The first of these that is there is read. */
  paths: string[];
  /** The program or library that the file was compiled into, if it is on the same machine. */
  module: string | null;
  /** The user picked it, so it may have any name. */
  isChosen?: boolean;
}

export const readSchema = z.union([
  z.object({
    path: z.string().max(4096),
    text: z.string().max(MOST_FILE_BYTES),
    /** When it was last written or replaced, by its machine's calendar clock. */
    changedMs: z.number(),
    isNewerThanModule: z.boolean(),
  }),
  z.object({ refusal: z.enum(REFUSALS) }),
]);

export type Read = z.infer<typeof readSchema>;

/** Why a text may not be the one that was traced. */
export type Doubt = 'changed' | 'not-rebuilt' | 'shorter' | 'other-machine';

export interface FileText {
  path: string;
  text: string;
  /** The board that it was read from, or null for this machine. */
  board: string | null;
  doubt: Doubt | null;
  /** The user has said that it is the traced text, in spite of a doubt. */
  isVouchedFor?: boolean;
  /** This is the traced text, kept in memory. The file has another by now. */
  isEarlier?: boolean;
}

/** `on-board` is a file of a board that is not connected, and `no-file` is code that an interpreter was given as text. */
export type FileAnswer = FileText | { refusal: Refusal | 'on-board' | 'no-file' };

/** Compilers and Python end a line at LF, at CRLF and at a lone CR. */
export function withPlainBreaks(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}
