// What the user is looking at on the timeline. It outlives the view, and other views may steer it.
import { create } from 'zustand';
import type { Target, Details, Found, Item, Outline, TimeRange } from '../../analysis/timeline/model';
import { bridge } from '~/renderer/bridge';
import { choose } from '~/renderer/choices';
import { isTracing, useShared } from '~/renderer/shared-state';
import { keepPerTab } from '~/renderer/tab-state';
import type { TrackChoices } from './layout';
import { around, scaled, shifted, spanOf, within } from './range';
import { isTall } from '~/renderer/window-size';

/** How much of a running program is shown, until the user zooms. */
const LIVE_SPAN_NS = 5e9;

export interface TimelineState {
  outline: Outline | null;
  /** It is null until the user zooms or pans. */
  range: TimeRange | null;
  /** While the program runs, the range keeps to the trace's end. */
  following: boolean;
  selection: Details | null;
  /** A stretch of time that is picked out and added up, and one that the pointer is still dragging out. */
  marked: TimeRange | null;
  dragged: TimeRange | null;
  /** Nothing has been selected yet. */
  isFresh: boolean;
  tracks: TrackChoices;
  search: string;
  /** The last answer, and what was searched for. */
  found: (Found & { text: string }) | null;
  /** The timeline has been asked to take the focus, and has not done so yet. */
  summoned: boolean;
}

const INITIAL: TimelineState = {
  outline: null,
  range: null,
  following: true,
  selection: null,
  marked: null,
  dragged: null,
  isFresh: true,
  tracks: { folded: {}, pinned: [] },
  search: '',
  found: null,
  summoned: false,
};

export const useTimeline = create<TimelineState>(() => INITIAL);
const { getState, setState } = useTimeline;

keepPerTab(useTimeline, () => INITIAL);

function endNs(): number {
  return useShared.getState().session?.trace?.endNs ?? 0;
}

function isFollowing(): boolean {
  return getState().following && isTracing(useShared.getState());
}

function typicalRange(): TimeRange {
  const { outline } = getState();
  return outline ? scaled(outline.frames?.typical ?? outline.work, 1.04) : { fromNs: 0, toNs: endNs() };
}

export function shownRange(): TimeRange {
  const { range, following } = getState();
  const toNs = endNs();
  // A user who zoomed while following keeps the end in sight when the program is over.
  if (isFollowing() || (following && range)) {
    return within({ fromNs: toNs - (range ? spanOf(range) : LIVE_SPAN_NS), toNs }, toNs);
  }
  return within(range ?? typicalRange(), toNs);
}

export function showTypical(): void {
  showRange(typicalRange());
}

export function showRange(range: TimeRange): void {
  setState({ range: within(range, endNs()), following: false });
}

/** `anchor` is a share of the width, from the left. */
export function zoom(factor: number, anchor = 0.5): void {
  const following = isFollowing();
  setState({ range: within(scaled(shownRange(), factor, following ? 1 : anchor), endNs()), following });
}

/** Pans by a share of the width. */
export function pan(share: number): void {
  showRange(shifted(shownRange(), share * spanOf(shownRange())));
}

export function showEnd(): void {
  const range = shownRange();
  setState({ range: shifted(range, endNs() - range.toNs), following: true });
}

function isOfCall({ kind }: Item): boolean {
  return kind === 'call' || kind === 'command';
}

/** Fills most of the width with the selection, and with a call's command or a command's call. */
export function fitSelection(): void {
  const { selection, marked } = getState();
  const twins = selection?.links.filter(({ relation }) => relation === 'command' || relation === 'call') ?? [];
  const range = selection ? around([selection, ...twins].map(({ place }) => place)) : marked;
  if (range) showRange(scaled(range, selection && isOfCall(selection.item) ? 2.5 : 1.3));
}

/** Pans only if the selection is out of sight. */
export function keepSelectionInSight(): void {
  const place = getState().selection?.place;
  const range = shownRange();
  if (!place || (place.toNs >= range.fromNs && place.fromNs <= range.toNs)) return;
  showRange(shifted(range, place.fromNs - range.fromNs - spanOf(range) / 3));
}

let lastAim = 0;
// An answer that was asked for in one tab must not be selected in the next.
useShared.subscribe(({ tab }, before) => tab !== before.tab && lastAim++);

