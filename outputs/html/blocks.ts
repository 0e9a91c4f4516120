// Lays a report's blocks out as HTML.
import { withCommas } from '~/core/text';
import { noticeText, type Block, type ChartBlock, type Fact, type FindingBlock } from '~/core/report/blocks';
import { cssColour } from '~/core/report/chart';
import { notesOf, rowTexts, startsGroup, type Table } from '~/core/report/table';
import { drawCharts } from '../svg/draw';
import { shapesMarkup } from '../svg/write';
import { Markup, markup, type Content } from '../markup';

const NEW_LINE = new Markup('\n');
/** A longer cell may break anywhere. */
const LONG_CELL_CHARACTERS = 40;
/** A table with fewer columns is easier to read when it is not stretched. */
const FULL_COLUMNS = 5;
const HOTTEST_PERCENT = 45;

function codeOf(code: string): Markup {
  return markup`<pre><code>${code.split('\n').map((line, at) => [at > 0 && NEW_LINE, line])}</code></pre>`;
}

function bullets(items: readonly string[]): Content {
  return items.length > 0 && markup`<ul>${items.map((item) => markup`<li>${item}</li>`)}</ul>`;
}

function captioned(caption: string | undefined, content: Content, notes: readonly string[] = []): Markup {
  return markup`<div class="block">
    ${caption && markup`<h3>${caption.replace(/:$/, '')}</h3>`}${content}
    ${notes.map((note) => markup`<p class="soft">${note}</p>`)}
  </div>`;
}

export function factsHtml(facts: readonly Fact[]): Markup {
  const rows = facts.map(([label, text]) => {
    const style = label === 'Warning' && markup` class="warning"`;
    return [label && markup`<dt${style}>${label}</dt>`, markup`<dd${style}>${text}</dd>`];
  });
  return markup`<dl>${rows}</dl>`;
}

function tableHtml(table: Table): Markup {
  const { caption, columns, more, heat } = table;
  const [head, rows] = [columns.map(({ title }) => title), rowTexts(table)];
  const setting = (column: number, text: string): Content =>
    columns[column]?.text && markup` class="words${text.length > LONG_CELL_CHARACTERS && ' long'}"`;
  const shade = (speed: number | null | undefined): Content =>
    typeof speed === 'number' &&
    markup` style="background: color-mix(in srgb, var(--compute) ${Math.min(speed, 1) ** 2 * HOTTEST_PERCENT}%, transparent)"`;
  const cells = (row: string[], at: number): Content =>
    row.map((text, column) => markup`<td${setting(column, text)}${shade(heat?.[at]?.[column])}>${text}</td>`);
  const grid = markup`<div class="wide" tabindex="0"><table${head.length >= FULL_COLUMNS && !heat && markup` class="full"`}>
    <thead><tr>${head.map((text, column) => markup`<th scope="col"${setting(column, text)}>${text}</th>`)}</tr></thead>
    <tbody>${rows.map((row, at) => markup`<tr${at > 0 && startsGroup(table.rows, at) && markup` class="first"`}>${cells(row, at)}</tr>`)}</tbody>
  </table></div>`;
  const rest = more ? [`And ${withCommas(more)} more.`] : [];
  return captioned(caption, grid, [...rest, ...notesOf(table)]);
}

function chartHtml({ title, detail, charts, notes = [] }: ChartBlock): Markup {
  const { width, height, shapes } = drawCharts(charts);
  const caption = detail ? `${title}: ${detail}` : title;
  return markup`<figure>
    <figcaption>${caption}</figcaption>
    <div class="wide" tabindex="0"><svg viewBox="0 0 ${width} ${height}" role="img" aria-label="${caption}">${shapesMarkup(shapes, cssColour)}</svg></div>
    ${notes.length > 0 && markup`<p class="soft">${notes.join(' ')}</p>`}
  </figure>`;
}

function findingHtml({ rank, rule, verdict, savings, sites, evidence, before, after, next }: FindingBlock): Markup {
  const [saving, ...alternatives] = savings;
  const side = (label: string, code?: string): Content =>
    code && markup`<div><span class="soft">${label}</span>${codeOf(code)}</div>`;
  return markup`<article${saving && markup` class="saves"`}>
    <h3>${rank}. ${verdict}</h3>
    ${saving && markup`<p class="saving">Saves ${saving}.</p>`}
    ${alternatives.map((text) => markup`<p>${text}</p>`)}
    ${sites?.length ? markup`<p>Where: ${sites.join('; ')}.</p>` : null}
    ${bullets(evidence)}
    ${(before || after) && markup`<div class="change">${side('Before', before)}${side('After', after)}</div>`}
    <p class="soft">${next && `${next} `}Rule: ${rule}.</p>
  </article>`;
}

export function blockHtml(block: Block): Content {
  switch (block.kind) {
    case 'text':
      return block.lines.map((line) => markup`<p${block.isAnswer && markup` class="answer"`}>${line}</p>`);
    case 'facts':
      return factsHtml(block.facts);
    case 'code':
      return codeOf(block.code);
    case 'table':
      return tableHtml(block);
    case 'list':
      return captioned(block.caption, bullets(block.items), block.notes);
    case 'finding':
      return findingHtml(block);
    case 'notice':
      return markup`<p class="${block.tone}">${noticeText(block)}</p>`;
    case 'chart':
      return chartHtml(block);
    case 'slot':
      return null;
  }
}
