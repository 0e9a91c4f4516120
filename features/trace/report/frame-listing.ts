// What "report --frame" prints.
import { prose, type Block } from '~/core/report/blocks';
import { figureOf, type Cell } from '~/core/report/cells';
import { tableOf, type Field } from '~/core/report/table';
import type { Trace } from '~/core/session/trace';
import { clipped, withCommas } from '~/core/text';
import { formatNs } from '~/core/units/format';
import type { FrameListing, FrameStep } from '../analysis/frame-listing';
import { shortSiteText } from '../analysis/sites/wording';

const MOST_ROWS = 5000;
const MOST_AWAITED = 2;
const NAME_CHARACTERS = 40;

function waitCell({ waitedFor, deviceNs }: FrameStep): Cell {
  if (!waitedFor) return '';
  if (waitedFor.length === 0) return deviceNs === null ? 'nothing that was running' : 'its own command';
  const named = waitedFor
    .slice(0, MOST_AWAITED)
    .map(
      ({ name, count, ns }) =>
        `${clipped(name, NAME_CHARACTERS)}${count > 1 ? ` ×${withCommas(count)}` : ''} (${formatNs(ns)})`,
    );
  return [...named, ...(waitedFor.length > MOST_AWAITED ? [`${waitedFor.length - MOST_AWAITED} more`] : [])].join(', ');
}

function heading({ frames }: Trace, { number, startNs, durationNs }: FrameListing): string {
  if (frames.loop === 'none')
    return `There is no repeating frame, so this is the whole trace, of ${formatNs(durationNs)}.`;
  const name = `Frame ${withCommas(number)} of ${withCommas(frames.count)}${number <= frames.warmUp ? ', which is warm-up,' : ''}`;
  const verb = frames.enqueueNs === null ? 'takes' : 'is enqueued in';
  return `${name} begins at ${formatNs(startNs)} and ${verb} ${formatNs(durationNs)}. The median frame takes ${formatNs(frames.medianNs)}.`;
}

export function frameListingBlocks(trace: Trace, listing: FrameListing): Block[] {
  const steps = listing.steps.slice(0, MOST_ROWS);
  const when = (isNeeded: boolean, field: Field<FrameStep>): Field<FrameStep>[] => (isNeeded ? [field] : []);
  const fields: Field<FrameStep>[] = [
    { title: 'At', cell: ({ atNs }) => figureOf(atNs, 'ns') },
    ...when(new Set(steps.map(({ thread }) => thread)).size > 1, {
      title: 'Thread',
      cell: ({ thread }) => String(trace.threads[thread]?.tid ?? ''),
    }),
    {
      title: 'Command',
      text: true,
      cell: ({ call, name }) => (call === null ? `(${name})` : clipped(name, NAME_CHARACTERS)),
    },
    { title: 'Host', cell: ({ hostNs }) => figureOf(hostNs, 'ns') },
    {
      title: 'Device',
      cell: ({ deviceNs, estimated }) => (deviceNs === null ? '' : figureOf(deviceNs, 'ns', { estimated })),
    },
    ...when(
      steps.some(({ site }) => site),
      { title: 'Line', text: true, cell: ({ site }) => (site ? shortSiteText(site) : '') },
    ),
    { title: 'Waited for', text: true, cell: waitCell },
  ];
  const more = listing.steps.length - steps.length;
  const notes = [
    ...(steps.some(({ estimated }) => estimated)
      ? ['~ marks a command that was not timed, and has the time of its kind.']
      : []),
    ...(more > 0 ? ['Add --json to list them all.'] : []),
  ];
  return [...prose(heading(trace, listing)), tableOf(steps, fields, { more, notes })];
}
