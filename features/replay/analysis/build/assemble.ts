// Puts one of a trace's frames together as a capture.
import type { Capture, CapturedFrame } from '~/core/session/captured';
import { regionBytes } from '~/core/session/captured/layout';
import { NONE } from '~/core/session/trace/tables';
import { Role } from '~/features/trace/analysis/meanings';
import type { CapturedCall } from '~/features/trace/analysis/records/captured';
import { actionsIn, type Action, type CallRange } from './actions';
import { Commands } from './commands';
import type { Frames, FrameSpan } from './frames';
import { HostTime } from './host-time';
import type { MemoryStates } from './memory-states';
import { ObjectTable, type ObjectRecords } from './objects';
import { generalOmissions, OMISSIONS } from './omissions';
import { StepList } from './steps';
import { withContents, type Store } from './store';
import type { Uses } from './uses';

export interface Material {
  frames: Frames;
  span: FrameSpan;
  /** The frames whose host time may stand for this one's. */
  ordinary: FrameSpan[];
  uses: Uses;
  store: Store;
  records: ObjectRecords;
  /** It is null for a plain trace. `from` is the lead-in's first call, and `since` the stretch's. */
  captured: { calls: ReadonlyMap<number, CapturedCall>; states: MemoryStates; from: number; since: number } | null;
}

function addSteps(list: StepList, { frames, span, ordinary, uses, captured }: Material, range: CallRange): number {
  const { calls, process } = frames;
  const { thread: threadOf } = calls.tables.calls;
  const actions = [...actionsIn(calls, process, range)];
  const changes = [...uses.byRoot.keys()].flatMap((root) => captured?.states.changes(root, range, span.from) ?? []);
  const isHoisted = ({ snapshot, isTimed }: (typeof changes)[number]): boolean =>
    !isTimed && snapshot.call >= span.from;
  const inPlace = changes.filter((change) => !isHoisted(change));
  const add = (call: number, action: Exclude<Action, 'poll'>): void => {
    for (const { snapshot } of inPlace) if (snapshot.call === call) list.refresh(snapshot);
    list.add(call, action);
  };

  list.reopenMaps(range.from, actions);
  for (const [call, action] of actions.filter(([each]) => each < span.from)) {
    if (action !== 'poll') add(call, action);
    else list.pause(threadOf[call]!, call, { beforeNs: 0, waitsFor: [...calls.events(call)], afterNs: 0 });
  }
  for (const { snapshot } of changes.filter(isHoisted)) list.refresh(snapshot);

  const firstStep = list.steps.length;
  list.isInFrame = true;
  const own = actions.filter(([call]) => call >= span.from);
  const hostTime = new HostTime(frames, ordinary, captured?.calls);
  const threads = new Set([frames.thread, ...own.map(([call]) => threadOf[call]!)]);
  const gaps = new Map([...threads].map((thread) => [thread, hostTime.gapsOf(span, thread)]));
  for (const [call, action] of own) {
    if (action === 'poll') continue;
    list.pause(threadOf[call]!, call, gaps.get(threadOf[call]!)!.get(call)!);
    add(call, action);
  }
  list.end(span.to - 1);
  for (const [thread, ofThread] of gaps) list.pause(thread, span.to - 1, ofThread.get(NONE)!);
  return firstStep;
}

/** Gives memory its first contents, and gives what the frame left in it. */
function addContents(
  list: StepList,
  objects: ObjectTable,
  material: Material,
  range: CallRange,
): CapturedFrame['results'] {
  const { frames, span, uses, store, captured } = material;
  const { calls } = frames;
  const released = new Set(list.steps.flatMap((step) => (step.kind === 'release' ? step.object : [])));
  return [...objects.numbers].flatMap(([row, memory]) => {
    const object = objects.list[memory]!;
    if (!captured || !('contents' in object) || uses.rootOf(row) !== row) return [];
    const [initial, result] = [captured.states.initial(row, range), captured.states.result(row, span)];
    const [first] = uses.within(row, range);
    if (initial?.bytes.length === regionBytes(object)) object.contents = store.add(initial.bytes);
    else if (
      first &&
      calls.roles[first.call] === Role.kernel &&
      calls.tables.objects.createdBy[row]! < captured.since
    ) {
      list.omissions.push({ call: first.call, what: OMISSIONS.contents });
    }
    const isKept = result?.bytes.length === regionBytes(object) && !released.has(memory) && !list.isMapped(row);
    return isKept ? { memory, got: store.add(result.bytes) } : [];
  });
}

/** The lead-in's omissions are named only where the frame has none like them. */
function withoutRepeats(omissions: CapturedFrame['omissions'], { from }: CallRange): CapturedFrame['omissions'] {
  const own = new Set(omissions.flatMap(({ call, what }) => (call! >= from ? what : [])));
  return omissions.filter(({ call, what }) => call! >= from || !own.has(what));
}

export function assemble(material: Material): Capture {
  const { frames, span, uses, store, captured } = material;
  const { calls } = frames;
  const range = { from: captured?.from ?? span.from, to: span.to };
  const objects = new ObjectTable(calls, material.records, store);
  const commands = new Commands(calls, objects, store, captured?.calls ?? null);
  const list = new StepList(calls, { objects, commands, uses }, frames.thread);
  const firstStep = addSteps(list, material, range);
  const results = addContents(list, objects, material, range);
  const frame: CapturedFrame = {
    number: span.number,
    objects: objects.list,
    hostArrays: commands.hostArrays.settle(),
    steps: list.steps,
    firstStep,
    tailNs: list.tailNs,
    results,
    omissions: [...withoutRepeats(list.omissions, span), ...generalOmissions(calls, span, frames.process, objects)],
  };
  return withContents(frame, store.byHash);
}
