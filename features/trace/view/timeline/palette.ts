// The theme's colours, resolved for a canvas, which knows nothing of CSS variables.
import { TONES } from '../../analysis/timeline/model';

const NAMES = ['surface', 'page', 'ink', 'soft', 'rule', 'rule-strong', 'accent', 'focus', 'problem'] as const;

export interface ToneColours {
  fill: string;
  /** Text on the fill has this colour. */
  ink: string;
  /** The fill as one pixel of an ImageData. */
  pixel: number;
}

export type Palette = Record<(typeof NAMES)[number], string> & { tones: ToneColours[]; lines: string[] };

export function readPalette(): Palette {
  const probe = document.body.appendChild(document.createElement('i'));
  const resolve = (name: string): string => {
    probe.style.color = `var(--${name})`;
    return getComputedStyle(probe).color;
  };
  const tones = TONES.map(resolve).map((fill) => {
    const [red = 0, green = 0, blue = 0] = fill.match(/\d+/g)?.map(Number) ?? [];
    const pixel = new Uint32Array(Uint8Array.of(red, green, blue, 255).buffer)[0]!;
    return { fill, pixel, ink: 0.3 * red + 0.59 * green + 0.11 * blue > 130 ? '#10141a' : '#ffffff' };
  });
  const lines = [0, 2, 4, 3, 5, 6, 7, 8].map((line) => resolve(`line-${line}`));
  const palette = { ...Object.fromEntries(NAMES.map((name) => [name, resolve(name)])), tones, lines } as Palette;
  probe.remove();
  return palette;
}
