import { rootFix } from '~/core/diagnostics/root-fix';
import type { Domain } from '~/core/board';
import { describeHeldDown } from '~/features/board/analysis/clock-limits';
import type { WindowCheck } from '~/core/doctor';
import { isGovernable } from '~/core/governor';
import { counted, listed } from '~/core/text';
import { formatHz } from '~/core/units/format';
import { readBoard } from '~/features/board/measure/read-board';
import { findHelperObstacle } from '~/features/governor/measure/helper-obstacle';
import type { MachineEvidence } from '../evidence';

function unseen(clock = 'that clock'): string {
  return `Runs still work, but cannot tell when ${clock} moved. Repeat a run to see how steady it is.`;
}

function describe({ label, currentHz, governor }: Domain): string[] {
  return currentHz === null ? [] : [`${label} at ${formatHz(currentHz)}${governor ? ` (${governor})` : ''}`];
}

export function checkClocks({ gpuWorks, inWindow }: MachineEvidence): WindowCheck[] {
  const board = readBoard();
  const { domains, thermal, throttled, reasons } = board;
  const checks: WindowCheck[] = [];
  const warn = (id: string, message: string, fix: string): number =>
    checks.push({ id, status: 'warning', message, fix });

  const relevant = domains.filter(isGovernable);
  const readable = relevant.flatMap(describe);
  if (readable.length > 0)
    checks.push({ id: 'clocks', status: 'ok', message: `Clocks can be read: ${listed(readable)}.` });
  for (const { label, reasons: why } of relevant.filter(({ currentHz }) => currentHz === null)) {
    warn('clocks', `The ${label} clock cannot be read. ${why.currentHz}`, unseen());
  }
  if (reasons.domains) warn('clocks', reasons.domains, unseen('a clock'));
  else if (gpuWorks && !domains.some(({ kind }) => kind === 'gpu')) {
    warn(
      'clocks',
      "The GPU's clock cannot be read: it has no devfreq node, nor any vendor file that clgauge knows.",
      unseen(),
    );
  }

  const zones = thermal.filter(({ celsius }) => celsius !== null).length;
  if (zones > 0) checks.push({ id: 'thermal', status: 'ok', message: `${counted(zones, 'temperature')} can be read.` });
  const held = describeHeldDown(board);
  if (held) warn(throttled ? 'throttling' : 'capped', held.message, held.fix);
  const obstacle = domains.some(isGovernable) ? findHelperObstacle(__dirname) : null;
  if (!obstacle) return checks;
  const { message, fix, command } = obstacle;
  const texts = { terminal: fix, window: 'Give that to root alone:' };
  checks.push({
    id: 'governor-helper',
    status: 'warning',
    message,
    ...(command ? rootFix(inWindow, texts, command) : { fix }),
  });
  return checks;
}
