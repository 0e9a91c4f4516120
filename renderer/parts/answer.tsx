import type { ReactNode } from 'react';

/** Text with its figures in bold. A figure never parts from its unit at the end of a line. */
export function Figures({ children }: { children: string }): ReactNode {
  const pieces = children.split(/(\d[\d.,]* (?:[nµm]?s|[KMGT]iB|[kMG]?B\/s|[kMG]Hz|[µm]?J|W|°C)(?![\w/]))/);
  return pieces.map((piece, index) => (index % 2 ? <b key={index}>{piece}</b> : piece));
}

/** The sentence that a view opens with. */
export function Answer({ children }: { children: string }): ReactNode {
  return (
    <h1 className="answer">
      <Figures>{children}</Figures>
    </h1>
  );
}
