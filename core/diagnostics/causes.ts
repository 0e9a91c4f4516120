// An error that another layer must act on carries its cause as a code and fields, so that nobody reads its message.

/** Shell commands that are run together, and the line that introduces them. */
export interface CommandBlock {
  caption: string;
  commands: string[];
}

/** What the window offers as a button beside a failure. */
export type Remedy = 'doctor';

export type Cause =
  /** The message names an option or a command, and `text` is what the window says in its place. */
  | { code: 'in-window'; text: string; remedy?: Remedy }
  /** An OpenCL call returned an error. */
  | { code: 'call-failed'; call: string }
  /** A governor's file did not read back what was written, as when a daemon overwrites it at once. */
  | { code: 'overwritten' }
  /** The user may not do this, but root could by hand. The message ends with the `blocksText` of these. */
  | { code: 'needs-root'; blocks: CommandBlock[] };

export function blocksText(blocks: readonly CommandBlock[]): string {
  return blocks.map(({ caption, commands }) => [`\n${caption}`, ...commands].join('\n  ')).join('');
}

export function withCause<Failure extends Error>(error: Failure, cause: Cause | undefined): Failure {
  return cause ? Object.assign(error, { codedCause: cause }) : error;
}

export function codedCause(error: unknown): Cause | undefined {
  return (error as { codedCause?: Cause } | null)?.codedCause;
}
