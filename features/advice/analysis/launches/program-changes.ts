// How the programs that a loop builds differ from frame to frame, where only values change.
import * as z from 'zod';
import { maskBuildOptions, maskSecrets } from '~/core/secrets';
import { clipped, listed, printable } from '~/core/text';

export interface ProgramText {
  source: string;
  options: string;
}

export const changeSchema = z.object({
  where: z.enum(['option', 'source']),
  /** These are the first two forms of the option, or of the source's line. An anonymous copy has them empty. */
  forms: z.array(z.string()),
  /** These macros change too. */
  macros: z.array(z.string()),
  line: z.number().nullable(),
  /** A number can become an argument, which a type or an expression cannot. */
  isNumber: z.boolean(),
  /** The frames that were looked at had this many different programs, and some of them more than once. */
  distinct: z.number(),
  recurs: z.boolean(),
  call: z.number(),
});

export type Change = z.infer<typeof changeSchema>;

const NUMBER = /(?<![\w.])-?\.?\d[\w.]*(?:(?<=[eE])[+-]\d+[fF]?)?/g;
const DEFINE = /-D\s*(\w+)=((?:"[^"]*"|'[^']*'|\S)*)/g;
const SHOWN_CHARACTERS = 80;

/** Gives what is left of a source without its numbers. Digits within a name, as in float4, stay. */
export function sourceShape(source: string): string {
  return source.replace(NUMBER, '0');
}

export function optionsShape(options: string): string {
  return options.replace(DEFINE, '-D$1');
}

function optionChange(a: string, b: string): Pick<Change, 'forms' | 'macros' | 'isNumber'> | null {
  const [before, after] = [[...a.matchAll(DEFINE)], [...b.matchAll(DEFINE)]];
  const pairs = before.flatMap((one, at) => (after[at] && after[at][2] !== one[2] ? [[one, after[at]]] : []));
  if (!pairs[0]) return null;
  return {
    forms: pairs[0].map(([whole]) => clipped(maskBuildOptions(whole), SHOWN_CHARACTERS)),
    macros: pairs.slice(1, 4).map(([one]) => clipped(one![1]!, SHOWN_CHARACTERS)),
    isNumber: pairs.every(([one, other]) => sourceShape(one![2]!) === sourceShape(other![2]!)),
  };
}

/** Cuts a line to the part around a place in it, since a source in a C string may be all one line. */
function around(line: string, at: number): string {
  const from = Math.max(0, at - SHOWN_CHARACTERS / 2);
  return maskSecrets(`${from > 0 ? '…' : ''}${clipped(line.slice(from).trim(), SHOWN_CHARACTERS)}`);
}

/** `texts` are one program's, a frame each, and have the same shape. It is null if they are all the same. */
export function changeAmong(texts: readonly ProgramText[], call: number): Change | null {
  const [first] = texts;
  const distinct = texts.filter((text, at) => at === texts.findIndex((each) => isSame(each, text)));
  const other = distinct[1];
  if (!first || !other) return null;
  const counts = { distinct: distinct.length, recurs: distinct.length < texts.length, call };
  const option = optionChange(first.options, other.options);
  if (option) return { where: 'option', ...option, line: null, ...counts };
  const [before, after] = [first.source.split('\n'), other.source.split('\n')];
  const row = before.findIndex((line, at) => line !== after[at]);
  if (row < 0) return null;
  const lines = [before[row]!, after[row] ?? ''];
  let column = 0;
  while (lines[0]![column] === lines[1]![column]) column++;
  const forms = lines.map((line) => around(line, column));
  return { where: 'source', forms, macros: [], line: row + 1, isNumber: true, ...counts };
}

function isSame(a: ProgramText, b: ProgramText): boolean {
  return a.options === b.options && a.source === b.source;
}

/** Names what changes, as the subject of a sentence. */
export function changeName({ where, forms, line }: Change): string {
  if (where === 'source') return `a number in line ${line} of its source`;
  return forms[0] ? `the option ${printable(forms[0].replace(/=.*/s, ''))}` : 'an option';
}

export function changeRemedy({ isNumber }: Change): string {
  return isNumber ? 'passing that as an argument' : 'keeping a program for each value';
}

export function changeEvidence({ forms, macros, isNumber, recurs, distinct }: Change): (string | false)[] {
  const [before = '', after = ''] = forms.map(printable);
  const others = macros.filter(Boolean).map(printable);
  return [
    before !== '' &&
      `One frame has "${before}", and another "${after}".${others.length > 0 ? ` Also changing: ${listed(others)}.` : ''}`,
    isNumber &&
      (recurs
        ? `Values come again (${distinct} were seen), so you could also keep a program for each.`
        : 'A kernel may run slower without the constant. If it must stay, round it up to a few values, and keep a program for each.'),
  ];
}
