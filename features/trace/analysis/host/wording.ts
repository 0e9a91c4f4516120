// The sentences about the host's time, the pace and the budget. Each is null where there is nothing to say.
import type { TraceSummary } from '~/core/session/trace/summary';
import { counted, listed } from '~/core/text';
import { formatNs, formatShare } from '~/core/units/format';
import { busyHost, busyParts } from './busy';

type Frames = TraceSummary['frames'];

const ACTIVITIES = { working: 'work on the host', sleeping: 'sleep on the host', descheduled: 'waiting for a core' };
/** One activity names the host's time from this share of it up. */
const NEARLY_ALL = 0.85;
/** An activity is left out below this share of the host's time. */
const LEAST_NAMED = 0.01;

/** What the host does in the busy time, the longest first. */
function activities(frames: Frames): { name: keyof typeof ACTIVITIES; ns: number; share: number }[] {
  const hostNs = busyParts(frames).host;
  return Object.entries(busyHost(frames) ?? {})
    .map(([name, ns]) => ({ name: name as keyof typeof ACTIVITIES, ns, share: ns / hostNs }))
    .filter(({ share }) => share >= LEAST_NAMED)
    .sort((a, b) => b.ns - a.ns);
}

/** "work on the host", to follow "80% is". */
export function hostActivity(frames: Frames): string {
  const [first] = activities(frames);
  if (!first) return 'work or sleep on the host';
  if (first.share >= NEARLY_ALL) return ACTIVITIES[first.name];
  return `host time (${formatShare(first.share)} of it ${first.name})`;
}

/** "Host time is 2 ms working and 10 ms sleeping." */
export function hostText(frames: Frames): string | null {
  const { helpedNs } = frames;
  const phrases = activities(frames).map(({ name, ns }) => {
    const isHelped = name === 'working' && helpedNs >= LEAST_NAMED * ns;
    return `${formatNs(ns)} ${name}${isHelped ? ` (${formatNs(helpedNs)} of it in other threads)` : ''}`;
  });
  return phrases.length > 0 ? `Host time is ${listed(phrases)}.` : null;
}

/** "30 frames a second". */
export function rateText({ ratePerSecond }: Frames): string {
  const rate = Number((ratePerSecond ?? 0).toPrecision(3));
  return `${rate} frame${rate === 1 ? '' : 's'} a second`;
}

function lateText({ late }: Frames, what: string): string {
  if (late === null) return '';
  return ` ${late === 0 ? 'No frame is' : `${counted(late, 'frame')} ${late === 1 ? 'is' : 'are'}`} ${what}.`;
}

/** A paced loop's period and headroom, and its late frames unless a budget counts those. */
export function paceText(frames: Frames, budgetNs: number | null): string | null {
  const { periodNs, busyNs } = frames;
  if (periodNs === null) return null;
  const headroomNs = Math.max(0, periodNs - busyNs);
  const headroom = `${formatNs(headroomNs)} (${formatShare(headroomNs / (periodNs || 1))})`;
  return `A frame comes every ${formatNs(periodNs)}, which leaves ${headroom} of headroom.${budgetNs === null ? lateText(frames, 'late') : ''}`;
}

/** How the frames stand against a budget that was given. */
export function budgetText(frames: Frames, budgetNs: number | null): string | null {
  if (budgetNs === null || frames.loop === 'none') return null;
  const { busyNs, paced } = frames;
  const verdict = busyNs > budgetNs ? `${formatNs(busyNs - budgetNs)} over` : 'within';
  return `The median${paced ? ' busy time' : ''} is ${verdict} the budget of ${formatNs(budgetNs)}.${lateText(frames, 'over it')}`;
}
