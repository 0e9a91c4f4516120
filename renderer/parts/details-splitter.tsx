// The bar before a panel of details, whose size is kept as a share of the window.
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { useWindowSize } from '../window-size';
import { Splitter } from './splitter';

type Side = 'right' | 'below';

const MOST_SHARE = 0.6;

/** `first` has the shares of the window's width and height at the start, and `least` the smallest sizes in pixels. */
export function detailsSplitter(
  first: Record<Side, number>,
  least: Record<Side, number>,
): (side: Side) => { splitter: ReactNode; size: number } {
  const useShares = create(() => first);
  return function useSplitter(side) {
    const { width, height } = useWindowSize();
    const room = side === 'right' ? width : height;
    const size = Math.max(least[side], room * useShares((shares) => shares[side]));
    const splitter = (
      <Splitter
        label="Size of the details"
        side={side}
        size={size}
        least={least[side]}
        most={MOST_SHARE * room}
        onResize={(to) => useShares.setState({ [side]: to / room })}
      />
    );
    return { splitter, size };
  };
}
