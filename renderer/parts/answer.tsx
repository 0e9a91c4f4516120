import { Fragment, type ReactNode } from 'react';

const FIGURE =
  /(\d[\d.,]* (?:[nµm]?s|[KMGT]iB|[kMG]?B\/s|[kMG]Hz|[µm]?J|W|°C)(?![\w/])|(?<!× to |[\d.])\d[\d.]*× (?:faster|slower))/;
/** A longer name may have to break. */
const SHORT_NAME = /((?<![\w-])\w{1,10}(?:-\w{1,10}){1,3}(?![\w-]))/;

function unbroken(text: string): ReactNode {
  return text.split(SHORT_NAME).map((piece, index) =>
    index % 2 ? (
      <span key={index} className="unbroken">
        {piece}
      </span>
    ) : (
      piece
    ),
  );
}

/** Text with its figures in bold. A line's end parts no figure from its unit, and no name at its hyphen. */
export function Figures({ children }: { children: string }): ReactNode {
  return children
    .split(FIGURE)
    .map((piece, index) =>
      index % 2 ? <b key={index}>{piece}</b> : <Fragment key={index}>{unbroken(piece)}</Fragment>,
    );
}

/** The sentence that a view opens with. */
export function Answer({ children }: { children: string }): ReactNode {
  return (
    <h1 className="answer">
      <Figures>{children}</Figures>
    </h1>
  );
}
