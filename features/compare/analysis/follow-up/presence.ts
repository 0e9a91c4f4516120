// Whether an earlier trace's finding is in a later trace. An edit moves lines, so their numbers are never compared.
import type { Advice, Finding } from '~/features/advice/analysis/finding';

export interface Presence {
  /** It is `listed` as a finding, or only `seen` by its rule, or `absent`. */
  state: 'listed' | 'seen' | 'absent';
  /** How much of a frame it still accounts for, at most. Null is unknown. */
  leftNs: number | null;
}

/** The time in a frame that a finding accounts for. */
export function amountNs({ savingKind, savingNsPerFrame, aboutNs }: Finding): number | null {
  return (savingKind === 'estimate' ? savingNsPerFrame : (aboutNs ?? savingNsPerFrame)) ?? null;
}

function placesOf({ sites }: Finding): string[] {
  return sites
    .filter(({ isCaller, file, entry }) => !isCaller && (file ?? entry) !== null)
    .map((site) => JSON.stringify([site.file?.split('/').at(-1), site.function, site.entry]));
}

export function isSameFinding(one: Finding, other: Finding): boolean {
  if (one.rule !== other.rule) return false;
  if (one.kernel && other.kernel) return one.kernel === other.kernel;
  const [own, others] = [placesOf(one), placesOf(other)];
  return own.length === 0 || others.length === 0 || own.some((place) => others.includes(place));
}

export function presenceOf(finding: Finding, later: Advice): Presence {
  const same = later.findings.find((each) => isSameFinding(finding, each));
  if (same) return { state: 'listed', leftNs: amountNs(same) };
  const checked = later.checked.find(({ rule }) => rule === finding.rule);
  // Other local sizes are weighed in every trace with a capture, which does not mean that the groups still fit badly.
  const isMisfit = finding.rule === 'local-size' && finding.savingKind === undefined;
  if (!checked || isMisfit) return { state: 'absent', leftNs: 0 };
  const { savingRangeNs, unjudged } = checked;
  return { state: 'seen', leftNs: savingRangeNs ? Math.max(0, savingRangeNs[1]) : unjudged ? null : 0 };
}
