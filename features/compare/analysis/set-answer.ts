import { groupsOf } from '~/core/groups';
import { formatSpeed } from '~/core/units/ratio';
import { changesBySize, isChange } from './wording';
import type { ComparisonSet, ComparedSession } from './comparison-set';
import { counted, listed } from '~/core/text';
import { distinct, type Compared, type SideBySide } from './side-by-side';

const NAMED_DIFFERENCES = 3;

export function failuresOf({ comparison }: Compared): number {
  return comparison.unmatched.filter(({ side, failed }) => failed && side === 'before').length;
}

/** Gives what follows the names of so many sessions that stand alike. A trace goes by its whole frame, where that has changed. */
function standingOf(session: ComparedSession, sessions = 1): string {
  const [s, is, has] = sessions === 1 ? ['s', 'is', 'has'] : ['', 'are', 'have'];
  const { comparison } = session;
  if (!comparison) return `${has} no verdict`;
  const { cells, pooled, counts } = comparison;
  const frame = cells.find(({ experiment, partOf }) => experiment === 'trace' && partOf === null);
  if (frame?.ratio && isChange(frame)) return `${is} ${formatSpeed(frame.ratio)}`;
  const tallies = {
    [`fail${s}`]: failuresOf({ ...session, comparison }),
    [`${is} slower`]: counts.slower,
    [`${is} faster`]: counts.faster,
  };
  const found = Object.entries(tallies).filter(([, count]) => count > 0);
  if (found.length > 0)
    return listed(found.map(([verb, count], at) => `${verb} in ${at ? count : counted(count, 'result')}`));
  const [pool] = changesBySize(pooled);
  if (pool) return `${is} ${pool.verdict} in ${pool.label}`;
  return cells.some(({ ratioLow }) => ratioLow !== null) ? `show${s} no clear change` : `${has} no verdict`;
}

function differencesOf({ others }: SideBySide): string[] {
  const labels = distinct(
    others.flatMap(({ comparison }) => comparison.differences),
    ({ label }) => label,
  );
  if (labels.length === 0) return [];
  return [
    `the set-ups differ ${labels.length > NAMED_DIFFERENCES ? `in ${labels.length} ways` : `(${labels.join(', ')})`}`,
  ];
}

export function setAnswer({ sessions }: Pick<ComparisonSet, 'sessions'>, compared: SideBySide | null): string {
  if (sessions.length === 1) return `Add another session to compare with ${sessions[0]?.name}.`;
  if (!compared) return 'No session here can be compared with the baseline.';
  const { baseline, others } = compared;
  if (sessions.length === 2) return others[0]!.comparison.answer;
  const alike = groupsOf(
    sessions.filter((session) => session !== baseline),
    (session) => standingOf(session),
  );
  const clauses = alike.map(
    (group) => `${listed(group.map(({ name }) => name))} ${standingOf(group[0], group.length)}`,
  );
  return `Against ${baseline.name}, ${[...clauses, ...differencesOf(compared)].join('; ')}.`;
}
