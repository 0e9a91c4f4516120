// What a report is made of, before the terminal, Markdown, HTML or the window lays it out. Nothing is escaped yet.
import type { Answers } from '../results/verdict-text';
import type { Chart } from './chart';
import { withCommonMarks } from './common-marks';
import type { Output } from './reader';
import type { Table, Titled } from './table';

/** The terminal and Markdown leave charts out. Several charts in one block stand one above the other. */
export interface ChartBlock extends Titled {
  kind: 'chart';
  title: string;
  charts: Chart[];
  /** A saved image says this under its title, for what is picked in another panel. */
  detail?: string;
  /** A saved image names this as its source, in place of the session on show. */
  source?: string;
}

export interface NoticeBlock extends Titled {
  kind: 'notice';
  tone: 'ok' | 'note' | 'warning' | 'problem';
  heading?: string;
  text: string;
}

export interface List extends Titled {
  kind: 'list';
  caption?: string;
  items: string[];
  /** The terminal marks the items only if this is set. The other outputs always do. */
  bullets?: boolean;
}

/** An empty label continues the one before it. */
export type Fact = [label: string, text: string];

export interface FindingBlock {
  kind: 'finding';
  rule: string;
  verdict: string;
  /** These are the code before and after the fix. */
  before?: string;
  after?: string;
  /** The first finding has rank 1. */
  rank: number;
  savings: string[];
  /** These are places in the user's code, the chief one first. */
  sites?: string[];
  evidence: string[];
  next?: string;
}

export type Block = (
  | ({ kind: 'text'; lines: string[]; isAnswer?: boolean } & Titled)
  | ({ kind: 'facts'; facts: Fact[] } & Titled)
  | ({ kind: 'code'; code: string; label?: string } & Titled)
  // A view puts something interactive in a slot, and documents leave it out.
  | ({ kind: 'slot'; name: string } & Pick<Titled, 'title' | 'beside'>)
  | NoticeBlock
  | ChartBlock
  | Table
  | List
  | FindingBlock
) & {
  /** A short report leaves it out. */
  minor?: boolean;
  only?: readonly Output[];
};

export interface Section {
  title: string;
  blocks: Block[];
}

type Line = string | null | undefined | false;

/** A block of the lines that are given, or none. */
export function prose(...given: Line[]): Block[] {
  const lines = given.filter((line): line is string => Boolean(line));
  return lines.length > 0 ? [{ kind: 'text', lines }] : [];
}

/** The sentence that a view opens with. */
export function answer(...lines: Line[]): Block[] {
  return prose(...lines).map((block) => ({ ...block, isAnswer: true }));
}

export function answerIn(output: Output, answers: Answers | null): Block[] {
  return output === 'window' ? [...answer(answers?.brief), ...prose(answers?.rest)] : answer(answers?.whole);
}

/** A block of those charts that have something to draw, or none. */
export function chart(title: string, given: Chart | Chart[], more: Partial<ChartBlock> = {}): Block[] {
  const charts = [given].flat().filter((each) => !isEmpty(each));
  return charts.length > 0 ? [{ kind: 'chart', title, charts, ...more }] : [];
}

function isEmpty(each: Chart): boolean {
  if (each.type === 'lines') return each.series.every(({ points }) => points.length === 0);
  return (each.type === 'bars' ? each.bars : each.type === 'intervals' ? each.groups : each.columns).length === 0;
}

/** A list, or no block if there is nothing to list. */
export function list(items: string[], more: Partial<List> = {}): Block[] {
  return items.length + (more.notes?.length ?? 0) > 0 ? [{ kind: 'list', items, ...more }] : [];
}

export function minor(blocks: Block[]): Block[] {
  return blocks.map((block) => ({ ...block, minor: true }));
}

export function folded(blocks: Block[]): Block[] {
  return blocks.map((block) => ({ ...block, folded: true }));
}

export function only(outputs: readonly Output[], blocks: Block[]): Block[] {
  return blocks.map((block) => ({ ...block, only: outputs }));
}

/** The blocks, and the columns of their tables, that belong in this output. */
export function shownIn(output: Output, blocks: readonly Block[]): Block[] {
  const belongs = (part?: Pick<Block, 'only'>): boolean => part?.only?.includes(output) ?? true;
  const unseen = { text: ['chart', 'slot'], markdown: ['chart', 'slot'], html: ['slot'], window: [''] }[output];
  return blocks
    .filter((block) => belongs(block) && !unseen.includes(block.kind))
    .map((block) => {
      if (block.kind !== 'table') return block;
      const rows = block.rows.map((row) => ({
        ...row,
        cells: row.cells.filter((_, at) => belongs(block.columns[at])),
      }));
      const shown = { ...block, columns: block.columns.filter(belongs), rows };
      // The terminal's signs take one column each, which is less than a line of its screen.
      return output === 'text' ? shown : { ...shown, ...withCommonMarks(shown, output) };
    });
}

export function noticeText({ heading, text }: NoticeBlock): string {
  return heading ? `${heading}. ${text}` : text;
}
