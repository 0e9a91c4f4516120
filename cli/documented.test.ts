// Every command and option that the project's Markdown shows is known to the command line.
import { Command } from 'commander';
import MarkdownIt from 'markdown-it';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';

const ROOT = join(__dirname, '..');
const PAGES = ['.', 'docs', 'examples'].flatMap((folder) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name)),
);
/** The pages also show these options of the packaging script, the benchmarks and a traced program. */
const OF_OTHER_PROGRAMS = {
  'docs/development.md': ['--only', '--arch', '--fast', '--test'],
  'docs/figures.md': ['--rounds', '--no-window', '--all-variants'],
  'docs/exports.md': ['--password', '--list'],
};

// The entry point parses its arguments as it loads, which is where the test takes the finished program.
const parse = vi.spyOn(Command.prototype, 'parseAsync').mockResolvedValue(undefined);
await import('./main');
const [program] = parse.mock.contexts;

const withDescendants = (command) => [command, ...command.commands.flatMap(withDescendants)];
const optionsOf = (commands) => commands.flatMap((command) => command.createHelp().visibleOptions(command));
const subcommand = (command, name) => command.commands.find((each) => each.name() === name);

/** Gives each span of inline code, and each line of a shell block. */
const codeIn = (markdown) =>
  new MarkdownIt()
    .parse(markdown, {})
    .flatMap((token) => token.children ?? [token])
    .filter(({ type, info }) => type === 'code_inline' || (type === 'fence' && info === 'sh'))
    .flatMap(({ content }) => content.split('\n'));

/** Gives the unknown commands and options in a line, which may begin with clgauge, a command or an option. */
function unknownIn(line) {
  const words = line
    .replace(/^(sudo |[A-Z_]+=\S+ )+/, '')
    .split(/ (?:--|#|\||&&)(?: |$)/)[0]
    .trim()
    .split(/ +/);
  const isWhole = words[0] === 'clgauge';
  if (isWhole) words.shift();
  else if (!words[0].startsWith('--') && !subcommand(program, words[0])) return [];

  const unknown = [];
  const path = [program];
  for (let at = 0; at < words.length; at++) {
    const command = path.at(-1);
    const [flag] = words[at].match(/^--?[a-zA-Z][\w-]*/) ?? [];
    if (flag) {
      const options = optionsOf([...path, ...withDescendants(command)]);
      const option = options.find(({ long, short }) => flag === long || flag === short);
      if (!option) unknown.push(flag);
      else if (option.required && flag === words[at]) at++;
    } else if (subcommand(command, words[at])) path.push(subcommand(command, words[at]));
    else if (isWhole && command.commands.length > 0 && /^[a-z-]+$/.test(words[at])) unknown.push(words[at]);
  }
  return unknown;
}

test.each(PAGES)('every command and option in %s exists', (name) => {
  const unknown = codeIn(readFileSync(join(ROOT, name), 'utf8')).flatMap(unknownIn);
  expect(unknown.filter((word) => !OF_OTHER_PROGRAMS[name]?.includes(word))).toEqual([]);
});

test.each([
  ['clgauge measure --quick', ['measure']],
  ['clgauge governor reset', ['reset']],
  ['clgauge --remote board run --fail-over 10%', ['--fail-over']],
  ['sudo clgauge trace --pause -- ./app --input clip', ['--pause']],
  ['report --formats json', ['--formats']],
  ['--quickly', ['--quickly']],
])('the check finds the mistake in "%s"', (line, unknown) => {
  expect(unknownIn(line)).toEqual(unknown);
});
