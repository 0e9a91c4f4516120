// What a replay found, in sentences.
import type { Difference, Replay } from '~/core/session/replay';
import type { Site } from '~/core/session/trace/sites';
import { counted, withCommas } from '~/core/text';
import { formatBytes, formatNs, formatShare } from '~/core/units/format';
import { whereText } from '~/features/trace/analysis/sites/wording';

export function timeText({ frame, frameNs, tracedFrameNs, isPaced, tracedDevice, isTracedDevice }: Replay): string {
  if (frameNs === null) return `Frame ${frame} was stopped before it was timed.`;
  const traced = `${formatNs(tracedFrameNs)}${isPaced ? ' of work' : ''} in the trace${isTracedDevice ? '' : `, on ${tracedDevice}`}`;
  return `Frame ${frame} takes ${formatNs(frameNs)} replayed, against ${traced}.`;
}

function sizeText({ bytes, firstByte, largestByte, float }: Difference, allBytes: number): string {
  const count = `${withCommas(bytes)} of ${counted(allBytes, 'byte')} (${formatShare(bytes / allBytes)}), from byte ${withCommas(firstByte)}`;
  if (!float) return `${count}, by up to ${largestByte} in a byte`;
  if (float.largest === Number.MAX_VALUE) return `${count}, where as floats some are not numbers`;
  return `${count}, as floats by up to ${Number(float.largest.toPrecision(2))} in values up to ${Number(float.scale.toPrecision(3))}`;
}

function at(site: Site | null): string {
  return site ? ` ${whereText(site)}` : '';
}

export function outputTexts({ output, outputs, mismatches, first, isTracedDevice }: Replay): string[] {
  if (outputs === 0) return ['The frame gives no output that could be checked.'];
  if (!first) return [`Its output is identical to the program's, in ${counted(outputs, 'result')} checked.`];
  const what = first.command
    ? `${first.command} of ${formatBytes(first.bytes)}${at(first.site)}`
    : `${formatBytes(first.bytes)} left on the device`;
  const where = `${what}${first.kernel ? `, after the kernel ${first.kernel}${at(first.kernelSite)}` : ''}`;
  const share = `${mismatches} of ${counted(outputs, 'result')}`;
  if (output === 'varies') {
    const cause =
      first.cause === 'unstable'
        ? 'Replays differ among themselves, as they do with atomics or a race.'
        : 'Some of those bytes come from memory that nothing set, such as padding.';
    return [`Its output varies in ${share}, first in ${where}. ${cause}`];
  }
  return [
    `Its output is different from the program's in ${share}, first in ${where}.`,
    first.difference
      ? `That differs in ${sizeText(first.difference, first.bytes)}.`
      : 'The capture has only its hash, so how much it differs is not known.',
    ...(isTracedDevice ? [] : ['Devices may round floats differently, so a small difference need not be a fault.']),
  ];
}

export function caveatsOf({ adaptations, omissions, hasLoop, threads, isTracedDevice }: Replay): string[] {
  return [
    ...adaptations,
    ...(hasLoop
      ? []
      : ['The program has no loop. Its traced time holds its start-up and builds, which are not replayed.']),
    ...omissions.map((what) => `Not replayed: ${what}`),
    ...(threads > 1
      ? [
          `The program's ${threads} threads were played from one. Their gaps and waits overlap, but their calls take turns.`,
        ]
      : []),
    ...(isTracedDevice ? [] : ["The host's gaps are as long as in the trace, whatever this machine's processor."]),
  ].filter(Boolean);
}
