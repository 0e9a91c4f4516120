// Lays a report's blocks out for a terminal.
import { noticeText, shownIn, type Block, type Fact, type FindingBlock } from '~/core/report/blocks';
import { rowTexts, withBars, type Table } from '~/core/report/table';
import { withCommas, printable } from '~/core/text';
import { paragraph, table } from './layout';

const INDENT = '   ';
const LABEL_COLUMNS = 10;
const UNDER_LABEL = INDENT + ' '.repeat(LABEL_COLUMNS);

/** The label goes on the first line alone. Prose is wrapped, and code is not. */
function labelled(label: string, lines: readonly string[] = [], isCode = false): string[] {
  return lines
    .map((line, at) => (at === 0 ? INDENT + label.padEnd(LABEL_COLUMNS) : UNDER_LABEL) + line)
    .map((line) => (isCode ? printable(line).trimEnd() : paragraph(line, `${UNDER_LABEL}  `)));
}

function findingLines({ rank, rule, verdict, savings, sites, evidence, before, after, next }: FindingBlock): string[] {
  return [
    paragraph(`${`${rank}. `.padEnd(INDENT.length)}${verdict} [${rule}]`, INDENT),
    ...labelled('Saves', savings),
    ...labelled('Where', sites),
    ...labelled('Evidence', evidence),
    ...labelled('Before', before?.split('\n'), true),
    ...labelled('After', after?.split('\n'), true),
    ...labelled('Next', next ? [next] : []),
  ];
}

function indented(lines: readonly string[] = [], bullet = ''): string[] {
  return lines.map((line) => paragraph(`  ${bullet}${line}`, '    '));
}

function tableLines(given: Table): string[] {
  const { columns, more, notes } = given;
  const rest = more ? [`and ${withCommas(more)} more`] : [];
  const [head, isText] = [columns.map(({ title }) => title), columns.map(({ text = false }) => text)];
  return [table(head, rowTexts(given), isText), ...indented(rest), ...indented(notes)];
}

export function factLines(facts: readonly Fact[], indent: string, labelColumns: number): string[] {
  const under = indent + ' '.repeat(labelColumns);
  return facts.map(([label, text]) => paragraph(indent + label.padEnd(labelColumns) + text, under));
}

function linesOf(block: Block): string[] {
  switch (block.kind) {
    case 'text':
      return block.lines.map((line) => paragraph(line));
    case 'facts':
      return factLines(block.facts, '  ', LABEL_COLUMNS);
    case 'code':
      return block.code.split('\n').map((line) => `  ${printable(line)}`);
    case 'table':
      return tableLines(withBars(block));
    case 'list':
      return [...indented(block.items, block.bullets ? '- ' : ''), ...indented(block.notes)];
    case 'finding':
      return findingLines(block);
    case 'notice':
      return [paragraph(noticeText(block))];
    case 'chart':
    case 'slot':
      return [];
  }
}

export function blockText(block: Block): string {
  const caption = 'caption' in block && block.caption ? [paragraph(block.caption)] : [];
  return [...caption, ...linesOf(block)].join('\n');
}

/** Those of the blocks that belong in a terminal, with a blank line between them. */
export function blocksText(blocks: readonly Block[]): string {
  return shownIn('text', blocks).map(blockText).join('\n\n');
}
