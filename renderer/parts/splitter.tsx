import './splitter.css';
import { useRef, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';

const KEY_STEP = 24;

interface Props {
  label: string;
  /** The pane that is resized lies on this side of the bar. */
  side: 'left' | 'right' | 'below';
  /** Sizes are the pane's, in CSS pixels. */
  size: number;
  least: number;
  most: number;
  onResize(size: number): void;
}

/** A bar between two panes of a flex box, which is dragged or moved with the arrow keys. */
export function Splitter({ label, side, size, least, most, onResize }: Props): ReactNode {
  const grip = useRef(0);
  const [isLevel, sign] = [side === 'below', side === 'left' ? 1 : -1];
  const resize = (to: number): void => onResize(Math.round(Math.max(least, Math.min(most, to))));
  const placeOf = ({ clientX, clientY }: PointerEvent): number => sign * (isLevel ? clientY : clientX);
  const onKeyDown = (event: KeyboardEvent): void => {
    const [back, on] = isLevel ? ['ArrowUp', 'ArrowDown'] : ['ArrowLeft', 'ArrowRight'];
    const to = { [back]: size - sign * KEY_STEP, [on]: size + sign * KEY_STEP, Home: least, End: most }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    resize(to);
  };
  return (
    <div
      className="splitter"
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={isLevel ? 'horizontal' : 'vertical'}
      aria-valuenow={Math.round(size)}
      aria-valuemin={Math.round(least)}
      aria-valuemax={Math.round(most)}
      onKeyDown={onKeyDown}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        grip.current = size - placeOf(event);
      }}
      onPointerMove={(event) => {
        if (event.currentTarget.hasPointerCapture(event.pointerId)) resize(grip.current + placeOf(event));
      }}
    />
  );
}
