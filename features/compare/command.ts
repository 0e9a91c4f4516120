import { Option, type Command } from 'commander';
import { EXIT } from '~/cli/exit-status';
import { jsonText, printChunks } from '~/cli/output';
import { pairAsSet } from './analysis/comparison-set';
import type { Digest } from './analysis/digest';

/** Each format has its extension, and the kind of file that it may replace. */
const FORMATS = {
  text: { extension: '.txt', kind: 'textComparison' },
  html: { extension: '.html', kind: 'html' },
  markdown: { extension: '.md', kind: 'markdown' },
  json: { extension: '.json', kind: 'jsonComparison' },
} as const;

type Format = keyof typeof FORMATS;

interface Options {
  failOver?: string;
  tolerance?: string;
  before?: string[];
  after?: string[];
  all?: boolean;
  format?: Format;
  identify?: boolean;
  output?: string;
}

const AFTERWORD = `
With --fail-over the exit status is 1 for a regression, or for a result that now fails. It is 2 if a
session was cut short, or if nothing could be judged.

HTML and Markdown leave out arguments, host names, folders and build options.

Examples:
  clgauge compare old.clgauge new.clgauge
  clgauge compare old.clgauge new.clgauge --fail-over 10% -o change.html
  clgauge compare old-1.clgauge new-1.clgauge --before old-[23].clgauge --after new-[23].clgauge`;

/** Reads one file at a time, so that only one trace's tables are ever held. */
async function readDigests(paths: readonly string[]): Promise<Digest[]> {
  const { readSession } = await import('~/engine/session-file/read');
  const { digestOf } = await import('./analysis/digest');
  const { masked } = await import('~/core/session/masked');
  const digests = [];
  const { revised } = await import('~/features/trace/analysis/revise');
  for (const path of paths) digests.push(digestOf(masked(revised(await readSession(path)))));
  return digests;
}

function formatOf({ format, output = '' }: Options): Format {
  const names = Object.keys(FORMATS) as Format[];
  return format ?? names.find((name) => output.toLowerCase().endsWith(FORMATS[name].extension)) ?? 'text';
}

async function compare(first: string, second: string, options: Options): Promise<void> {
  const { compareSessions, DEFAULT_TOLERANCE } = await import('./analysis/compare');
  const { gateOf, parsePercent } = await import('./analysis/gate');
  const { comparisonDocument, unidentifiedSet } = await import('./export');
  const { checkWritable, writeOutput } = await import('~/engine/session-file/output-file');
  const { output, identify, all } = options;
  const format = formatOf(options);
  const limit = options.failOver === undefined ? null : parsePercent(options.failOver, '--fail-over');
  const asked = options.tolerance === undefined ? DEFAULT_TOLERANCE : parsePercent(options.tolerance, '--tolerance');
  if (output !== undefined) await checkWritable(output, FORMATS[format].kind);
  const files = { before: [first, ...(options.before ?? [])], after: [second, ...(options.after ?? [])] };
  const [before, after] = [await readDigests(files.before), await readDigests(files.after)];

  // What the gate forbids must not pass as unchanged.
  const comparison = compareSessions(before, after, { tolerance: Math.min(asked, limit ?? asked) });
  const gate = limit === null ? null : gateOf(comparison, before, after, limit);
  const whole = pairAsSet(before[0]!, after[0]!, comparison);
  const set =
    identify || format === 'text' || format === 'json'
      ? whole
      : unidentifiedSet(whole, (slot) => (slot ? after : before));
  const text =
    format === 'json'
      ? `${jsonText({ ...comparison, files, gate })}\n`
      : comparisonDocument(set, format, { gate, all });
  if (output === undefined) printChunks([text]);
  else await writeOutput(output, FORMATS[format].kind, text);
  if (gate?.outcome === 'failed') process.exitCode = EXIT.regression;
  if (gate?.outcome === 'undecided') process.exitCode = EXIT.input;
}

export function addCommands(program: Command): void {
  program
    .command('compare')
    .description('tell what changed between two saved runs, sweeps or traces')
    .argument('<before>', 'a .clgauge file')
    .argument('<after>', 'another of the same kind')
    .option('--fail-over <percent>', 'exit with 1 if anything is clearly slower, and by more than this')
    .option('--tolerance <percent>', 'the change that counts as none (default: 5%)')
    .option('--before <files...>', 'repeats of the session before, which show the drift between runs')
    .option('--after <files...>', 'repeats of the session after')
    .option('--all', 'list every result')
    .addOption(
      new Option('--format <format>', 'what to write; else the extension of -o decides, or it is text').choices(
        Object.keys(FORMATS),
      ),
    )
    .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }))
    .option('--identify', 'keep arguments, host names and folders in HTML and Markdown')
    .option('-o, --output <file>', 'write the comparison to a file')
    .addHelpText('after', AFTERWORD)
    .action(compare);
}
