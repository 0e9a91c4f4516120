import type { ReactNode } from 'react';
import { detailsSplitter } from '~/renderer/parts/details-splitter';
import { useWindowSize } from '~/renderer/window-size';

/** From this width there is room for a line of 100 characters beside the details. The style sheet has it too. */
const WIDE = 1600;

const useSplitter = detailsSplitter({ right: 0.23, below: 0.27 }, { right: 300, below: 60 });

/** Its size does not follow what it holds, so that the text stays still as the cursor moves. */
export function DetailsFrame({ label, children }: { label: string; children: ReactNode }): ReactNode {
  const { splitter, size } = useSplitter(useWindowSize().width >= WIDE ? 'right' : 'below');
  return (
    <>
      {splitter}
      <section className="source-details" aria-label={label} tabIndex={0} style={{ flexBasis: size }}>
        {children}
      </section>
    </>
  );
}
