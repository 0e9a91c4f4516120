// Puts a judgement about calls inside a library into that library's terms, since its user cannot edit those calls.
import type { Session, TraceSession } from '~/core/session/schema';
import { keptSite, type Site } from '~/core/session/trace/sites';
import { printable } from '~/core/text';
import { callsIn } from '~/features/trace/analysis/sites/kept';
import type { Dialect } from '~/features/tune/analysis/launch-code';
import { ofFrame } from '../gate';
import { evidenceIn, type Draft, type Judgement, type Refusal } from '../rule';
import { ANY_LIBRARY, decided, TECHNIQUES } from './any';
import { BINDINGS } from './bindings';
import { clBlast } from './clblast';
import { ffmpeg } from './ffmpeg';
import { AS_IT_IS, type Case, type Library, type Remedy } from './library';
import { openCv } from './opencv';
import { pyOpenCl } from './pyopencl';

export const LIBRARIES: readonly Library[] = [openCv, pyOpenCl, clBlast, ffmpeg, ...BINDINGS];

function caseOf(site: Site, { traced, kernel }: Pick<Draft, 'traced' | 'kernel'>, inWindow: boolean): Case {
  const [library, entry] = site.through ? [site.through, null] : [site.library, site.entry];
  return {
    ...traced,
    site,
    inWindow,
    library: printable(library ?? ''),
    entry: printable(entry ?? ''),
    kernel: kernel ?? '',
  };
}

function libraryOf(library: string | null): Library | undefined {
  return LIBRARIES.find(({ name }) => name === library);
}

/** Gives the library's wrappers, if the user's own code made the call through one of them. */
function wrappersAt(site: Site): Library['wrappers'] {
  const wrappers = libraryOf(site.through ?? site.library)?.wrappers;
  return wrappers?.has(site.entry ?? '') ? wrappers : undefined;
}

/** Whether the user's own code decides a call's arguments. It may, where the site is unknown. */
export function isUsersCall(site: Site | null): boolean {
  return !site?.library || wrappersAt(site) !== undefined;
}

/** Says how the user's code writes a launch, if that is through a wrapper. */
export function launchDialect(site: Site | null | undefined): Dialect | undefined {
  return site ? wrappersAt(site)?.launch : undefined;
}

function remedyFor(rule: string, found: Case): Remedy | typeof AS_IT_IS {
  const wrappers = wrappersAt(found.site);
  if (wrappers) return wrappers.remedies[rule]?.(found) ?? AS_IT_IS;
  const own = libraryOf(found.site.library)?.remedies[rule]?.(found);
  const isInReach = !found.site.through || (own !== AS_IT_IS && own?.isSetting);
  return (isInReach ? own : undefined) ?? ANY_LIBRARY[rule]?.(found) ?? decided(found);
}

/** The rule's advice stays, but its code is C for OpenCL's own calls. */
function reworded(rule: string, draft: Draft, found: Case): Draft {
  const { words = {}, samples } = wrappersAt(found.site) ?? {};
  const say = (text: string): string =>
    Object.entries(words).reduce((said, [word, own]) => said.replaceAll(word, own), text);
  const { before, after, ...rest } = draft;
  return {
    ...rest,
    verdict: say(draft.verdict),
    evidence: evidenceIn(draft).map((each) => (each.call === undefined ? { ...each, text: say(each.text) } : each)),
    ...(before !== undefined && after !== undefined && samples?.[rule]?.(found)),
  };
}

function joined(fault: string, remedy: string): string {
  return `${fault}${fault.includes(': ') ? ';' : ':'} ${remedy}`;
}

