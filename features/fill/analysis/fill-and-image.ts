// What the `fill` and `image` experiments share: their cells, their bandwidth, and how a winner is named.
import { NULL_LOCAL } from '~/core/session/local-size';
import type { ShippedKernel } from '~/core/session/shipped-kernel';
import type { Result, MeasuredSession } from '~/core/session/schema';
import { verdictBetween, type Verdict } from '~/core/stats/verdict';
import { listed } from '~/core/text';
import { formatNs, formatRate } from '~/core/units/format';
import { resultsOf, sizesOf, variantsOf } from '~/core/results/select';
import { withRerun } from '~/core/results/verdict-text';
import { formatSpeed } from '~/core/units/ratio';

export type ShippedExperiment = 'fill' | 'image';

export interface ShippedCell {
  variant: string;
  /** The local size that clgauge set; null where it set none. */
  local: string | null;
  /** The variant, and the local size if one was set. */
  name: string;
  total: Result;
  compute: Result | undefined;
  kernel: ShippedKernel;
  /** Bytes read and written, over the total time. */
  bytesPerSecond: number;
}

function allCells(session: MeasuredSession, experiment: ShippedExperiment): ShippedCell[] {
  return resultsOf(session, { experiment, metric: 'total' }).flatMap((total) => {
    const { variant, bytes, conditions } = total;
    const kernel = session.kernels.find(
      (each) =>
        each.experiment === experiment &&
        each.variant === variant &&
        each.bytes === bytes &&
        each.local === (conditions.local ?? null),
    );
    if (!kernel || total.medianNs <= 0) return [];
    const local = kernel.local === NULL_LOCAL ? null : kernel.local;
    const compute = resultsOf(session, { experiment, variant, bytes, metric: 'compute' }).find(
      (each) => each.conditions.local === conditions.local && each.conditions.governor === conditions.governor,
    );
    const bytesPerSecond = (kernel.movedBytes / total.medianNs) * 1e9;
    return { variant, local, name: local ? `${variant} at ${local}` : variant, total, compute, kernel, bytesPerSecond };
  });
}

export function shippedSizes(session: MeasuredSession, experiment: ShippedExperiment): number[] {
  return sizesOf(allCells(session, experiment).map(({ total }) => total));
}

/** The cells at one size, by default the largest, in the experiment's order of variants. */
export function shippedCells(
  session: MeasuredSession,
  experiment: ShippedExperiment,
  bytes = shippedSizes(session, experiment).at(-1),
): ShippedCell[] {
  const variants = variantsOf(session, experiment);
  return allCells(session, experiment)
    .filter(({ total }) => total.bytes === bytes)
    .sort((a, b) => variants.indexOf(a.variant) - variants.indexOf(b.variant));
}

/** The cell of either experiment with the most bandwidth, which every share is of. */
export function bestBandwidthCell(session: MeasuredSession): ShippedCell | undefined {
  const cells = [...allCells(session, 'fill'), ...allCells(session, 'image')];
  return cells.sort((a, b) => b.bytesPerSecond - a.bytesPerSecond)[0];
}

export function shareNote({ bytesPerSecond, name, total }: ShippedCell): string {
  return (
    'Bandwidth is the bytes read and written over the total time. Its share is of the best in this session: ' +
    `${formatRate(bytesPerSecond)}, by ${total.experiment} ${name} on ${sidesOf(total)}.`
  );
}

/** Gives the sides of the plane, such as "1280×960". */
export function sidesOf({ conditions }: Result): string {
  return String(conditions.frame).replace('x', '×');
}

export function byTime(cells: readonly ShippedCell[]): ShippedCell[] {
  return [...cells].sort((a, b) => a.total.medianNs - b.total.medianNs);
}

/** Names a cell with its time, such as "row-loop (400 µs)". */
export function timed({ name, total }: ShippedCell): string {
  return `${name} (${formatNs(total.medianNs)})`;
}

/** Groups the other cells by the verdict on changing from each to the best. */
export function standingOf(
  best: ShippedCell,
  others: readonly ShippedCell[],
): Record<'beaten' | 'level' | 'undecided', ShippedCell[]> {
  const having = (verdict: Verdict): ShippedCell[] =>
    others.filter(({ total }) => verdictBetween(total, best.total) === verdict);
  return { beaten: having('helps'), level: having('does not help'), undecided: having('cannot tell') };
}

/**
 * Ends an answer that has named the work: its best time, and how the others stand against that.
 * `usual` is the way that programs start from. Null without cells.
 */
export function standing(
  session: MeasuredSession,
  cells: readonly ShippedCell[],
  usual: ShippedCell | undefined,
): string | null {
  const [best, ...others] = byTime(cells);
  if (!best) return null;
  const { beaten, level, undecided } = standingOf(best, others);
  const clauses = [`takes ${formatNs(best.total.medianNs)} (${formatRate(best.bytesPerSecond)}) with ${best.name}`];
  if (others.length > 0 && beaten.length === others.length) clauses.push(`, the fastest of ${cells.length} ways`);
  if (level.length > 0) clauses.push(`, about as fast as ${listed(level.map(({ name }) => name))}`);
  if (usual && usual !== best && verdictBetween(usual.total, best.total) === 'helps') {
    const speed = formatSpeed(usual.total.medianNs / best.total.medianNs);
    const name = cells.includes(usual) ? usual.name : `${usual.name} at ${NULL_LOCAL}`;
    clauses.push(`; ${name} takes ${formatNs(usual.total.medianNs)}, ${speed}`);
  }
  const rivals = undecided.map(timed);
  const named = rivals.length > 2 ? [...rivals.slice(0, 1), `${rivals.length - 1} others`] : rivals;
  if (rivals.length > 0) clauses.push(`; cannot tell whether ${best.name} beats ${listed(named, 'or')}`);
  // A rival that is many times slower is undecided only for want of an interval, which must be said.
  const lacksInterval = ({ total }: ShippedCell): boolean => total.ciLowNs === null;
  if (rivals.length > 0 && (lacksInterval(best) || undecided.every(lacksInterval))) clauses.push(' from so few rounds');
  return withRerun(`${clauses.join('')}.`, session, undecided.length > 0);
}
