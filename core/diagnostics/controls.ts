// A setting is an option on the command line, and a control in the window.
import { listed } from '../text';
import { REMEDIES } from './remedies';

const CONTROLS: Record<string, string> = {
  'also-local': 'Your local size',
  arg: 'Arguments',
  delay: 'Start after',
  'device-times': 'Device times',
  duration: 'Record for',
  exhaustive: 'Exhaustive',
  'fast-maths': 'Also try faster maths',
  frame: 'Frame size',
  'frame-args': 'A frame’s buffers',
  'frame-kernel': 'Frame’s kernel',
  'frame-loop': 'The frame’s loop',
  global: 'Global size',
  limit: 'Record up to',
  local: 'Local sizes',
  name: 'Kernel',
  'no-advice': 'Advice',
  sizes: 'Sizes',
  unchecked: 'Check that … always comes out the same',
};

/** Names a setting for the reader, with the value to give it if there is one. */
export function settingName(inWindow: boolean, option: string, value?: string): string {
  if (!inWindow) return value ? `--${option} ${value}` : `--${option}`;
  if (option === 'governor') return '“Performance” in the run settings';
  const control = `“${CONTROLS[option]}”`;
  if (option === 'unchecked') return `${control} unticked`;
  if (option === 'frame-loop' && value) return `“The ${value} loop” in the Timeline`;
  if (option === 'device-times' && value) return `${control} at “${value}”`;
  return value ? `${value} ${option === 'arg' ? 'under' : 'in'} ${control}` : control;
}

/** This matches one `--arg` or several, each without the sentence's punctuation. */
const OVERRIDES = /--arg [^\s=]+=\S*[^\s,.](?: --arg [^\s=]+=\S*[^\s,.])*/g;
const WITH_VALUE =
  /("?)--(global|local|frame-args|frame-loop|device-times|governor(?= performance)) (\d(?:\S*[^\s,.])?|\w+,\w+|inner|outer|sampled|off|performance)\1/g;
const OPTION = new RegExp(`(?<=^|\\s|\\((?=--no-))--(${Object.keys(CONTROLS).join('|')})(?![\\w-])`, 'g');

/**
 * This is for text that a session keeps, which was made before anyone knew its reader. A remedy is looked up whole.
 * Otherwise only what is typed on a command line is swapped, never the words around it.
 */
export function withControlNames(text: string): string {
  return Object.values(REMEDIES)
    .reduce((said, { terminal, window }) => said.replaceAll(terminal, window), text)
    .replace(OVERRIDES, (flags) => settingName(true, 'arg', listed(flags.split(/ ?--arg /).slice(1))))
    .replace(WITH_VALUE, (_, _quote, option: string, value: string) => settingName(true, option, value))
    .replace(OPTION, (_, option: string) => settingName(true, option));
}
