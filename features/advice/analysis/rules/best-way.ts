// The best way to fill a buffer, and to copy a plane.
import {
  byTime,
  shippedCells,
  sidesOf,
  standingOf,
  timed,
  type ShippedCell,
} from '~/features/fill/analysis/fill-and-image';
import { bestOfEachVariant } from '~/features/image/analysis';
import { capitalised, verdictClause } from '~/core/results/verdict-text';
import type { MeasuredSession } from '~/core/session/schema';
import { listed } from '~/core/text';
import { formatNs } from '~/core/units/format';
import { formatSpeed } from '~/core/units/ratio';
import type { Judgement } from '../rule';
import { beats, checkedBy, deviceRule, isUndecided } from '../device/ranking';

const ON_HOST = 'It runs on the CPU, and what the driver puts off until the next kernel is not in its time.';

/** `usual` is the way that programs start from. `job` follows "to", and is given the sides. */
function bestWay(
  session: MeasuredSession,
  cells: readonly ShippedCell[],
  usual: ShippedCell | undefined,
  job: (sides: string) => string,
): Judgement {
  const [best, ...others] = byTime(cells);
  if (!best || others.length === 0) return null;
  const { experiment, medianNs } = best.total;
  const task = job(sidesOf(best.total));
  const { beaten, level, undecided } = standingOf(best, others);
  const beatsUsual = usual !== undefined && beats(best.total, usual.total);
  const loser = beatsUsual ? usual : beaten.at(-1);
  if (!loser) {
    const pairs = others.map(({ name, total }) => ({ name, usual: total, alternative: best.total }));
    const shown = pairs.filter(isUndecided).at(-1) ?? pairs.at(-1)!;
    const verdict = capitalised(
      verdictClause(`going from ${shown.name} to ${best.name}`, shown.usual, shown.alternative),
    );
    return checkedBy(pairs, `The best time to ${task} is ${formatNs(medianNs)}. ${verdict}.`);
  }

  const { variants = [] } = session.experiments.find(({ name }) => name === experiment) ?? {};
  const summary = variants.find(({ name }) => name === best.variant)?.summary;
  const evidence = [
    !!summary && `${best.variant}: ${summary.replace(/\.?$/, '.')}`,
    level.length > 0 && `It gains nothing worth a change over ${listed(level.map(({ name }) => name))}.`,
    undecided.length > 0 && `Cannot tell whether it beats ${listed(undecided.map(timed))}.`,
    best.variant === 'map-memset' && ON_HOST,
  ];
  const opening =
    beaten.length < others.length ? `Of the ways to ${task}, none clearly beats` : `The best way to ${task} is`;
  const local = best.local ? `// Launch it with a local size of ${best.local}.\n` : '';
  return {
    verdict: `${opening} ${best.name}, at ${formatNs(medianNs)}; ${loser.name} is ${formatSpeed(loser.total.medianNs / Math.max(medianNs, 1))}.`,
    evidence,
    ...(beatsUsual ? { before: usual.kernel.source.trim(), after: local + best.kernel.source.trim() } : {}),
    next: { to: 'view', id: experiment },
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
  return bestWay(session, bestOfEachVariant(cells), usual, (sides) => `copy a ${sides} 8-bit plane`);
});
