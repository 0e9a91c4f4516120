// Draws the figures beside the lines. It is outside React, since CodeMirror makes only those that are in sight.
import type { Extension } from '@codemirror/state';
import { Decoration, EditorView, gutter, GutterMarker, WidgetType } from '@codemirror/view';
import { cssColour } from '~/core/report/chart';
import type { Part } from '~/core/session/trace/summary';

export interface LineFigures {
  startUp: string;
  time: string;
  share: string;
  /** Each width is a share of the longest bar. */
  bar: { part: Part; width: number }[];
  /** All its time is in the functions that it calls, whose lines have it too. */
  isCaller: boolean;
  /** Its share reads as "<1%". */
  isSlight: boolean;
  hasFinding: boolean;
  /** This tells of the kernels that the line launches, if their time is counted at another. */
  launches: string;
}

export interface Margin {
  lines: ReadonlyMap<number, LineFigures>;
  hasStartUp: boolean;
}

function element(className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement('span'), { className });
  made.append(...children);
  return made;
}

class FiguresMarker extends GutterMarker {
  constructor(private readonly figures: LineFigures) {
    super();
  }

  override eq(other: FiguresMarker): boolean {
    return other.figures === this.figures;
  }

  override toDOM(): Node {
    const { startUp, time, share, bar, isCaller, isSlight, hasFinding } = this.figures;
    const pieces = bar.map(({ part, width }) => {
      const piece = element('');
      Object.assign(piece.style, { width: `${100 * width}%`, background: cssColour(part) });
      return piece;
    });
    const row = element(
      isCaller ? 'figures caller' : 'figures',
      ...[
        element('start-up', startUp),
        element(isSlight ? 'time' : 'time costly', time),
        element('share', share),
        element('bar', ...pieces),
      ],
      element(hasFinding ? 'finding' : ''),
    );
    if (isCaller) row.title = 'In the functions that this line calls';
    return row;
  }
}

/** It stands under its line and outside the margin, whose figures add up to the frame. */
class LaunchNote extends WidgetType {
  constructor(
    private readonly text: string,
    private readonly indent: string,
  ) {
    super();
  }

  override eq(other: LaunchNote): boolean {
    return other.text === this.text && other.indent === this.indent;
  }

  override toDOM(): HTMLElement {
    const note = element('launched', this.indent, element('', this.text));
    note.title = 'This is the mean of all frames. It is counted at the line that waits for it.';
    return note;
  }
}

function launchNotes({ lines }: Margin): Extension {
  return EditorView.decorations.compute([], ({ doc }) => {
    const notes = [...lines].flatMap(([number, { launches }]) => {
      if (!launches || number < 1 || number > doc.lines) return [];
      const { text, to } = doc.line(number);
      const widget = new LaunchNote(launches, /^\s*/.exec(text)![0]);
      return Decoration.widget({ widget, block: true, side: 1 }).range(to);
    });
    return Decoration.set(notes, true);
  });
}

/** The page sets the columns' widths, which its heading shares. */
const theme = EditorView.theme({
  '.cm-figures': { width: 'var(--figures-width)' },
  '.figures': {
    display: 'grid',
    gridTemplateColumns: 'var(--figures-columns)',
    alignItems: 'center',
    font: '11.5px/18px Inter, system-ui, sans-serif',
    fontVariantNumeric: 'tabular-nums',
    textAlign: 'right',
    whiteSpace: 'nowrap',
  },
  '.launched': { display: 'block', paddingLeft: '6px', whiteSpace: 'pre' },
  '.launched span': {
    padding: '0 6px',
    borderLeft: `3px solid ${cssColour('compute')}`,
    background: `color-mix(in srgb, ${cssColour('compute')} 12%, transparent)`,
    color: 'var(--ink)',
    font: '11.5px/18px Inter, system-ui, sans-serif',
  },
  '.start-up': { overflow: 'hidden', fontStyle: 'italic' },
  '.costly': { color: 'var(--ink)', fontWeight: '600' },
  '.caller .costly': { fontWeight: '400' },
  '.bar': { display: 'flex', height: '10px', marginLeft: '8px' },
  '.caller .bar': { height: '3px' },
  '.finding': { width: '7px', height: '7px', margin: 'auto', background: 'var(--problem)', rotate: '45deg' },
});

export function marginGutter(margin: Margin): Extension {
  const { lines } = margin;
  const markers = new Map([...lines].map(([line, figures]) => [line, new FiguresMarker(figures)]));
  return [
    theme,
    launchNotes(margin),
    gutter({
      class: 'cm-figures',
      lineMarker: ({ state }, { from }) => markers.get(state.doc.lineAt(from).number) ?? null,
    }),
  ];
}
