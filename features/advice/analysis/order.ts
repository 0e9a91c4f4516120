// The order of findings: what accounts for most of the frame leads, and a fix leads over a description of the same time.
import { sum } from 'simple-statistics';
import { PARTS, type Part, type PartTimes } from '~/core/session/trace/summary';
import type { Finding } from './finding';

/** The better-founded kinds come first. */
const [ESTIMATE, CAUSE, DESCRIPTION] = [0, 1, 2];
/** A cause leads over a description if it is about most of that time. A measured saving needs only half as much. */
const LEADING_SHARES = [0.25, 0.5];

function kindOf({ savingKind, describes }: Finding): number {
  return savingKind === 'estimate' ? ESTIMATE : describes ? DESCRIPTION : CAUSE;
}

function timeOf({ savingKind, savingNsPerFrame, aboutNs }: Finding): number {
  return (savingKind === 'estimate' ? savingNsPerFrame : (aboutNs ?? savingNsPerFrame)) ?? 0;
}

function partsOf({ parts }: Finding): readonly Part[] {
  return parts?.length ? parts : PARTS;
}

/** Whether `one` is better founded than `other`, and is about enough of the same time. */
function leads(one: Finding, other: Finding, partsNs: PartTimes | undefined): boolean {
  if (kindOf(one) >= kindOf(other) || timeOf(one) === 0) return false;
  const elsewhere = partsOf(one).filter((part) => !partsOf(other).includes(part));
  if (elsewhere.length === partsOf(one).length) return false;
  const sameNs = timeOf(one) - sum(elsewhere.map((part) => partsNs?.[part] ?? 0));
  return sameNs >= LEADING_SHARES[kindOf(one)]! * timeOf(other);
}

/** A description adds nothing to a cause that names its kernel, and is about all of its time. */
function repeats({ describes, kernel, aboutNs = Infinity }: Finding, other: Finding): boolean {
  return Boolean(describes && kernel) && !other.describes && other.kernel === kernel && (other.aboutNs ?? 0) >= aboutNs;
}

/** Estimates keep the order of their savings among themselves, and findings that are about no time keep theirs, last. */
export function ordered(findings: readonly Finding[], partsNs?: PartTimes): Finding[] {
  const inReach = findings.filter(({ isOutOfReach }) => !isOutOfReach);
  const left = inReach.filter((finding) => !inReach.some((other) => repeats(finding, other)));
  left.sort((a, b) => timeOf(b) - timeOf(a) || kindOf(a) - kindOf(b));
  const placed = new Set<Finding>();
  const place = (finding: Finding): void => {
    const isEstimate = kindOf(finding) === ESTIMATE;
    for (const other of left.filter((each) => !placed.has(each))) {
      const isLargerEstimate = isEstimate && kindOf(other) === ESTIMATE && timeOf(other) > timeOf(finding);
      if (isLargerEstimate || leads(other, finding, partsNs)) place(other);
    }
    placed.add(finding);
  };
  left.forEach(place);
  const all = [...placed];
  // What the user cannot act on follows all that they can. Only remarks on the device, which have no site, come later.
  const outOfReach = findings.filter(({ isOutOfReach }) => isOutOfReach);
  if (outOfReach.length === 0) return all;
  const end = all.map((finding) => timeOf(finding) > 0 || finding.sites.length > 0).lastIndexOf(true) + 1;
  return [...all.slice(0, end), ...outOfReach, ...all.slice(end)];
}