function remedied(
  rule: string,
  draft: Draft,
  fault: string,
  { text, reach }: Remedy,
  session: TraceSession,
): Judgement {
  const { kernel, parts, describes, aboutNs, savingNsPerFrame: ns, savingKind, savingRangeNs } = draft;
  const said = joined(fault, text);
  const evidence = evidenceIn(draft).filter(({ isAdvice }) => !isAdvice);
  const kept = { evidence, ...(kernel && { kernel }), ...(parts && { parts }), ...(describes && { describes }) };
  if (reach === 'none')
    return TECHNIQUES.has(rule) ? { reason: `${said}.` } : { ...kept, verdict: `${said}.`, isOutOfReach: true };
  if (ns === undefined) return { ...kept, verdict: `${said}.`, ...(aboutNs !== undefined && { aboutNs }) };
  if (reach === 'all' && savingKind === 'estimate') {
    const verdict = `${said}, to save ${ofFrame(ns, session)}.`;
    return { ...kept, verdict, savingNsPerFrame: ns, savingKind, savingRangeNs };
  }
  const mostNs = savingRangeNs?.[1] ?? ns;
  return {
    ...kept,
    verdict: `${said}, to save at most ${ofFrame(mostNs, session)}.`,
    ...{ savingNsPerFrame: mostNs, savingKind: 'bound', savingRangeNs: [0, mostNs] },
    // It keeps its place in the order.
    ...(savingKind === 'estimate' ? { aboutNs: ns } : aboutNs !== undefined && { aboutNs }),
  };
}

/** A finding on several kernels may name the user's own first, and then a library's. */
function withOthersKernels(rule: string, draft: Draft, session: TraceSession, inWindow: boolean): Draft {
  const { trace } = session;
  const notes = evidenceIn(draft).flatMap(({ call }) => {
    const [site, row] = [keptSite(trace, call), trace.kernels.find((each) => each.call === call)];
    if (!site?.library || !row) return [];
    const found = caseOf(site, { kernel: row.name, traced: draft.traced }, inWindow);
    const remedy = remedyFor(rule, found);
    return remedy === AS_IT_IS
      ? []
      : `${printable(row.label)} is ${found.library}’s, not yours to edit: ${remedy.text}.`;
  });
  return { ...draft, evidence: [...draft.evidence, ...notes] };
}

function findingInTerms(rule: string, draft: Draft, session: TraceSession, inWindow: boolean): Judgement {
  const site = evidenceIn(draft)
    .map(({ call }) => keptSite(session.trace, call))
    .find(Boolean);
  const isOnKernels = draft.kernel !== undefined && draft.fault !== undefined && draft.parts?.includes('compute');
  const own = isOnKernels ? withOthersKernels(rule, draft, session, inWindow) : draft;
  if (!site?.library) return own;
  const found = caseOf(site, draft, inWindow);
  const remedy = draft.fault === undefined ? AS_IT_IS : remedyFor(rule, found);
  if (remedy === AS_IT_IS) return reworded(rule, own, found);
  const judged = remedied(rule, draft, draft.fault!, remedy, session);
  // A program that was running already cannot be given a variable.
  const variable = inWindow && !session.trace.window && remedy.variable;
  return variable && judged && 'verdict' in judged ? { ...judged, next: { to: 'trace-again', variable } } : judged;
}

/** What cannot be told says how to find out, which must be within the user's reach too. */
function refusalInTerms(rule: string, refusal: Refusal, session: TraceSession, inWindow: boolean): Judgement {
  const { fault, call, savingRangeNs, cause } = refusal;
  const calls = call === undefined ? callsIn(session.advice?.patterns[rule]) : [call];
  const sites = calls.map((each) => keptSite(session.trace, each));
  const [site] = sites;
  if (!refusal.unjudged || !site || !sites.every((each) => each?.library)) return refusal;
  const found = caseOf(site, refusal, inWindow);
  const remedy = remedyFor(rule, found);
  if (remedy === AS_IT_IS) return refusal;
  if (remedy.reach === 'none' && (fault || TECHNIQUES.has(rule)))
    return { reason: `${fault ? joined(fault, remedy.text) : `This is out of your reach: ${remedy.text}`}.` };
  if (fault === undefined) {
    const note = remedy.reach === 'none' ? `But ${remedy.text}.` : `With ${found.library}: ${remedy.text}.`;
    return { ...refusal, reason: `${refusal.reason} ${note}` };
  }
  const reason = `${fault}. To find out, ${remedy.text}.`;
  return { reason, unjudged: true, ...(cause && { cause }), ...(savingRangeNs && { savingRangeNs }) };
}

export function inUsersTerms(rule: string, judgement: Judgement, session: Session, inWindow = false): Judgement {
  const { trace } = session;
  if (!judgement || !trace?.sites.length) return judgement;
  return 'verdict' in judgement
    ? findingInTerms(rule, judgement, { ...session, trace }, inWindow)
    : refusalInTerms(rule, judgement, { ...session, trace }, inWindow);
}
