// A report's blocks as pieces of Markdown, each with a priority for the limited room.
import { clipped, withCommas } from '~/core/text';
import { noticeText, type Block, type Fact, type FindingBlock } from '~/core/report/blocks';
import { notesOf, rowTexts, withBars, type Table } from '~/core/report/table';
import { fenced, inline } from './escape';

/** Pieces get their room in this order. */
export const PRIORITIES = ['device', 'answer', 'conditions', 'evidence', 'table', 'code', 'aside'] as const;

export interface Piece {
  text: string;
  priority: (typeof PRIORITIES)[number];
  /** The piece is left out unless this other one is kept. */
  needs?: Piece;
}

export const MOST = { rows: 12, items: 8, cellCharacters: 80, lineCharacters: 600 };

export function line(text: string): string {
  return inline(clipped(text, MOST.lineCharacters));
}

function bullets(items: readonly string[]): string {
  const more = items.length > MOST.items ? [`and ${items.length - MOST.items} more`] : [];
  return [...items.slice(0, MOST.items), ...more].map((item) => `- ${line(item)}`).join('\n');
}

function paragraphs(...texts: (string | false | undefined)[]): string {
  return texts.filter(Boolean).join('\n\n');
}

export function factsText(facts: readonly Fact[]): string {
  return facts.map(([label, text]) => `- ${label && `**${label}:** `}${line(text)}`).join('\n');
}

function tableText(table: Table): string {
  const { caption, columns, headline, more = 0 } = table;
  const all = rowTexts(table);
  const rows = headline?.map((at) => all[at] ?? []) ?? all;
  const row = (cells: string[]): string =>
    `| ${cells.map((cell) => inline(clipped(cell, MOST.cellCharacters), true)).join(' | ')} |`;
  const rule = `|${columns.map(({ title, text }) => (text || title === '' ? '---' : '--:')).join('|')}|`;
  const shown = rows.slice(0, MOST.rows);
  const rest = rows.length - shown.length + more;
  return paragraphs(
    caption && line(caption),
    [row(columns.map(({ title }) => title)), rule, ...shown.map(row)].join('\n'),
    rest > 0 && `And ${withCommas(rest)} more.`,
    bullets(notesOf(table)),
  );
}

function findingPieces({ rank, rule, verdict, savings, sites, evidence, before, after, next }: FindingBlock): Piece[] {
  const saves = savings.map((text, at) => line(at === 0 ? `Saves ${text}.` : text)).join(' ');
  const where = sites?.length ? line(`Where: ${sites.join('; ')}.`) : '';
  const needs: Piece = {
    priority: 'answer',
    text: paragraphs(`### ${rank}. ${line(verdict)}`, saves, `${where} Rule: ${rule}.`.trim()),
  };
  const code = paragraphs(before && `Before:\n${fenced(before)}`, after && `After:\n${fenced(after)}`);
  return [
    needs,
    { priority: 'evidence', text: bullets(next ? [...evidence, next] : evidence), needs },
    { priority: 'code', text: code, needs },
  ];
}

export function piecesOf(block: Block): Piece[] {
  switch (block.kind) {
    case 'text':
      return [{ priority: block.isAnswer ? 'answer' : 'evidence', text: paragraphs(...block.lines.map(line)) }];
    case 'facts':
      return [{ priority: 'table', text: factsText(block.facts) }];
    case 'code':
      return [{ priority: 'code', text: fenced(block.code) }];
    case 'table':
      return [{ priority: 'table', text: tableText(withBars(block)) }];
    case 'list': {
      const { caption, items, notes = [] } = block;
      const text = paragraphs(caption && line(caption), bullets(items), ...notes.map(line));
      // Its notes explain the signs in tables.
      return [{ priority: notes.length > 0 ? 'evidence' : 'aside', text }];
    }
    case 'finding':
      return findingPieces(block);
    case 'notice':
      return [{ priority: 'conditions', text: line(noticeText(block)) }];
    case 'chart':
    case 'slot':
      return [];
  }
}
