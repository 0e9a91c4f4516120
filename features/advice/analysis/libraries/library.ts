// What advice knows of a library. A new one is a file in this folder and a line in apply.ts.
import type { Site } from '~/core/session/trace/sites';
import type { Dialect } from '~/features/tune/analysis/launch-code';
import type { Traced } from '../rule';
import type { Snippet } from '../snippets/snippet';

/** A remedy is chosen from what the rule traced, and from the place where the user's code entered the library. */
export interface Case extends Traced {
  site: Site;
  /** The library's name, the function by which it was entered, and the kernel's name. Each may be empty. */
  library: string;
  entry: string;
  kernel: string;
  inWindow: boolean;
}

export interface Remedy {
  /** This is an imperative clause, which follows the rule's `fault` in the verdict. */
  text: string;
  /**
   * This says how much of the rule's saving it reaches. With `all` it is the very change that was measured. With `part`
   * the saving is only a bound. With `none` the user can change nothing, and `text` says so.
   */
  reach: 'all' | 'part' | 'none';
  /** It needs no change to the code that calls the library, so it holds where that is another library's. */
  isSetting?: boolean;
  /** The whole remedy is this NAME=VALUE in the program's environment. */
  variable?: string;
}

/** The rule's own advice holds, since it is about something that the user's code decides. */
export const AS_IT_IS = 'as it is';

/** The keys are rules' names. A missing or undefined answer falls back to that for any library. */
export type Remedies = Partial<Record<string, (found: Case) => Remedy | typeof AS_IT_IS | undefined>>;

export interface Library {
  /** The name is that of a site's `library`. */
  name: string;
  remedies: Remedies;
  /** Some of its functions only pass on the user's own decisions, so a rule's advice holds there, in other words. */
  wrappers?: {
    has(entry: string): boolean;
    remedies: Remedies;
    /** This pairs OpenCL's names with the library's. */
    words?: Record<string, string>;
    samples?: Partial<Record<string, (found: Case) => Snippet | undefined>>;
    launch?: Dialect;
  };
}

export const all = (text: string): Remedy => ({ text, reach: 'all' });
export const part = (text: string): Remedy => ({ text, reach: 'part' });
export const none = (text: string): Remedy => ({ text, reach: 'none' });
export const setting = (remedy: Remedy): Remedy => ({ ...remedy, isSetting: true });
