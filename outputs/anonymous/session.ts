// What becomes of each piece of text in session.json.
import { RULES } from '~/features/advice/analysis/list';
import { OPENINGS } from '~/core/diagnostics/openings';
import { withCleanTexts, type Warning } from '~/core/diagnostics/warnings';
import { NO_SOURCE, type KernelOptions } from '~/core/session/kernel-options';
import type { Configuration } from '~/core/session/workbench';
import { sessionSchema, type MeasuredSession, type Session } from '~/core/session/schema';
import type { Trace } from '~/core/session/trace';
import type { KeptSites, Site } from '~/core/session/trace/sites';
import { withoutUntracedNames } from '~/features/trace/analysis/completeness';
import { KEPT_IN_PATTERNS, KEPT_PATHS, KEPT_WARNINGS, REWORDED_WARNINGS } from './kept';
import { cleanersOf, LEFT_OUT, withheld } from './prose';
import { withoutFolders } from './sites';
import { rangeAlias } from './trace';
import { rewritten, type Change, type Policy } from './walk';

const DEFINES = 'DEFINES';

/** Local sizes that name -D values are left out with them. */
function withoutNames(sizes: string | undefined): string | undefined {
  return /^(?:null|[\d\s,;x×*km])*$/i.test(sizes ?? '') ? sizes : undefined;
}

/** Gives a variant's name with a number for its set of -D values: "16x8 TILE=4" becomes "16x8 DEFINES=1". */
export function variantNamer(): (variant: string) => string {
  const sets = new Map<string, number>();
  return (variant) =>
    variant.replace(/ (?!global=[\dx]+$).*?(?=(?: global=[\dx]+)?$)/s, (values) => {
      if (!sets.has(values)) sets.set(values, sets.size + 1);
      return ` ${DEFINES}=${sets.get(values)}`;
    });
}

/** A benchmark's parameters have no schema. They hold sizes, flags and clgauge's own lower-case words. */
function ownWords(json: unknown): unknown {
  return JSON.parse(JSON.stringify(json), (_, value: unknown) =>
    typeof value === 'string' && !/^(?:[a-z][a-z\d_-]{0,40}|\d+)$/.test(value) ? '' : value,
  );
}

