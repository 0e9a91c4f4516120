// The one CodeMirror editor. It outlives the view, and keeps an undo history and a cursor for each tab.
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching } from '@codemirror/language';
import { lintGutter, setDiagnostics, type Diagnostic as Mark } from '@codemirror/lint';
import { search, searchKeymap } from '@codemirror/search';
import { Compartment, EditorState, type Extension, type Text } from '@codemirror/state';
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  type ViewUpdate,
} from '@codemirror/view';
import type { BuildMessage } from '../../analysis/inspection';
import { useShared } from '~/renderer/shared-state';
import { editSource, useBuilds } from '../build';
import { useDrafts } from '../draft';
import { withoutWindowKeys } from './keys';
import { openclC } from './opencl-c';
import { theme } from './theme';

/** Tab is not bound, so it always leaves the editor. */
const KEYS = withoutWindowKeys([...defaultKeymap, ...historyKeymap, ...searchKeymap]);

/** So many lines are in sight on the smallest screen. */
const FIRST_LINES = 10;

const lock = new Compartment();
let editor: { host: HTMLElement; view: EditorView } | undefined;

/** Typing would draw, and disturb the measurement. */
const locked = (): Extension => EditorState.readOnly.of(useShared.getState().phase !== 'idle');

/** Left to type over a selection itself, Chromium keeps the colour in a style attribute, which the policy forbids. */
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { state } = view;
    if (inputType !== 'insertText' || data === null || state.selection.main.empty) return false;
    if (!state.readOnly) view.dispatch(state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
    return true;
  },
});

function hasDraft(state: EditorState): boolean {
  return state.toText(useDrafts.getState().draft.source).eq(state.doc);
}

function onUpdate({ docChanged, changes, startState, state }: ViewUpdate): void {
  if (!docChanged || hasDraft(state)) return;
  let removed = '';
  changes.iterChangedRanges((from, to) => (removed += startState.sliceDoc(from, to)));
  editSource(state.doc.toString(), removed);
}

function freshState(): EditorState {
  return EditorState.create({
    doc: useDrafts.getState().draft.source,
    extensions: [
      [lintGutter(), lineNumbers(), highlightActiveLine(), highlightActiveLineGutter(), highlightSpecialChars()],
      [history(), search({ top: true }), bracketMatching(), keymap.of(KEYS), openclC, theme, lock.of(locked())],
      [typeOverSelection, EditorView.lineWrapping],
      EditorView.contentAttributes.of({ 'aria-label': 'Kernel source', tabindex: '0' }),
      EditorView.updateListener.of(onUpdate),
    ],
  });
}

/** The word at a diagnostic's place, or its whole line. Null for a place that is not in this text. */
function rangeOf(doc: Text, { file, line, column }: BuildMessage): { from: number; to: number } | null {
  if (file !== null || line === null) return null;
  // A missing brace is reported past the end.
  const { from, to, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  if (column === null) return { from, to };
  const at = Math.max(0, Math.min(column, text.length) - 1);
  return { from: from + at, to: from + at + (/^(?:\w+|.)/.exec(text.slice(at))?.[0].length ?? 0) };
}

/** Marks are only ever put on the text that was built. From then on CodeMirror moves them with each edit. */
function markErrors(view: EditorView): void {
  const { last } = useBuilds.getState();
  if (last?.source !== useDrafts.getState().draft.source) return;
  const marks = last.inspection.diagnostics.flatMap((diagnostic): Mark[] => {
    const { severity, message } = diagnostic;
    const range = rangeOf(view.state.doc, diagnostic);
    return range ? [{ ...range, message, severity: severity === 'note' ? 'info' : severity }] : [];
  });
  view.dispatch(setDiagnostics(view.state, marks));
}

/** Scrolls to the cursor, which starts at the kernel: a library's source has a licence and many macros before that. */
function showKernel(view: EditorView): void {
  const { name = '' } = useDrafts.getState().draft;
  const { doc, selection } = view.state;
  const found = /^\w+$/.test(name) ? doc.toString().search(new RegExp(`\\bvoid\\s+${name}\\s*\\(`)) : -1;
  const isNew = selection.main.head === 0 && found > 0 && doc.lineAt(found).number > FIRST_LINES;
  if (isNew) view.dispatch({ selection: { anchor: doc.lineAt(found).from } });
  view.dispatch({
    effects: EditorView.scrollIntoView(view.state.selection.main.head, { y: isNew ? 'start' : 'center' }),
  });
}

/** In a shadow root CodeMirror adopts its style sheets; elsewhere it adds a <style>, which the policy forbids. */
function createEditor(): NonNullable<typeof editor> {
  const host = document.createElement('div');
  const root = host.attachShadow({ mode: 'open' });
  const view = new EditorView({ state: freshState(), parent: root, root });
  markErrors(view);
  const states = new WeakMap<object, EditorState>();
  useDrafts.subscribe(({ identity, draft }, before) => {
    if (identity !== before.identity) {
      states.set(before.identity, view.state);
      // A sweep's tab goes on where the editor was.
      const next = states.get(identity) ?? (hasDraft(view.state) ? view.state : freshState());
      if (next !== view.state) view.setState(next);
      view.dispatch({ effects: lock.reconfigure(locked()) });
      showKernel(view);
    } else if (draft.source !== before.draft.source && !hasDraft(view.state)) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: draft.source } });
    }
  });
  useBuilds.subscribe((now, before) => now.last && now.last !== before.last && markErrors(view));
  useShared.subscribe(
    (now, before) => now.phase !== before.phase && view.dispatch({ effects: lock.reconfigure(locked()) }),
  );
  return { host, view };
}

/** A ref for the element that the editor fills. */
export function mountEditor(parent: HTMLElement | null): void {
  if (!parent) return;
  editor ??= createEditor();
  parent.append(editor.host);
  showKernel(editor.view);
}

export function goTo(diagnostic: BuildMessage): void {
  const range = editor && rangeOf(editor.view.state.doc, diagnostic);
  if (!range) return;
  editor?.host.scrollIntoView({ block: 'nearest' });
  editor?.view.dispatch({
    selection: { anchor: range.from },
    effects: EditorView.scrollIntoView(range.from, { yMargin: 40 }),
  });
  editor?.view.focus();
}
