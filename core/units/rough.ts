/** Words an expected time no more finely than it can be known, as in "8 s", "45 s", "2 min" or "1 h 10 min". */
export function formatRough(ns: number): string {
  const seconds = ns / 1e9;
  const step = seconds < 15 ? 1 : seconds < 60 ? 5 : seconds < 180 ? 30 : seconds < 3600 ? 60 : 300;
  const rounded = Math.max(Math.round(seconds / step) * step, 1);
  const parts = { h: Math.floor(rounded / 3600), min: Math.floor((rounded % 3600) / 60), s: rounded % 60 };
  return Object.entries(parts)
    .flatMap(([unit, count]) => (count > 0 ? `${count} ${unit}` : []))
    .join(' ');
}
