import { useSyncExternalStore } from 'react';

export interface WindowSize {
  width: number;
  height: number;
}

/** A tall window has the details below the timeline. In any other they would leave it too little height. */
export function isTall(height: number): boolean {
  return height >= 800;
}

function onResize(notify: () => void): () => void {
  addEventListener('resize', notify);
  return () => removeEventListener('resize', notify);
}

export function useWindowSize(): WindowSize {
  return {
    width: useSyncExternalStore(onResize, () => innerWidth),
    height: useSyncExternalStore(onResize, () => innerHeight),
  };
}
