// The best way to fill a buffer, and to copy a plane.
import { byTime, shippedCells, sidesOf, type ShippedCell } from '../../../analysis/fill-and-image';
import { contenders } from '../../../analysis/image';
import type { Session } from '../../../session/schema';
import { isFaster } from '../../../stats/estimate';
import { listed } from '../../../text';
import { formatNs } from '../../../units/format';
import type { Judgement } from '../../rule';
import { beats, deviceRule, isRanked, longerBy, tooFewRounds } from './ranking';

const ON_HOST = 'It runs on the CPU, and what the driver puts off until the next kernel is not in its time.';

/** `usual` is the way that programs start from. `job` follows "to", and is given the sides. */
function bestWay(
  session: Session,
  cells: readonly ShippedCell[],
  usual: ShippedCell | undefined,
  job: (sides: string) => string,
): Judgement {
  const [best, ...others] = byTime(cells);
  if (!best || others.length === 0) return null;
  const { experiment, medianNs } = best.total;
  const task = job(sidesOf(best.total));
  const ranked = others.filter(({ total }) => isRanked(total));
  if (!isRanked(best.total) || ranked.length === 0) return tooFewRounds(`the ways to ${task}`);
  const beatsUsual = usual !== undefined && beats(best.total, usual.total);
  const loser = beatsUsual ? usual : ranked.filter(({ total }) => beats(best.total, total)).at(-1);
  if (!loser)
    return { reason: `No way to ${task} is clearly faster than another; the best took ${formatNs(medianNs)}.` };

  const names = (some: readonly ShippedCell[]): string => listed(some.map(({ name }) => name));
  const close = ranked.filter(({ total }) => !isFaster(best.total, total));
  const unranked = others.filter((cell) => !ranked.includes(cell));
  const { variants = [] } = session.experiments.find(({ name }) => name === experiment) ?? {};
  const summary = variants.find(({ name }) => name === best.variant)?.summary;
  const texts = [
    summary && `${best.variant}: ${summary.replace(/\.?$/, '.')}`,
    close.length > 0 && `It is too close to tell from ${names(close)}.`,
    unranked.length > 0 && `There were too few rounds to rank ${names(unranked)}.`,
    best.variant === 'map-memset' && ON_HOST,
  ];
  const opening = close.length + unranked.length > 0 ? `No way to ${task} clearly beats` : `The best way to ${task} is`;
  const local = best.local ? `// Launch it with a local size of ${best.local}.\n` : '';
  return {
    verdict: `${opening} ${best.name}, at ${formatNs(medianNs)}; ${loser.name} takes ${longerBy(loser.total.medianNs, medianNs)}.`,
    evidence: texts.flatMap((text) => (text ? [{ text }] : [])),
    ...(beatsUsual ? { before: usual.kernel.source.trim(), after: local + best.kernel.source.trim() } : {}),
    next: { to: 'view', id: 'kernels', page: experiment },
  };
}

export const bestFill = deviceRule('best-fill', (session) => {
  const cells = shippedCells(session, 'fill');
  const usual = cells.find(({ name }) => name === 'row-loop');
  return bestWay(session, cells, usual, (sides) => `fill ${sides} ints`);
});

export const bestImageCopy = deviceRule('best-image-copy', (session) => {
  const cells = shippedCells(session, 'image');
  const usual = cells.find(({ name }) => name === 'r-1');
  return bestWay(session, contenders(cells), usual, (sides) => `copy a ${sides} 8-bit plane`);
});
