// What memory held before a frame, after it, and wherever the host changed it behind OpenCL's back.
import { gathered, lastWhere } from '~/core/groups';
import { NONE } from '~/core/session/trace/tables';
import type { Snapshot, Stretch } from '~/features/trace/analysis/records/captured';
import type { CallRange } from './actions';
import type { Choice } from './choose';
import type { Frames } from './frames';
import type { Store } from './store';
import type { Uses } from './uses';

export class MemoryStates {
  private readonly before: Map<number, Snapshot[]>;
  private readonly after: Map<number, Snapshot[]>;

  constructor(
    { before, after }: Pick<Stretch, 'before' | 'after'>,
    private readonly uses: Uses,
    private readonly store: Store,
  ) {
    const byObject = (all: Snapshot[]): Map<number, Snapshot[]> =>
      gathered(
        [...all].sort((a, b) => a.call - b.call),
        ({ object }) => object,
      );
    [this.before, this.after] = [byObject(before), byObject(after)];
  }

  /**
   * The lead-in's first call. Memory is read back at its first use in a stretch, so the earlier frames that may have written
   * it since must be played too, and so must those whose commands the frame waits for.
   */
  leadInStart(frames: Frames, choice: Choice): number {
    const { calls } = frames;
    const floor = Math.min(choice.captured.from, choice.from);
    for (let from = choice.from; ;) {
      let needed = from;
      for (const root of this.uses.byRoot.keys()) {
        const [first] = this.uses.within(root, { from, to: choice.to });
        const read = lastWhere(this.before.get(root), ({ call }) => first && call <= first.call)?.call ?? floor;
        const writer = first && this.uses.within(root, { from: read, to: from }).find(({ writes }) => writes !== 'no');
        needed = Math.min(needed, writer?.call ?? from);
      }
      for (let call = from; call < choice.to; call++) {
        const { operation } = calls.meaning(call);
        if (operation === 'release-event' || operation === 'retain-event' || operation === 'read-device-times')
          continue;
        for (const maker of calls.events(call)) if (maker !== NONE && maker >= floor) needed = Math.min(needed, maker);
      }
      if (needed === from) return from;
      const number = frames.numberAt(calls.startNs(needed));
      from = Math.max(floor, Math.min(needed, number > 0 ? frames.span(number).from : floor));
    }
  }

  /** A snapshot from after the first use serves where that use overwrote all, or ended a map from before the stretch. */
  initial(root: number, range: CallRange): Snapshot | undefined {
    const [first] = this.uses.within(root, range);
    const all = this.before.get(root) ?? [];
    return first && (lastWhere(all, ({ call }) => call <= first.call) ?? all[0]);
  }

  /**
   * The snapshots of memory that the host shares, which a replay must write there first. `isTimed` is false for those that can
   * be written before the frame begins at the call `frameFrom`. Within it, only a sure change is worth a write's time.
   */
  changes(root: number, range: CallRange, frameFrom: number): { snapshot: Snapshot; isTimed: boolean }[] {
    const all = this.before.get(root) ?? [];
    const initial = this.initial(root, range);
    if (all.length < 2 || !initial) return [];
    const found = [];
    let last = initial;
    for (const snapshot of all.filter(({ call }) => call > initial.call && call < range.to)) {
      const since = this.uses.within(root, { from: last.call, to: snapshot.call });
      const writer = lastWhere(since, ({ writes }) => writes === 'maybe');
      const left = writer ? this.leftBy(root, writer.call, snapshot.call) : last;
      const isTimed = this.uses.within(root, { from: frameFrom, to: snapshot.call }).length > 0;
      const differs = left ? this.store.add(left.bytes).hash !== this.store.add(snapshot.bytes).hash : !isTimed;
      if (differs) found.push({ snapshot, isTimed });
      last = snapshot;
    }
    return found;
  }

  /** What the frame's commands left in memory, if that was read back. */
  result(root: number, frame: CallRange): Snapshot | undefined {
    const writer = lastWhere(this.uses.within(root, frame), ({ writes }) => writes !== 'no');
    const next = this.uses.within(root, { from: frame.to, to: Infinity }).find(({ writes }) => writes !== 'no');
    return writer && this.leftBy(root, writer.call, next?.call ?? Infinity);
  }

  private leftBy(root: number, writer: number, nextWriter: number): Snapshot | undefined {
    return this.after.get(root)?.find(({ call }) => call >= writer && call < nextWriter);
  }
}
