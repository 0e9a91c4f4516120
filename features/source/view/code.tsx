// A read-only text with figures beside its lines. The picked line is the one that has the cursor.
import { standardKeymap } from '@codemirror/commands';
import { openSearchPanel, search, searchKeymap } from '@codemirror/search';
import { Compartment, EditorState, Prec } from '@codemirror/state';
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from '@codemirror/view';
import { useLayoutEffect, useRef, type ReactNode } from 'react';
import { withoutWindowKeys } from '~/features/kernel/view/editor/keys';
import { theme } from '~/features/kernel/view/editor/theme';
import { languageOf } from './languages';
import { marginGutter, type Margin } from './margin';

interface Props {
  label: string;
  /** It decides the language, and is null for a kernel. */
  path: string | null;
  text: string;
  /** Without a line, none is marked. */
  line: number | null;
  margin?: Margin;
  onPick?(line: number): void;
}

const KEYS = withoutWindowKeys([...standardKeymap, ...searchKeymap]);
const PICKED = { background: 'color-mix(in srgb, var(--focus) 7%, transparent)' };
const picking = Prec.high(
  EditorView.theme({
    '&.cm-editor .cm-scroller :is(.cm-activeLine, .cm-activeLineGutter)': PICKED,
    '.cm-activeLine': { boxShadow: 'inset 2px 0 var(--rule-strong)' },
    '&.cm-focused .cm-activeLine': { boxShadow: 'inset 2px 0 var(--focus)' },
  }),
);

const figures = new Compartment();
let shown: EditorView | null = null;

/** Gives false if no text is on show. */
export function findInCode(): boolean {
  return shown !== null && openSearchPanel(shown);
}

function pickedLine({ doc, selection }: EditorState): number {
  return doc.lineAt(selection.main.head).number;
}

export function Code({ label, path, text, line, margin, onPick }: Props): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const pick = useRef(onPick);
  useLayoutEffect(() => void (pick.current = onPick));
  const marksLine = line !== null;

  useLayoutEffect(() => {
    // In a shadow root CodeMirror adopts its style sheets; elsewhere it adds a <style>, which the policy forbids.
    const root = host.current!.shadowRoot ?? host.current!.attachShadow({ mode: 'open' });
    const extensions = [
      [figures.of([]), lineNumbers(), highlightSpecialChars(), search({ top: true }), keymap.of(KEYS)],
      marksLine ? [highlightActiveLine(), highlightActiveLineGutter(), picking] : [],
      [EditorState.readOnly.of(true), languageOf(path, text), theme],
      EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
      EditorView.updateListener.of(({ state, transactions }) => {
        if (transactions.some((each) => each.isUserEvent('select'))) pick.current?.(pickedLine(state));
      }),
    ];
    const view = (shown = new EditorView({ doc: text, extensions, parent: root, root }));
    // The gutters take no clicks by themselves.
    view.dom.querySelector<HTMLElement>('.cm-gutters')?.addEventListener('mousedown', (event) => {
      event.preventDefault();
      const { from } = view.lineBlockAtHeight(event.clientY - view.documentTop);
      view.dispatch({ selection: { anchor: from }, userEvent: 'select' });
      view.focus();
    });
    // A step to another file takes away the text or the link that had the focus.
    if (document.activeElement === document.body) view.focus();
    return () => {
      shown = null;
      view.destroy();
    };
  }, [label, path, text, marksLine]);

  useLayoutEffect(() => {
    shown?.dispatch({ effects: figures.reconfigure(margin ? marginGutter(margin) : []) });
  }, [label, path, text, marksLine, margin]);

  useLayoutEffect(() => {
    if (!shown || line === null || line === pickedLine(shown.state)) return;
    const { doc } = shown.state;
    const { from } = doc.line(Math.min(Math.max(line, 1), doc.lines));
    // A kernel's body follows its first line.
    const where = path === null ? ({ y: 'start', yMargin: 40 } as const) : ({ y: 'center' } as const);
    shown.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, where) });
  }, [label, path, text, line]);

  return <div className="source-code" ref={host} />;
}
