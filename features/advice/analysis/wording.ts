// How figures of advice are spoken of, in the terminal and in the window.
import { frameWord } from './program-frame';
import { capitalised, rerunText } from '~/core/results/verdict-text';
import { lacksFigures, nextSeconds } from './measure-fixes';
import type { Session } from '~/core/session/schema';
import { listed, printable } from '~/core/text';
import type { Part } from '~/core/session/trace/summary';
import { isOwn, shortSiteText, siteText } from '~/features/trace/analysis/sites/wording';
import { commandLine } from '~/features/trace/analysis/wording';
import { formatNs, formatShare } from '~/core/units/format';
import type { Advice, Finding, LargePart, Saving } from './finding';

function withRange({ ns, lowNs, highNs }: Saving): string {
  const [low, high] = [formatNs(lowNs), formatNs(highNs)];
  return `${formatNs(ns)} a frame${low === high ? '' : ` (${low} to ${high})`}`;
}

/** Words a finding's saving. One with evidence alone gives null. */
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
  return `${capitalised(condition)}: ${saving ? withRange(saving) : 'no saving can be promised'}.`;
}

const MOST_SITES = 3;

/** A site's own words name its callers. */
export function siteTexts({ sites }: Finding): string[] {
  return sites
    .filter(({ isCaller }) => !isCaller)
    .slice(0, MOST_SITES)
    .map(siteText);
}

/** Words the combined saving, if there are several estimates. */
export function combinedText(
  { findings, combinedSavingNsPerFrame: ns }: Advice,
  frameNs: number,
  word = 'frame',
): string | null {
  if (ns === undefined || findings.filter(({ savingKind }) => savingKind === 'estimate').length < 2) return null;
  return (
    `Each saving is for that fix alone. Together the estimates come to ${formatNs(ns)} of the ${formatNs(frameNs)} ` +
    `${word} (${formatShare(ns / frameNs)}), counting only one of any fixes that could remove the same time.`
  );
}

/** Keeps a paced loop's savings from being read as a shorter frame. */
export function pacedSavingsText({ findings }: Advice, { trace }: Session): string | null {
  if (!trace?.frames.paced || !findings.some(({ savingKind }) => savingKind)) return null;
  return 'Savings are of the busy time. They add headroom, since a paced loop may only sleep longer.';
}

const PART_NAMES: Record<Part, string> = {
  host: 'on the host',
  allocate: 'in allocation',
  transfer: 'in transfers',
  launch: 'in launch overhead',
  compute: 'in compute',
};

function partText({ part, ns, share, estimated, lines: [line] }: LargePart): string {
  const place = line && isOwn(line.site) ? (part === 'host' ? 'at or before ' : 'at ') : '';
  const where = line ? `, ${formatNs(line.ns)} of it ${place}${shortSiteText(line.site)}` : '';
  return `${estimated ? 'about ' : ''}${formatNs(ns)} ${PART_NAMES[part]} (${formatShare(share)}${where})`;
}

function kernelsText(parts: readonly LargePart[]): string {
  const named = parts
    .flatMap(({ kernels }) => kernels)
    .map(({ kernel, ns }, rank) => `${printable(kernel)} ${rank === 0 ? 'takes ' : ''}${formatNs(ns)}`);
  return named.length > 0 ? ` Kernel ${listed(named)}.` : '';
}

/** Says where to look in a trace that has no estimate to show. Any other session gives null. */
export function outlookText({ largestParts, findings }: Advice, { trace, advice: record }: Session): string | null {
  if (!trace || !largestParts?.length) return null;
  const areKernelsNamed = findings.some(({ rule }) => rule === 'hot-kernel');
  const parts = `${listed(largestParts.map(partText))}.${areKernelsNamed ? '' : kernelsText(largestParts)}`;
  if (trace.frames.loop !== 'none') return `Look first at where the ${frameWord(trace)} goes: ${parts}`;
  return [record?.unmeasured, `Look first at where the time goes: ${parts}`].filter(Boolean).join(' ');
}

export interface FindOut {
  text: string;
  /** The command that the text leads up to. */
  command?: string;
}

/** How to find out what cannot be told, where a reason does not say so itself. `file` holds the session. */
export function findOut(advice: Advice, session: Session, file = 'FILE'): FindOut | null {
  const { trace, host } = session;
  if (!trace) return advice.checked.some(({ cause }) => cause) ? { text: rerunText(session) } : null;
  if (trace.frames.loop === 'none' || !lacksFigures(session, advice)) return null;
  const seconds = nextSeconds(session);
  const words = ['clgauge', ...(host.remote ? ['--remote', host.remote] : []), 'advise', file];
  return {
    text: `To find out, measure the fixes${seconds ? ' for longer' : ''} while the program is not running:`,
    command: commandLine(seconds === undefined ? words : [...words, '--seconds', String(seconds)]),
  };
}
