// Draws the figures beside the lines. It is outside React, since CodeMirror makes only those that are in sight.
import type { Extension } from '@codemirror/state';
import { EditorView, gutter, GutterMarker } from '@codemirror/view';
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
  '.start-up': { overflow: 'hidden', fontStyle: 'italic' },
  '.costly': { color: 'var(--ink)', fontWeight: '600' },
  '.caller .costly': { fontWeight: '400' },
  '.bar': { display: 'flex', height: '10px', marginLeft: '8px' },
  '.caller .bar': { height: '3px' },
  '.finding': { width: '7px', height: '7px', margin: 'auto', background: 'var(--problem)', rotate: '45deg' },
});

export function marginGutter({ lines }: Margin): Extension {
  const markers = new Map([...lines].map(([line, figures]) => [line, new FiguresMarker(figures)]));
  return [
    theme,
    gutter({
      class: 'cm-figures',
      lineMarker: ({ state }, { from }) => markers.get(state.doc.lineAt(from).number) ?? null,
    }),
  ];
}
