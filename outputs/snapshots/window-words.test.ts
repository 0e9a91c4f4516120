// Nothing that the window says sends its user to a command, an option or a variable.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { withControlNames } from '~/core/diagnostics/controls';
import { WARNING_CODES, warningText } from '~/core/diagnostics/warnings';
import { shownIn } from '~/core/report/blocks';
import { TERMINAL_WORDS } from '~/e2e/support/terminal-words';
import { readSession } from '~/engine/session-file/read';
import { advise } from '~/features/advice/analysis/advise';
import { REPORTS } from '~/features/reports';

const ROOT = join(__dirname, '../..');
const astray = (texts) => texts.filter((text) => TERMINAL_WORDS.test(text));

function textsIn(value) {
  if (typeof value === 'string') return [value];
  return value && typeof value === 'object' && !ArrayBuffer.isView(value) ? Object.values(value).flatMap(textsIn) : [];
}

test('no warning does, whatever its fields', () => {
  const sentences = (inWindow) =>
    WARNING_CODES.flatMap((code) =>
      [null, 'pi@rock'].flatMap((remote) =>
        [true, false].map((flag) => {
          const fields = { code, cause: 'no-tool', name: 'RUSTICL_ENABLE', bytes: 1, share: 0.5, count: 1, heldNs: 1 };
          const other = (key) => (/^(is|has|can|were)[A-Z]/.test(key) ? flag : 'x');
          return warningText(new Proxy(fields, { get: (known, key) => known[key] ?? other(key) }), {
            remote,
            inWindow,
          });
        }),
      ),
    );
  expect(sentences(true).filter((text) => text.includes('cannot read the warning'))).toEqual([]);
  expect(astray(sentences(true))).toEqual([]);
  expect(astray(sentences(false)).length).toBeGreaterThan(10);
});

test.each(readdirSync(join(__dirname, 'sessions')))('no finding or report of %s does', async (file) => {
  const recording = await readSession(join(__dirname, 'sessions', file));
  const { session } = recording;
  const { findings, checked } = advise(session, undefined, true);
  const blocks = REPORTS.filter(({ place }) => place !== 'findings').flatMap(({ section }) =>
    shownIn('window', section(session, { output: 'window', recording })?.blocks ?? []),
  );
  const reasons = checked.map(({ reason }) => withControlNames(reason));
  expect(astray([...textsIn([findings, blocks]), ...reasons])).toEqual([]);
});

/** Only the command line, or a document, shows what these files say. */
const NEVER_SHOWN = [
  /\/command(\.ts$|\/)/,
  /^features\/(advice\/(report|analysis\/wording)|compare\/(export|report\/index)|replay\/report|kernel\/report\/summary)\.ts/,
  /^features\/trace\/(analysis\/options|report\/frame-listing)\.ts/,
  // The window's reader takes another way through these: it is asked before an install, and the doctor has its own words.
  /^(core\/(driver-settings|diagnostics\/reader)|engine\/remote\/connect)\.ts/,
  // These are said only to whoever has started clgauge with an option, or with a variable that is for tests.
  /^(electron\/arguments|core\/remote\/link|engine\/(machine\/root|opencl\/open)|features\/governor\/measure\/helper\/tree)\.ts/,
  // These hold commands that clgauge runs, or that only root can.
  /^(engine\/remote\/board-script|features\/governor\/measure\/(governors|helper-commands|helper\/main))\.ts/,
];

/** A session keeps what these files say, and the window puts it through `withControlNames`. */
const SAVED = [
  /^features\/kernel\/measure\/(findings|prepare|screening|sweep-notes)\.ts/,
  /^features\/(trace\/analysis\/notes|advice\/analysis\/record|compare\/analysis\/meaning)\.ts/,
];

const ASKS_READER = /\binWindow\b|\bisText\b|output [!=]== 'window'/;

function knowsItsReader(node) {
  const { parent } = node;
  if (!parent) return false;
  if (ts.isPropertyAssignment(parent) && parent.name.getText() === 'terminal') return true;
  const condition = ts.isIfStatement(parent)
    ? parent.expression
    : ts.isConditionalExpression(parent) && parent.condition;
  return (condition && ASKS_READER.test(condition.getText())) || knowsItsReader(parent);
}

function sentencesIn(file) {
  const source = ts.createSourceFile(file, readFileSync(join(ROOT, file), 'utf8'), ts.ScriptTarget.Latest, true);
  const found = [];
  const visit = (node) => {
    const text = ts.isTemplateExpression(node)
      ? [node.head, ...node.templateSpans.map(({ literal }) => literal)].map((part) => part.text).join('1')
      : (ts.isStringLiteralLike(node) || ts.isJsxText(node)) && node.text;
    if (text && /\S\s+\S/.test(text) && !knowsItsReader(node)) found.push(text);
    ts.forEachChild(node, visit);
  };
  visit(source);
  return SAVED.some((pattern) => pattern.test(file)) ? found.map(withControlNames) : found;
}

test('no sentence in the source does, unless it asks who its reader is', () => {
  const files = ['core', 'engine', 'features', 'electron', 'renderer']
    .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((file) => join(folder, file)))
    .filter((file) => /(?<!\.test)\.tsx?$/.test(file) && !NEVER_SHOWN.some((pattern) => pattern.test(file)))
    .filter((file) =>
      new RegExp(TERMINAL_WORDS, 'm').test(readFileSync(join(ROOT, file), 'utf8').replace(/['`]/g, '"')),
    );
  expect(files.length).toBeGreaterThan(20);
  expect(files.flatMap((file) => astray(sentencesIn(file)).map((text) => `${file}: ${text}`))).toEqual([]);
}, 30_000);
