// An error is thrown far from its reader. One that names an option or a command therefore has a sentence for each reader.
import { InputError, messageOf } from '../errors';
import { codedCause, withCause, type Remedy } from './causes';

export type Sentence = (inWindow: boolean) => string;

/** Its message is the terminal's sentence. The window's travels as its cause, with the `remedy` to offer as a button. */
export function refusal(sentence: Sentence, Kind: new (message: string) => Error = InputError, remedy?: Remedy): Error {
  return withCause(new Kind(sentence(false)), { code: 'in-window', text: sentence(true), remedy });
}

/** Gives null for an error that has one sentence for all. */
export function windowText(error: unknown): string | null {
  const cause = codedCause(error);
  return cause?.code === 'in-window' ? cause.text : null;
}

export function windowMessage(error: unknown): string {
  return windowText(error) ?? messageOf(error);
}
