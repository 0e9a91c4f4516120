// A change to a captured kernel, and what it saves, in words and in code.
import { rangeText } from '~/core/results/verdict-text';
import type { CapturedLaunch, FrameRounds, SizeChange } from '~/core/session/tuning';
import { LEAST_SHARE } from '~/core/stats/verdict';
import { formatNs, formatShare } from '~/core/units/format';
import { outsideCondition } from './code';
import { frameSaving } from './frame-saving';

/** Gives a clause that follows its subject: "helps: it saves 2 ms of the 9 ms frame (22%) in a replay". */
export function savingClause(rounds: FrameRounds): string {
  const saving = frameSaving(rounds);
  const { verdict, medianNs, frameNs, ciLowNs, ciHighNs } = saving;
  const frame = `the ${formatNs(frameNs)} replayed frame`;
  if (ciLowNs === null || ciHighNs === null) return 'had too few rounds in the whole frame to tell whether it helps';
  if (verdict === 'helps') {
    return `saves ${formatNs(medianNs)} of ${frame} (${formatShare(medianNs / frameNs)}), 95% interval ${formatNs(ciLowNs)} to ${formatNs(ciHighNs)}`;
  }
  if (verdict === 'cannot tell') return `may or may not help: ${rangeText(saving)} of ${frame}`;
  return ciHighNs < 0
    ? `does not help: it adds ${formatNs(-medianNs)} to ${frame}`
    : `does not help: it saves under ${formatShare(LEAST_SHARE)} of ${frame}`;
}

/** Gives an imperative clause: "give it the local size 64". */
export function changeClause(
  { workSizes }: CapturedLaunch,
  { local, global, fit, localArguments }: SizeChange,
): string {
  const size = local ? `give it the local size ${local.join('x')}` : 'leave its local size to the driver';
  const rounded =
    workSizes > 1 ? 'round each global size up to that' : `round the global size up to ${global.join('x')}`;
  const rest = {
    same: '',
    rounded: ` and ${rounded}`,
    guarded: `, ${rounded} and add a bounds check`,
    split: ' and launch the work-items that are left over apart',
    given: ` and the global size ${global.join('x')}`,
  }[fit];
  return `${size}${rest}${localArguments.length > 0 ? ', with local memory to match' : ''}`;
}

/** Gives the statement that a kernel needs before its global size may be rounded up. */
export function guardStatement({ global, offset }: Pick<CapturedLaunch, 'global' | 'offset'>): string {
  return `if (${outsideCondition(global, offset)}) return;`;
}

function sizes(name: string, sides: readonly number[]): string {
  return `size_t ${name}[] = {${sides.join(', ')}};`;
}

/** Writes a launch in C, as it was captured or with a change. `kernel` is the name of its variable. */
export function launchCode(kernel: string, launch: CapturedLaunch, change?: SizeChange): string {
  const { global, local } = change ?? launch;
  const offset = launch.offset?.some(Boolean) ? launch.offset : null;
  const enqueue = (start: string, grid: string, group: string): string =>
    `clEnqueueNDRangeKernel(queue, ${kernel}, ${global.length}, ${start}, ${grid}, ${group}, 0, NULL, NULL);`;
  const call = enqueue(offset ? 'offset' : 'NULL', 'global', local ? 'local' : 'NULL');
  if (change?.fit === 'split') {
    return [
      `size_t total = ${launch.global[0]}, group = ${local?.[0]};`,
      `size_t whole = total - total % group, rest = total - whole;`,
      ...(offset ? [`size_t start = ${offset[0]}, next = start + whole;`] : []),
      `if (whole) ${enqueue(offset ? '&start' : 'NULL', '&whole', '&group')}`,
      `if (rest) ${enqueue(offset ? '&next' : '&whole', '&rest', 'NULL')}`,
    ].join('\n');
  }
  return [
    ...(change?.fit === 'guarded' ? [`/* Begin the kernel with: ${guardStatement(launch)} */`] : []),
    ...(change?.fit === 'rounded' ? ['/* The kernel checks its bounds. Its arguments stay as they are. */'] : []),
    ...(change?.localArguments ?? []).map(({ index, bytes }) => `clSetKernelArg(${kernel}, ${index}, ${bytes}, NULL);`),
    ...(offset ? [sizes('offset', offset)] : []),
    sizes('global', global),
    ...(local ? [sizes('local', local)] : []),
    call,
  ].join('\n');
}
