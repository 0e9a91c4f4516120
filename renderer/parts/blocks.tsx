// Lays a report's blocks out in the window.
import { Fragment, useState, type ReactNode } from 'react';
import { shownIn, type Block } from '~/core/report/blocks';
import type { Picker, Reader } from '~/core/report/reader';
import type { Titled } from '~/core/report/table';
import { bridge } from '../bridge';
import { ChartView, PlainChart } from '../charts/chart';
import { choose, useChoices } from '../choices';
import { Answer } from './answer';
import { FactList } from './facts';
import { CommonMarks } from './marks';
import { Notice } from './notice';
import { Panel } from './panel';
import { ReportTable, type TableHooks } from './report-table';
import { Segmented } from './segmented';

/** The window as the reader of a report. The caller is drawn anew whenever something is picked. */
export function useReader(): Reader {
  return { output: 'window', choices: useChoices() };
}

export function PickerView({ name, label, options, value, buttons }: Picker): ReactNode {
  const pick = (picked: string): void => choose({ [name]: picked });
  if (buttons) return <Segmented label={label} options={Object.fromEntries(options)} value={value} onChange={pick} />;
  if (options.length < 2) return null;
  return (
    <select aria-label={label} value={value} onChange={({ target }) => pick(target.value)}>
      {options.map(([option, caption]) => (
        <option key={option} value={option}>
          {caption}
        </option>
      ))}
    </select>
  );
}

export function CopyButton({ text, className }: { text: string; className?: string }): ReactNode {
  const [copied, setCopied] = useState<string | null>(null);
  const copy = (): void => void bridge.call('copy', { text }).then(() => setCopied(text));
  return (
    <button className={className} onClick={copy} onBlur={() => setCopied(null)}>
      {copied === text ? 'Copied' : 'Copy'}
    </button>
  );
}

interface Hooks extends TableHooks {
  /** These fill the report's slots, by name. */
  slots?: Record<string, ReactNode>;
  /** Charts are drawn without recharts, for a view that is redrawn while something is measured. */
  plainCharts?: boolean;
}

function contentOf(block: Block, { slots, renderCell, plainCharts }: Hooks): ReactNode {
  const Drawn = plainCharts ? PlainChart : ChartView;
  switch (block.kind) {
    case 'text':
      return block.lines.map((line, at) =>
        block.isAnswer ? <Answer key={at}>{line}</Answer> : <p key={at}>{line}</p>,
      );
    case 'facts':
      return <FactList facts={block.facts} />;
    case 'code':
      return (
        <pre className="code-block" tabIndex={0} aria-label={block.label}>
          {block.code}
        </pre>
      );
    case 'list':
      return (
        <ul className="reasons" aria-label={block.title ?? block.caption}>
          {block.items.map((item, at) => (
            <li key={at}>{item}</li>
          ))}
        </ul>
      );
    case 'notice':
      return (
        <Notice tone={block.tone} title={block.heading}>
          {block.text}
        </Notice>
      );
    case 'finding':
      return (
        <Notice tone="note" title={`Finding ${block.rank}`}>
          {[block.verdict, ...block.evidence].join(' ')}
        </Notice>
      );
    case 'table':
      return <ReportTable table={block} renderCell={renderCell} />;
    case 'chart':
      return block.charts.map((chart, at) => <Drawn key={at} chart={chart} />);
    case 'slot':
      return slots?.[block.name];
  }
}

function titled(block: Block | undefined): Titled {
  return block && block.kind !== 'finding' ? block : {};
}

function noteOf(block: Block): string {
  const { notes = [], hint } = titled(block);
  return [...notes, hint].filter(Boolean).join(' ');
}

/** Splits a list wherever `joins` is false of an item and the one before it. */
function runsOf<Item>(items: readonly Item[], joins: (item: Item, before: Item) => boolean): Item[][] {
  const runs: Item[][] = [];
  items.forEach((item, at) => (at > 0 && joins(item, items[at - 1]!) ? runs.at(-1)!.push(item) : runs.push([item])));
  return runs;
}

/** Blocks that follow each other under one title share a panel. */
function BlockPanel({ blocks, controls, ...hooks }: Props): ReactNode {
  const { title, folded } = titled(blocks[0]);
  const content = blocks.map((block, at) => <Fragment key={at}>{contentOf(block, hooks)}</Fragment>);
  const note = blocks.map(noteOf).join(' ').trim();
  const marks = blocks.map((block, at) => block.kind === 'table' && <CommonMarks key={at} common={block.common} />);
  if (!title) {
    return (
      <>
        {content}
        {marks}
        {note && <p className="hint">{note}</p>}
      </>
    );
  }
  const buttons = [
    ...blocks.flatMap((block) => titled(block).pickers ?? []).map((each) => <PickerView key={each.name} {...each} />),
    ...blocks.flatMap((block) => (block.kind === 'code' ? <CopyButton key="copy" text={block.code} /> : [])),
    ...(controls?.[title] ? [<Fragment key="own">{controls[title]}</Fragment>] : []),
  ];
  const drawn = blocks.find((block) => block.kind === 'chart');
  return (
    <Panel
      title={title}
      note={note}
      aside={marks}
      folded={folded}
      controls={buttons.length > 0 && <span className="row">{buttons}</span>}
      chart={drawn && { charts: () => drawn.charts, source: drawn.source, detail: drawn.detail }}
    >
      {content}
    </Panel>
  );
}

interface Props extends Hooks {
  blocks: readonly Block[];
  /** These go in the headers of panels, by title. */
  controls?: Record<string, ReactNode>;
}

export function Blocks({ blocks, ...hooks }: Props): ReactNode {
  const panels = runsOf(
    shownIn('window', blocks),
    (block, before) => titled(block).title !== undefined && titled(block).title === titled(before).title,
  );
  return runsOf(panels, ([first]) => Boolean(titled(first).beside)).map((row, at) => {
    const content = row.map((panel, index) => <BlockPanel key={index} blocks={panel} {...hooks} />);
    return row.length > 1 ? (
      <div key={at} className={titled(row[1]?.[0]).beside === 'narrow' ? 'side-by-side always' : 'side-by-side'}>
        {content}
      </div>
    ) : (
      <Fragment key={at}>{content}</Fragment>
    );
  });
}