function changes(
  session: Session,
  variant: (name: string) => string,
  keepsNames: boolean,
  policy: Policy,
): Map<string, Change> {
  const { message, error, caption } = cleanersOf(session, keepsNames);
  const each =
    (clean: (text: string) => string) =>
    (all: Record<string, string>): object =>
      Object.fromEntries(Object.entries(all).map(([key, text]) => [key, clean(text)]));
  // The longest first, since one name may begin another.
  const variants = (session.workbench?.configurations ?? [])
    .map((each) => each.variant)
    .sort((a, b) => b.length - a.length);
  const sweepNote = (note: string): string => {
    if (note.startsWith(OPENINGS.sweep)) return withheld(note);
    const named = variants.find((name) => name.includes(' ') && note.includes(name));
    return message(named ? note.replaceAll(named, variant(named)) : note);
  };

  const byPaths: Record<string, Change> = {
    'title notes host.kernel': caption,
    'earlier draft': () => undefined,
    'host.name': () => 'anonymous',
    'host.remote settings.device trace.settings.folder': () => null,
    'trace.settings.command': ([program = '']: string[]) => [(keepsNames && program.split('/').at(-1)) || 'program'],
    'trace.sites': (all: KeptSites) =>
      keepsNames ? all.map((each) => ({ ...each, site: withoutFolders(each.site) })) : [],
    'trace.lines': (all: Trace['lines']) =>
      keepsNames ? all.map((each) => ({ ...each, site: each.site && withoutFolders(each.site) })) : [],
    'replay.first.site replay.first.kernelSite': (site: Site) => (keepsNames ? withoutFolders(site) : null),
    'trace.settings.environment': () => ({}),
    'trace.processes.name trace.untraced.name': keepsNames ? caption : () => 'process',
    'trace.notes.text': keepsNames
      ? caption
      : (text: string) => withoutUntracedNames(text, session.trace?.untraced ?? []),
    'trace.ranges': (all: Trace['ranges']) =>
      all.map((each) => ({ ...each, name: keepsNames ? caption(each.name) : rangeAlias(each.text) })),
    'trace.threads.name': keepsNames ? caption : () => 'thread',
    'settings.kernel': ({ name, local, alsoLocal, exhaustive, fastMaths }: KernelOptions) => ({
      source: NO_SOURCE,
      name,
      local: withoutNames(local),
      alsoLocal: withoutNames(alsoLocal),
      exhaustive,
      fastMaths,
    }),
    'workbench.args.type workbench.args.value': () => LEFT_OUT,
    'workbench.notes': (notes: string[]) => notes.map(sweepNote),
    'workbench.configurations': (all: Configuration[]) =>
      all.map(({ variant: given, local, defines, global, globalChange, fate, reason, medianNs }): Configuration => {
        const set = new RegExp(`${DEFINES}=(\\d+)`).exec(variant(given))?.[1];
        return {
          variant: variant(given),
          local,
          defines: keepsNames ? defines : set ? { [DEFINES]: set } : {},
          global,
          globalChange,
          fate,
          // How an output differs is told in clgauge's own words, but a failure may quote the source.
          reason: reason && (keepsNames && fate === 'wrong-output' ? message(reason) : withheld(reason)),
          medianNs,
        };
      }),
    'results.variant skipped.variant comparisons.variant energy.variant': variant,
    'workbench.best.variant workbench.best.baseline workbench.outvoted.first': variant,
    'workbench.outvoted.by': (names: string[]) => names.map(variant),
    'results.conditions.configuration': variant,
    'skipped.reason': !session.trace && session.settings.kernel ? kernelSkipReason(session, error) : error,
    'board.reasons board.tuning.reasons board.domains.reasons board.thermal.reasons board.power.reasons': each(message),
    'board.tracks.reasons': each(message),
    'advice.failures advice.benchmarks.lacks': each(error),
    'timestamps.reason governors.detail': message,
    'trace.capture.fault advice.unmeasured': error,
    'advice.tuning.reason advice.tuning.kernels.reason workbench.captured.builds.detail': withheld,
    'advice.patterns.no-kernel-ran.build.log advice.patterns.failed-build.log': (lines: string[]) =>
      lines.length > 0 ? [LEFT_OUT] : [],
    'advice.patterns.build-once.change.forms advice.patterns.build-once.change.macros': () => [],
    'advice.patterns.slowing.companions.values': () => [],
    warnings: (all: Warning[]) =>
      all.map((warning) => {
        const { code } = warning;
        if (KEPT_WARNINGS.has(code)) return withCleanTexts(warning, message);
        return { code, message: REWORDED_WARNINGS.get(code) ?? `The text of a warning, ${code}, is left out.` };
      }),
    'advice.benchmarks.params advice.benchmarks.rounds advice.benchmarks.unsupported': ownWords,
    'advice.benchmarkIds': (ids: object) =>
      Object.fromEntries(Object.entries(ids).filter(([rule]) => RULES.some(({ name }) => name === rule))),
    'advice.patterns': (patterns: Record<string, unknown>) =>
      Object.fromEntries(
        RULES.flatMap((rule) => {
          if (!('find' in rule) || !Object.hasOwn(patterns, rule.name)) return [];
          const { data = null } = rule.pattern.safeParse(patterns[rule.name]);
          return [[rule.name, rewritten(rule.pattern, data, policy, `advice.patterns.${rule.name}`)]];
        }),
      ),
  };
  return new Map(Object.entries(byPaths).flatMap(([paths, change]) => paths.split(' ').map((path) => [path, change])));
}

/** A failure in a run of the user's kernel may quote its source. */
function kernelSkipReason({ skipped }: MeasuredSession, message: (text: string) => string): (reason: string) => string {
  const failures = new Set(skipped.filter(({ kind }) => kind === 'failed').map(({ reason }) => reason));
  return (reason) => (failures.has(reason) ? withheld(reason) : message(reason));
}

/** Text that is neither changed here nor listed as kept is emptied. */
export function anonymousSession(session: Session, variant: (name: string) => string, keepsNames: boolean): Session {
  const alike = (path: string): string => path.replace(/^otherWorkbenches\./, 'workbench.');
  const policy: Policy = {
    changeAt: (path) => byPath.get(alike(path)),
    otherText(text, path) {
      const inPattern = path.startsWith('advice.patterns.') && KEPT_IN_PATTERNS.has(path.split('.').at(-1) ?? '');
      return inPattern || KEPT_PATHS.has(alike(path)) ? text : '';
    },
  };
  const byPath = changes(session, variant, keepsNames, policy);
  const cleaned = rewritten(sessionSchema, session, policy) as Session;
  return cleaned.trace ? { ...cleaned, trace: { ...cleaned.trace, anonymous: true } } : cleaned;
}
