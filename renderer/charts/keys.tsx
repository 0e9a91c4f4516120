import type { ReactNode } from 'react';
import { cssColour, type Key } from '~/core/report/chart';
import { markerAt, type PathShape, type Shape, type TextShape } from '~/outputs/svg/shapes';

export function Path({ d, fill, stroke, width, dashed, opacity, help }: PathShape): ReactNode {
  return (
    <path
      d={d}
      fill={fill ? cssColour(fill) : 'none'}
      stroke={stroke && cssColour(stroke)}
      strokeWidth={width}
      strokeDasharray={dashed ? '4 3' : undefined}
      opacity={opacity}
    >
      {help && <title>{help}</title>}
    </path>
  );
}

function Text({ text, x, y, fill, size, anchor, bold, help }: TextShape): ReactNode {
  return (
    <text x={x} y={y} fill={cssColour(fill)} fontSize={size} textAnchor={anchor} fontWeight={bold ? 600 : undefined}>
      {text}
      {help && <title>{help}</title>}
    </text>
  );
}

export function Shapes({ shapes }: { shapes: readonly Shape[] }): ReactNode {
  return shapes.map((shape, at) => ('d' in shape ? <Path key={at} {...shape} /> : <Text key={at} {...shape} />));
}

export function KeyMarker(key: Omit<Key, 'name'>): ReactNode {
  if (key.marker === undefined) return <i className="swatch" style={{ background: cssColour(key.colour) }} />;
  return (
    <svg className="marker" viewBox="-5 -5 10 10" aria-hidden>
      <Path {...markerAt(key, 0, 0)} />
    </svg>
  );
}

interface Props {
  keys: readonly Key[];
  /** With this, the entries are buttons that single out their line. */
  onPick?(name: string): void;
  picked?: string;
  /** This is told the name under the pointer or the focus, and an empty one when that leaves. */
  onPoint?(name: string): void;
  pointed?: string;
}

export function Keys({ keys, onPick, picked, onPoint, pointed }: Props): ReactNode {
  if (keys.length === 0) return null;
  return (
    <ul className="legend" aria-label="Legend">
      {keys.map(({ name, colour, marker }, index) => {
        const entry = (
          <>
            <KeyMarker colour={colour} marker={marker} />
            {name}
          </>
        );
        return (
          <li key={index}>
            {onPick ? (
              <button
                aria-pressed={name === picked}
                className={name === pointed ? 'pointed' : undefined}
                onClick={() => onPick(name)}
                onPointerEnter={() => onPoint?.(name)}
                onPointerLeave={() => onPoint?.('')}
                onFocus={() => onPoint?.(name)}
                onBlur={() => onPoint?.('')}
              >
                {entry}
              </button>
            ) : (
              entry
            )}
          </li>
        );
      })}
    </ul>
  );
}
