import type { Result, MeasuredSession } from '~/core/session/schema';
import { verdictBetween, type Verdict } from '~/core/stats/verdict';
import { listed } from '~/core/text';
import { formatBytes, formatNs, formatShare } from '~/core/units/format';
import { formatFrame } from '~/core/units/frame';
import { fastest, resultOf, resultsOf, sizesOf, variantsOf } from '~/core/results/select';
import { verdictClause, withRerun } from '~/core/results/verdict-text';

export const FRAME_PARTS = ['host', 'allocate', 'transfer', 'launch', 'compute'] as const;
export type FramePart = (typeof FRAME_PARTS)[number];

export interface Breakdown {
  variant: string;
  total: Result;
  partsNs: Record<FramePart, number>;
}

/** The sizes at which frames were measured, ascending. */
export function frameSizes(session: MeasuredSession): number[] {
  return sizesOf(resultsOf(session, { experiment: 'frame' }));
}

/** Each strategy's frame, at the given size or the largest. */
export function frameBreakdowns(session: MeasuredSession, bytes = frameSizes(session).at(-1) ?? 0): Breakdown[] {
  return variantsOf(session, 'frame').flatMap((variant) => {
    const find = (metric: string): Result | undefined =>
      resultOf(session, { experiment: 'frame', variant, metric, bytes });
    const total = find('total');
    const partsNs = Object.fromEntries(FRAME_PARTS.map((part) => [part, find(part)?.medianNs ?? 0]));
    return total ? [{ variant, total, partsNs: partsNs as Breakdown['partsNs'] }] : [];
  });
}

/** Names the frame, as in "1920×1080 NV12", or its size where the user gave no frame. */
export function frameLabel(session: MeasuredSession, bytes: number): string {
  return session.settings.frame ? formatFrame(session.settings.frame) : formatBytes(bytes);
}

/** Where the plain copying frame's time goes, what beats it, and whether that fits the budget. Null without results. */
export function frameAnswer(session: MeasuredSession, bytes?: number): string | null {
  const breakdowns = frameBreakdowns(session, bytes);
  const base = breakdowns.find(({ variant }) => variant === 'copy') ?? breakdowns[0];
  if (!base) return null;
  const { total, partsNs } = base;
  const { budgetNs } = session.settings;
  const share = (part: FramePart): string =>
    partsNs[part] > 0 ? `${formatShare(partsNs[part] / total.medianNs)} ${part}` : `too little ${part} to tell`;
  const fit = ({ medianNs, ciLowNs, ciHighNs }: Result): string => {
    if ((ciHighNs ?? medianNs) <= budgetNs) return 'within';
    return (ciLowNs ?? medianNs) > budgetNs ? 'over' : 'perhaps over';
  };

  const through = total.conditions.kernel ? ` through ${total.conditions.kernel}` : '';
  const opening =
    `A ${frameLabel(session, total.bytes)} frame${through} takes ${formatNs(total.medianNs)} with ${base.variant} ` +
    `(${share('transfer')}, ${share('compute')}), ${fit(total)} the ${formatNs(budgetNs)} budget`;
  if (breakdowns.length === 1) return `${opening}.`;
  const others = breakdowns.map((each) => each.total).filter((other) => other !== total);
  const having = (verdict: Verdict): Result[] => others.filter((other) => verdictBetween(total, other) === verdict);
  const better = fastest(having('helps'));
  if (!better) {
    const likeliest = fastest(having('cannot tell'));
    if (!likeliest) return `${opening}; no other strategy helps.`;
    const rest = having('cannot tell').flatMap((other) => (other === likeliest ? [] : other.variant));
    const which = rest.length > 2 ? `any of ${rest.length} others` : listed(rest, 'or');
    const more = rest.length > 0 ? `, nor whether ${which} does` : '';
    return withRerun(`${opening}; ${verdictClause(likeliest.variant, total, likeliest)}${more}.`, session, true);
  }
  const saving = `${better.variant} takes ${formatNs(better.medianNs)}, which saves ${formatNs(total.medianNs - better.medianNs)}`;
  let proviso = better.conditions.inPlace ? ' if your code can work in the shared memory' : '';
  if (better.conditions.heap) proviso = ' if your frames come and go in dma-bufs';
  if (better.variant === 'pipelined') proviso = ' if your code can wait a frame for each result';
  return `${opening}; ${saving}${proviso}${fit(total) !== 'within' ? `, and is ${fit(better)} the budget` : ''}.`;
}
