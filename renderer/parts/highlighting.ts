// Highlights code by its words. That needs no grammar, and so cannot stumble over a dialect or a macro.
import { HighlightStyle, StreamLanguage, syntaxHighlighting, type StringStream } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { tags } from '@lezer/highlight';

export interface Syntax {
  lineComment: string;
  /** What may run over several lines: the marks that open and close it, and its kind. */
  spans: [open: string, close: string, kind: string][];
  /** This matches a directive or a decorator. */
  meta: RegExp;
  /** Each list is of patterns, with spaces between them. */
  words: Record<'keyword' | 'typeName' | 'atom', string>;
}

export const LIKE_C: Omit<Syntax, 'words'> = { lineComment: '//', spans: [['/*', '*/', 'comment']], meta: /^#\s*\w*/ };

function anyOf(patterns: string): RegExp {
  return new RegExp(`^(?:${patterns.trim().split(/\s+/).join('|')})$`);
}

/** A chart's colour is too pale for text on a marked line, until it is mixed with ink. */
const inked = (colour: string): string => `color-mix(in srgb, var(--${colour}) 80%, var(--ink))`;

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.meta], color: inked('line-4') },
  { tag: tags.typeName, color: inked('transfer') },
  { tag: tags.function(tags.variableName), color: 'var(--line-0)' },
  { tag: [tags.number, tags.atom], color: 'var(--warning)' },
  { tag: tags.string, color: 'var(--ok)' },
  { tag: tags.comment, color: 'var(--soft)' },
]);

export function highlighting({ lineComment, spans, meta, words }: Syntax): Extension {
  const kinds = Object.entries(words).map(([kind, patterns]) => [kind, anyOf(patterns)] as const);
  function token(stream: StringStream, state: { span?: Syntax['spans'][number] }): string | null {
    state.span ??= spans.find(([open]) => stream.match(open));
    if (state.span) {
      const [, close, kind] = state.span;
      if (stream.skipTo(close) && stream.match(close)) state.span = undefined;
      else stream.skipToEnd();
      return kind;
    }
    if (stream.match(lineComment)) {
      stream.skipToEnd();
      return 'comment';
    }
    if (stream.match(meta)) return 'meta';
    if (stream.match(/^(["'])(?:\\.|[^\\])*?(?:\1|$)/)) return 'string';
    if (stream.match(/^\.?\d(?:[ep][+-]|'?[\w.])*/i)) return 'number';
    if (stream.match(/^\w+/)) {
      const kind = kinds.find(([, pattern]) => pattern.test(stream.current()))?.[0];
      return kind ?? (stream.peek() === '(' ? 'variableName.function' : null);
    }
    stream.next();
    return null;
  }
  const language = StreamLanguage.define({
    startState: () => ({}),
    copyState: (state) => ({ ...state }),
    token,
    languageData: { commentTokens: { line: lineComment } },
  });
  return [language, syntaxHighlighting(colours)];
}
