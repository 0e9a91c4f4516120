import type { ReactNode } from 'react';
import { printable } from '~/core/text';
import { findInCode } from './code';

interface Props {
  name: string;
  detail?: string;
  hasText: boolean;
  children?: ReactNode;
}

export function Heading({ name, detail = '', hasText, children }: Props): ReactNode {
  return (
    <header className="source-heading">
      <h1>{printable(name)}</h1>
      <span className="hint source-path" title={printable(detail)}>
        {printable(detail)}
      </span>
      {children}
      {hasText && (
        <button className="small" title="Ctrl+F" onClick={findInCode}>
          Find
        </button>
      )}
    </header>
  );
}