/** Gives false if there was nothing there, or the user has moved on. The selection then stays, unless `orClear`. */
export async function select(target: Target, { orClear = false } = {}): Promise<boolean> {
  const own = ++lastAim;
  setState({ isFresh: false });
  const selection = await bridge.call('timelineDetails', target);
  if (own !== lastAim) return false;
  if (selection || orClear) setState({ selection, marked: null });
  return selection !== null;
}

export function mark(range: TimeRange | null): void {
  lastAim++;
  setState({ selection: null, marked: range && spanOf(range) > 0 ? range : null, dragged: null, isFresh: false });
}

export function clearSelection(): void {
  mark(null);
}

/** Selects the next or previous late frame, from the selection or else from the middle of the range on show. */
export async function goToFlagged(step: -1 | 1): Promise<void> {
  const { fromNs, toNs } = shownRange();
  const place = getState().selection?.place;
  const flaggedFromNs = place && place.toNs >= fromNs && place.fromNs <= toNs ? place.fromNs : (fromNs + toNs) / 2;
  if (await select({ flaggedFromNs, step })) fitSelection();
}

export function fold(id: string, isFolded: boolean): void {
  setState(({ tracks }) => ({ tracks: { ...tracks, folded: { ...tracks.folded, [id]: isFolded } } }));
}

export function pin(id: string, isPinned: boolean): void {
  const { tracks } = getState();
  const others = tracks.pinned.filter((each) => each !== id);
  setState({ tracks: { ...tracks, pinned: isPinned ? [...others, id] : others } });
}

/** Opens the timeline at a call, a command or a frame, which is selected, or at a stretch of time, which is marked. */
export async function showOnTimeline(target: Item | TimeRange): Promise<void> {
  choose({ view: 'trace' });
  if ('kind' in target) {
    if (!(await select({ item: target }))) return;
  } else {
    mark(target);
  }
  fitSelection();
  setState({ summoned: true });
}

let counting = false;

/** Counts and marks what is found, and goes nowhere. A large trace takes a moment, so keys typed meanwhile wait. */
export async function search(text: string): Promise<void> {
  setState({ search: text });
  if (counting) return;
  counting = true;
  const request = { text, from: { timeNs: 0 }, step: 1 } as const;
  const { count } = await bridge.call('timelineSearch', request).finally(() => (counting = false));
  const { search: latest, found, selection } = getState();
  if (latest !== text) return search(latest);
  const match = found?.text === text && found.match?.call === selection?.item.row ? (found.match ?? null) : null;
  setState({ found: text.trim() ? { text, count, match } : null });
}

/** Selects the next or previous call found, from the selection or else from the edge of the range on show. */
export async function goToFound(step: -1 | 1): Promise<void> {
  const { search: text, selection, found: before } = getState();
  const { fromNs, toNs } = selection?.place ?? shownRange();
  const onCall = selection && isOfCall(selection.item);
  const from = onCall ? { call: selection.item.row } : { timeNs: step > 0 ? fromNs : toNs };
  const { tab } = useShared.getState();
  const found = await bridge.call('timelineSearch', { text, from, step });
  if (getState().search !== text || useShared.getState().tab !== tab) return;
  setState({ found: { ...found, text } });
  if (!found.match || !(await select({ item: { kind: 'call', row: found.match.call } }))) return;
  // The first step zooms in. After that the zoom is the user's.
  if (before?.text === text && before.match) keepSelectionInSight();
  else fitSelection();
}

/** Takes in a trace that has grown or been analysed anew. */
export async function refresh(): Promise<void> {
  const { session } = useShared.getState();
  const { selection, found, search: text } = getState();
  const [outline, again] = await Promise.all([
    bridge.call('timelineOutline', null),
    selection && bridge.call('timelineDetails', { item: selection.item }),
  ]);
  if (session !== useShared.getState().session) return;
  setState({ outline });
  // Rows can move while the program runs, and the selection must never turn into another call.
  if (selection === getState().selection) {
    setState({ selection: again?.place.fromNs === selection?.place.fromNs ? again : null });
  }
  if (found && text === getState().search) await search(text);
  const { isFresh, range } = getState();
  if (outline && isFresh && !range && isTall(innerHeight) && !isTracing(useShared.getState())) await introduce(outline);
}

/** A tall window has room to spare, and so opens with the details of a typical frame, or the totals of all the work. */
async function introduce({ frames, work }: Outline): Promise<void> {
  if (!frames) return mark(work);
  await select({ lane: 0, timeNs: (frames.typical.fromNs + frames.typical.toNs) / 2, reachNs: spanOf(frames.typical) });
}
