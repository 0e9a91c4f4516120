// Ratios of times in words. Nobody reads "0.065× as long" at a glance, so the greater is always set over the smaller.

/** "1.05×", "2.3×", "15×". */
export function formatTimes(factor: number): string {
  return `${Number(factor.toFixed(factor < 2 ? 2 : factor < 10 ? 1 : 0))}×`;
}

function sideOf(timeRatio: number): [factor: string, word: string] {
  const factor = formatTimes(Math.max(timeRatio, 1 / timeRatio));
  return [factor, factor === '1×' ? '' : timeRatio < 1 ? 'faster' : 'slower'];
}

/** Words a time over the time that it is set against: "15× faster", "1.3× slower" or "as fast". */
export function formatSpeed(timeRatio: number): string {
  const [factor, word] = sideOf(timeRatio);
  return word ? `${factor} ${word}` : 'as fast';
}

/** The same before a rival's name: "15× faster than copy" or "as fast as copy". */
export function speedAgainst(timeRatio: number, rival: string): string {
  return `${formatSpeed(timeRatio)} ${sideOf(timeRatio)[1] ? 'than' : 'as'} ${rival}`;
}

/** Words an interval of such ratios: "12× to 18× faster" or "1.1× faster to 1.3× slower". */
export function formatSpeedRange(one: number, other: number): string {
  const [low, high] = [Math.min(one, other), Math.max(one, other)];
  const [near, far] = high <= 1 ? [high, low] : [low, high];
  const [[from, fromWord], [, toWord]] = [sideOf(near), sideOf(far)];
  return `${fromWord === toWord || !fromWord ? from : formatSpeed(near)} to ${toWord ? formatSpeed(far) : '1×'}`;
}
