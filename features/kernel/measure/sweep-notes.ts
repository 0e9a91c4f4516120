// What limits a finished sweep's answer.
import type { Workbench } from '~/core/session/workbench';
import { counted } from '~/core/text';
import { majorityAgainst, votersAmong, type Voter } from '../analysis/votes';
import { reported, type Entry } from './harness-client';
import type { Prepared } from './prepare';
import type { SweepRunner } from './sweep-runner';

function votersOf({ screening }: Prepared, entries: readonly Entry[]): Voter[] {
  return entries.map((entry) => ({ ...entry, choice: screening.choices.get(entry.plan) }));
}

/** A configuration has a figure only if its output agreed with the first's. */
function agreeingIn(prepared: Prepared): Voter[] {
  const agreeing = prepared.entries.filter(({ medianNs, globalChange }) => medianNs !== null && !globalChange);
  return votersOf(prepared, agreeing);
}

export function outvotedIn({ prepared, outputGroups }: SweepRunner): Workbench['outvoted'] {
  const groups = [...outputGroups.values()].map((group) => votersOf(prepared, group));
  const by = majorityAgainst(agreeingIn(prepared), groups);
  return prepared.first && by ? { first: prepared.first.entry.variant, by } : undefined;
}

export function closingNotes(runner: SweepRunner): string[] {
  const { prepared } = runner;
  const { entries, first, findings, harness, screening } = prepared;
  const count = (wanted: Entry['fate']): number => entries.filter(({ fate }) => fate === wanted).length;
  if (!first || findings.noVerdict) return [];
  const disagreeing = votersOf(
    prepared,
    entries.filter(({ fate }) => fate === 'wrong-output'),
  );
  const why = harness.isOverErrorBudget
    ? 'too many others had crashed or hung'
    : 'the search went on only near the fastest. An exhaustive sweep tries all';
  return [
    runner.rounded && 'Some configurations differ from the first in the last digits of floats, as rounding explains.',
    entries.find(({ isInvented, reason }) => isInvented && reason) &&
      'Some configurations on another global size were left out, since they could not be shown to be safe and to give the same output.',
    screening.missedLocalMemory &&
      'No checked build of the kernel could be run, so a local size that overruns its local memory may go unnoticed.',
    votersAmong(disagreeing).length > votersAmong(agreeingIn(prepared)).length &&
      !outvotedIn(runner) &&
      `Most configurations disagree with the first, ${first.entry.variant}, which may itself be the wrong one. ` +
        'Name the size that you trust with --also-local, or an output that rightly differs with --unchecked.',
    count('untried') > 0 &&
      runner.state() !== 'stopped' &&
      `Of ${counted(reported(entries).length, 'configuration')}, ${count('untried')} were not tried: ${why}.`,
    harness.reference?.deviceTimed === false &&
      "Times are the host's, from enqueue to finish, since the driver's timestamps cannot be used here.",
  ].filter((note) => typeof note === 'string');
}
