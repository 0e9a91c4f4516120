import type { ReactNode } from 'react';
import { create } from 'zustand';
import { useWindowSize } from '~/features/trace/view/timeline/window-size';
import { Splitter } from '~/renderer/parts/splitter';

/** From this width there is room for a line of 100 characters beside the details. The style sheet has it too. */
const WIDE = 1600;
const [LEAST, MOST_SHARE] = [{ right: 300, below: 60 }, 0.55];

/** The panel's share of the window's width when it is on the right, and of its height when it is below. */
const useShares = create(() => ({ right: 0.23, below: 0.27 }));

/** Its size does not follow what it holds, so that the text stays still as the cursor moves. */
export function DetailsFrame({ label, children }: { label: string; children: ReactNode }): ReactNode {
  const { width, height } = useWindowSize();
  const [side, room] = width >= WIDE ? (['right', width] as const) : (['below', height] as const);
  const size = Math.max(LEAST[side], room * useShares((shares) => shares[side]));
  return (
    <>
      <Splitter
        label="Size of the details"
        side={side}
        size={size}
        least={LEAST[side]}
        most={MOST_SHARE * room}
        onResize={(to) => useShares.setState({ [side]: to / room })}
      />
      <section className="source-details" aria-label={label} tabIndex={0} style={{ flexBasis: size }}>
        {children}
      </section>
    </>
  );
}
