// Shares out what the frame saved among the findings, so that no saving is credited twice.
import { sum } from 'simple-statistics';
import { PARTS } from '~/core/session/trace/summary';
import type { Finding } from '~/features/advice/analysis/finding';
import type { ComparedResult } from '../types';
import { amountNs, type Presence } from './presence';

/** clgauge holds its estimates to this share of the true saving. So much less is no miss, and so much alone is no gain. */
export const MARGIN = 0.25;

export interface Measures {
  frame: ComparedResult;
  parts: readonly ComparedResult[];
  /** Gives a kernel at each of its work sizes, or nothing unless both traces have them all. */
  kernel(name: string): readonly ComparedResult[];
}

export interface Claim {
  finding: Finding;
  presence: Presence;
  /** It is set if the finding has an estimate. A bound is no prediction. */
  predictedNs: number | null;
  amountNs: number;
  /** Little or nothing of it is left in the later trace. */
  isGone: boolean;
  /** Its saving comes out of these parts, and out of these kernels' time if there are any. */
  parts: readonly ComparedResult[];
  kernels: readonly ComparedResult[];
  /** The kernel that it names, whose time can bear a saving out even where it need not hold all of it. */
  namedKernel: readonly ComparedResult[];
  savedNs: number;
}

export function fallNs({ before, after }: ComparedResult): number {
  return before.medianNs - after.medianNs;
}

/** Gives null for a finding that is not about the time of a typical frame. */
export function claimOf(finding: Finding, presence: Presence, measures: Measures): Claim | null {
  const amount = amountNs(finding);
  if (!amount || finding.rule === 'slowing' || !(finding.savingKind ?? finding.parts)) return null;
  const predictedNs = finding.savingKind === 'estimate' ? amount : null;
  const named = measures.parts.filter(({ metric }) => finding.parts?.some((part) => part === metric));
  // A fix that is to save more than its parts hold draws on others too.
  const holds =
    named.length > 0 && sum(named.map(({ before }) => before.medianNs)) >= (1 - MARGIN) * (predictedNs ?? 0);
  // An estimate may be for several kernels, and fusing moves work from one kernel to another.
  const isOfKernel = finding.rule !== 'fuse-kernels' && finding.parts?.join() === 'compute';
  const namedKernel = isOfKernel && finding.kernel ? measures.kernel(finding.kernel) : [];
  return {
    ...{ finding, presence, predictedNs, amountNs: amount, savedNs: 0 },
    isGone: presence.state !== 'listed' && presence.leftNs !== null && presence.leftNs <= MARGIN * amount,
    parts: holds ? named : measures.parts,
    kernels: predictedNs === null ? namedKernel : [],
    namedKernel,
  };
}

export function overlap(one: Claim, other: Claim): boolean {
  const isApart = one.kernels.length > 0 && other.kernels.length > 0 && one.finding.kernel !== other.finding.kernel;
  return one !== other && !isApart && one.parts.some((part) => other.parts.includes(part));
}

/** What has been saved and is not yet credited. A result that grew has a debt. */
class Balance {
  private readonly takenNs = new Map<ComparedResult, number>();

  constructor(
    private readonly frame: ComparedResult,
    private readonly claims: readonly Claim[],
  ) {}

  availableNs({ parts, kernels }: Claim): number {
    const accounts = [[this.frame], parts, ...(kernels.length > 0 ? [kernels] : [])];
    return Math.max(0, Math.min(...accounts.map((results) => sum(results.map((each) => this.leftNs(each))))));
  }

  credit(claim: Claim, wantedNs: number): void {
    const ns = Math.max(0, Math.min(wantedNs, this.availableNs(claim)));
    const rivals = (part: ComparedResult): number => this.claims.filter(({ parts }) => parts.includes(part)).length;
    claim.savedNs += ns;
    for (const results of [[this.frame], [...claim.parts].sort((a, b) => rivals(a) - rivals(b)), claim.kernels]) {
      let owedNs = ns;
      for (const result of results) {
        const paidNs = Math.max(0, Math.min(owedNs, this.leftNs(result)));
        this.takenNs.set(result, (this.takenNs.get(result) ?? 0) + paidNs);
        owedNs -= paidNs;
      }
    }
  }

  private leftNs(result: ComparedResult): number {
    return fallNs(result) - (this.takenNs.get(result) ?? 0);
  }
}

/**
 * Sets each claim's `savedNs`. Findings that are gone come first, and of those the estimates for a few parts, in the
 * order in which the user saw them. One that is still there gets at most what it shrank by.
 */
export function shareOut(claims: readonly Claim[], frame: ComparedResult): void {
  const balance = new Balance(frame, claims);
  const turn = ({ predictedNs, parts }: Claim): number =>
    predictedNs === null ? 2 : Number(parts.length >= PARTS.length - 1);
  const inTurn = [...claims].sort((a, b) => turn(a) - turn(b));
  const gone = inTurn.filter(({ isGone }) => isGone);
  for (const claim of gone) balance.credit(claim, claim.amountNs);
  for (const claim of inTurn.filter(({ isGone, presence }) => !isGone && presence.leftNs !== null)) {
    const shrankNs = claim.amountNs - claim.presence.leftNs!;
    if (shrankNs > MARGIN * claim.amountNs) balance.credit(claim, shrankNs);
  }
  // A fix may save more than was predicted. Fixes in one part share that as their predictions stand to each other.
  const predicted = gone.filter(({ predictedNs }) => predictedNs !== null);
  predicted.forEach((claim, at) => {
    const rivalsNs = sum(predicted.slice(at).flatMap((other) => (overlap(claim, other) ? other.amountNs : [])));
    balance.credit(claim, (balance.availableNs(claim) * claim.amountNs) / (claim.amountNs + rivalsNs));
  });
  for (const claim of inTurn.filter(({ presence }) => presence.leftNs === null)) balance.credit(claim, claim.amountNs);
}
