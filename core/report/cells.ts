// What a table's cell holds, and how it reads as plain text.
import type { Mark } from '../session/schema';
import { withCommas } from '../text';
import { formatterOf, type Track } from '../tracks';
import { formatBytes, formatHz, formatJoules, formatNs, formatRate, formatShare, formatWatts } from '../units/format';
import { formatSpeed } from '../units/ratio';

const FORMATS = {
  ns: formatNs,
  bytes: formatBytes,
  'bytes/s': formatRate,
  hz: formatHz,
  joules: formatJoules,
  watts: formatWatts,
  share: formatShare,
  ratio: formatSpeed,
  count: (count: number): string => withCommas(count, count >= 100 ? 0 : 2),
};

/** A track of the board brings its own unit. */
export type Unit = keyof typeof FORMATS | Pick<Track, 'unit'>;

export function formatValue(value: number, unit: Unit): string {
  return (typeof unit === 'string' ? FORMATS[unit] : formatterOf(unit))(value);
}

/** A 95% interval. It is null where there were too few rounds for one, and absent where none applies. */
export type Interval = [low: number, high: number] | null;

export function intervalOf(low: number | null, high: number | null): Interval {
  return low === null || high === null ? null : [Math.min(low, high), Math.max(low, high)];
}

export type Tone = 'strong' | 'soft' | 'ok' | 'warning' | 'problem';

interface Styled {
  tone?: Tone;
  /** The window shows this when the pointer rests on the cell. */
  help?: string;
  /** In the window the cell is a button, which gives the table's `choice` this value. */
  picks?: string;
}

export interface Words extends Styled {
  text: string;
  /** The window draws the text as a small label. */
  badge?: boolean;
  /** These marks hold for the whole row. They follow the text, as letters or as labels. */
  marks?: Mark[];
}

export interface Figure extends Styled {
  value: number;
  unit: Unit;
  interval?: Interval;
  marks?: Mark[];
  estimated?: boolean;
  /** This is shown in place of the formatted value, which still orders the rows. */
  text?: string;
}

/** Null is a value that is not known. */
export type Cell = string | null | Words | Figure;

export const MISSING = '-';
export const MARK_SIGNS: Record<Mark, string> = { noisy: '~', 'clock-moved': 'c', throttled: 't', 'host-timed': 'h' };

export function figureOf(value: number | null | undefined, unit: Unit, more?: Partial<Figure>): Figure | null {
  return value === null || value === undefined ? null : { value, unit, ...more };
}

/** A figure has "~" before it if it is noisy or estimated. Words have the letters of their other marks after them. */
export function cellText(cell: Cell): string {
  if (cell === null || typeof cell === 'string') return cell ?? MISSING;
  if ('value' in cell) {
    const sign = cell.estimated || cell.marks?.includes('noisy') ? MARK_SIGNS.noisy : '';
    return cell.text ?? sign + formatValue(cell.value, cell.unit);
  }
  const letters = (cell.marks ?? []).filter((mark) => mark !== 'noisy').map((mark) => MARK_SIGNS[mark]);
  return letters.length > 0 ? `${cell.text} [${letters.join('')}]` : cell.text;
}

/** The interval as the window words it. */
export function intervalText(interval: Interval, unit: Unit): string {
  return interval?.map((end) => formatValue(end, unit)).join(' – ') ?? 'too few rounds';
}
