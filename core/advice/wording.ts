// How figures of advice are spoken of, in the terminal and in the window.
import type { Session } from '../session/schema';
import { formatNs, formatShare } from '../units/format';
import type { Advice, Finding, Saving } from './finding';

function withRange({ ns, lowNs, highNs }: Saving): string {
  const [low, high] = [formatNs(lowNs), formatNs(highNs)];
  return `${formatNs(ns)} a frame${low === high ? '' : ` (${low} to ${high})`}`;
}

/** Null for a finding with evidence alone. */
export function savingText({ savingNsPerFrame: ns, savingKind, savingRangeNs }: Finding): string | null {
  if (ns === undefined) return null;
  if (savingKind === 'bound') return `at most ${formatNs(ns)} a frame (a bound, not a measurement)`;
  const [lowNs, highNs] = savingRangeNs ?? [ns, ns];
  return `${withRange({ ns, lowNs, highNs })}, an estimate`;
}

/** The second figure, as a sentence. */
export function alternativeText({ alternative }: Finding): string | null {
  if (!alternative) return null;
  const { condition, saving } = alternative;
  const start = condition.charAt(0).toUpperCase() + condition.slice(1);
  return `${start}: ${saving ? withRange(saving) : 'no saving can be promised'}.`;
}

/** Null unless there are several estimates. */
export function combinedText({ findings, combinedSavingNsPerFrame: ns }: Advice, frameNs: number): string | null {
  if (ns === undefined || findings.filter(({ savingKind }) => savingKind === 'estimate').length < 2) return null;
  return (
    `Each saving is for that fix alone. Together the estimates come to ${formatNs(ns)} of the ${formatNs(frameNs)} ` +
    `frame (${formatShare(ns / frameNs)}), counting only one of any fixes that could remove the same time.`
  );
}

/** Why a trace has no saving to show. Null if it has one, or if `checked` says why. */
export function outlookText({ findings, checked }: Advice, { trace, advice: record }: Session): string | null {
  if (!trace || !record || trace.calls.length === 0) return null;
  if (trace.frames.loop === 'none') return record.unmeasured;
  if (checked.some(({ unjudged }) => unjudged) || findings.some(({ savingKind }) => savingKind)) return null;
  return 'No fix that clgauge knows of would shorten this frame by changing the calls, on this device.';
}
