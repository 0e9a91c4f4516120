// eslint-disable-next-line no-control-regex
const CONTROLS = /[\u0000-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Makes outside text safe for one line of a terminal: escape codes and line breaks are shown, not obeyed. */
export function printable(text: string): string {
  return text.replace(CONTROLS, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x100 ? `\\x${code.toString(16).padStart(2, '0')}` : `\\u${code.toString(16)}`;
  });
}

/** Cuts text to so many characters, and shows that it did. */
export function clipped(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

/** JSON that is safe for a terminal too: JSON.stringify escapes only the first 32 control codes. */
export function jsonText(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(CONTROLS, (character) =>
    character === '\n' ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Quotes what the user typed, for an error message. */
export function quoted(text: string): string {
  return `"${printable(clipped(text, 60))}"`;
}

/** Makes a word safe to paste into a shell. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** "a", "a and b", "a, b and c". */
export function listed(items: readonly string[], last: 'and' | 'or' = 'and'): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${last} ${items.at(-1)}`;
}

/** "1,234,567", with at most so many decimals. Intl does the same, but its first use takes a process 10 to 50 ms. */
export function withCommas(value: number, decimals = 3): string {
  return String(Number(value.toFixed(decimals))).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
}

/** "1 cell", "2 cells". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${withCommas(count)} ${count === 1 ? noun : plural}`;
}

const LONGEST_NAME = 32;

/** Cuts the middle out of a very long name, as OpenCV's DNN gives its kernels. */
export function shortName(name: string): string {
  return name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 9)}…${name.slice(-8)}` : name;
}
