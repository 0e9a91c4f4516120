// What was measured, on what and when: briefly at the head of a document, and in full in the window.
import { deviceTypeLabel, type Device } from '~/core/device';
import { textReader } from '~/core/diagnostics/reader';
import { worded, type Warning } from '~/core/diagnostics/warnings';
import type { Session } from '~/core/session/schema';
import { clipped, counted } from '~/core/text';
import { commandText, exitText, shortCommandLine } from '~/features/trace/analysis/wording';
import { formatDate } from '~/core/units/date';
import { formatBytes, formatNs } from '~/core/units/format';
import { prose, type Block, type Fact } from '~/core/report/blocks';
import type { FeatureReport, SummaryParts, SummaryRoom } from '~/core/report/feature';
import { isGovernable } from '~/core/governor';
import { isComparison } from '~/features/governor/analysis';
import { factsBlock } from '~/features/trace/report/facts';

const COMMAND_CHARACTERS = 300;
const SUMMARY_COMMAND_CHARACTERS = 60;

const ENDINGS: Record<Session['status'], string> = {
  running: 'still running',
  complete: 'complete',
  stopped: 'stopped early',
  failed: 'cut short by a failure',
};

function labelled(label: string, lines: readonly (string | null | undefined | false)[]): Fact[] {
  return lines.filter((line): line is string => Boolean(line)).map((line, at) => [at === 0 ? label : '', line]);
}

function stateOf({ status, trace }: Session): string {
  return status === 'complete' && trace && !trace.complete ? 'incomplete' : ENDINGS[status];
}

function course(session: Session): Fact {
  const { startedAt, durationNs, status, settings, trace } = session;
  const when = formatDate(startedAt);
  if (!trace)
    return ['Run', `${when}, ${settings.quick ? 'quick' : 'full'}, ${formatNs(durationNs)}, ${ENDINGS[status]}`];
  return ['Trace', `${when}, ${formatNs(durationNs)}, ${stateOf(session)}`];
}

function headFacts(session: Session, warnings: readonly Warning[]): Fact[] {
  const { device, host, board, settings, notes, governors, trace } = session;
  const cores = host.cpus ? `, pinned to CPU ${host.cpus.join(',')}` : '';
  const program =
    trace &&
    `${clipped(commandText(trace.settings.command), COMMAND_CHARACTERS)} ${exitText(trace.exit, trace.window)}`;
  const held = governors.filter(({ applied }) => applied).map(({ label, detail }) => `${label}: ${detail}`);
  return [
    ...labelled('Program', [program]),
    ['Device', device ? `${device.name} (${deviceTypeLabel(device)})` : 'none was used'],
    ...labelled('Driver', [device && `${device.platform} ${device.driver}`]),
    ['Machine', `${board.model ?? host.name}, ${host.arch}${cores}`],
    ...labelled('Remote', [host.remote]),
    course(session),
    ...labelled('Compare', [
      settings.governor === 'compare' && 'The tables are for the present governors. Every other round held:',
    ]),
    ...labelled('Held', held),
    ...labelled('Notes', notes.split(/\r?\n/)),
    ...worded(warnings, textReader(session.host.remote)).map(({ message }): Fact => ['Warning', message]),
  ];
}

/** Facts with no text are left out. */
function factsPanel(title: string, facts: Record<string, string | null>): Block {
  return { kind: 'facts', title, facts: Object.entries(facts).filter((fact): fact is Fact => Boolean(fact[1])) };
}

function deviceFacts(device: Device): Record<string, string> {
  const memory = `${formatBytes(device.globalMemoryBytes)}${device.sharesMemory ? ', shared with the host' : ''}`;
  return {
    Device: device.name,
    Type: `${deviceTypeLabel(device)}, ${counted(device.computeUnits, 'compute unit')}`,
    Platform: device.platform,
    Driver: device.driver,
    Version: device.version,
    Memory: `${memory}; buffers up to ${formatBytes(device.maxAllocationBytes)}`,
  };
}

/** Gives one line for all the domains that have the same text, since a PC has a policy for every core. */
function linesOf(entries: readonly { label: string; detail: string | null }[]): string {
  const details = [...new Set(entries.flatMap(({ detail }) => detail ?? []))];
  const labelsOf = (text: string): string[] =>
    entries.filter(({ detail }) => detail === text).map(({ label }) => label);
  return details.map((text) => `${labelsOf(text).join(', ')}: ${text}`).join('\n');
}

function runFacts(session: Session): Record<string, string | null> {
  const { startedAt, durationNs, settings, host, board, governors, clgauge, trace } = session;
  const found = board.domains.filter(isGovernable).map(({ label, governor }) => ({ label, detail: governor }));
  return {
    Started: `${formatDate(startedAt, 'local')}, for ${formatNs(durationNs)}`,
    Run: trace
      ? null
      : `${settings.quick ? 'Quick' : 'Full'}${settings.effort ? `, ${settings.effort} times over` : ''}: ${settings.experiments.join(', ')}`,
    Board: board.model,
    Governors: linesOf(found),
    [isComparison(session) ? 'Compared with' : 'Set by clgauge']: linesOf(governors.filter(({ applied }) => applied)),
    'Could not be set': linesOf(governors.filter(({ applied }) => !applied)),
    'Reached as': host.remote,
    Host: `${host.name}, ${host.arch}, kernel ${host.kernel}`,
    CPUs: trace ? null : host.cpus ? `Pinned to ${host.cpus.join(', ')}` : 'Not pinned',
    Engine: `clgauge ${clgauge}, ${host.engine}, ${host.runtime}`,
  };
}

export function conditionBlocks(session: Session): Block[] {
  return [
    ...(session.trace ? [factsBlock(session, 'window')] : []),
    ...(session.device ? [factsPanel('Measured device', deviceFacts(session.device))] : []),
    factsPanel('Conditions', runFacts(session)),
  ];
}

/** The summary says in one line what was measured, and on what. */
function summary(session: Session, { file }: SummaryRoom): SummaryParts {
  const { device, host, trace } = session;
  const where = [device && `on ${device.name} (${deviceTypeLabel(device)})`, host.remote && `at ${host.remote}`];
  const what = trace
    ? `${clipped(shortCommandLine(trace.settings.command), SUMMARY_COMMAND_CHARACTERS)} ${exitText(trace.exit, trace.window)}`
    : session.kind === 'run' && session.replay
      ? 'A replay of a captured frame'
      : `A ${session.kind === 'sweep' ? 'sweep' : session.settings.quick ? 'quick run' : 'full run'} of ${formatNs(session.durationNs)}`;
  const state = stateOf(session);
  const ending = state === ENDINGS.complete ? '' : ` The ${trace ? 'trace' : 'run'} was ${state}.`;
  const hasSkips = session.kind === 'run' && session.skipped.length > 0;
  const isEmpty = !trace && session.results.length === 0;
  return {
    answers: prose(
      `${[what, ...where].filter(Boolean).join(', ')}.${ending}${isEmpty ? ' Nothing was measured.' : ''}`,
    ),
    caveats: hasSkips ? ['Not everything could be measured. The whole report says what, and why.'] : [],
    next: file === undefined ? [] : [[commandText(['clgauge', 'report', file]), 'evidence, code and tables']],
  };
}

export const report: FeatureReport = { facts: headFacts, section: () => null, summary };
