// Events that a program keeps.
import type { TraceSummary } from '~/core/session/trace/summary';
import { NONE } from '~/core/session/trace/tables';
import type { Calls } from '../calls';
import { firstWhere } from '../numbers';

type Leak = TraceSummary['leaks'][number];

/**
 * Marks the calls whose events outlive the loop. A list that is freed only at exit grows all the same, but one whose times
 * are read afterwards is kept on purpose.
 */
function outlivingEvents(calls: Calls, endCall: number): Uint8Array {
  const {
    events,
    calls: { eventReferences },
  } = calls.tables;
  let outlives = eventReferences;
  const first = firstWhere(events.call.length, (row) => events.call[row]! >= endCall);
  for (let row = first; row < events.call.length; row++) {
    const { operation } = calls.meaning(events.call[row]!);
    if (operation === 'read-device-times') return eventReferences;
    if (operation !== 'release-event' || events.madeBy[row] === NONE) continue;
    if (outlives === eventReferences) outlives = eventReferences.slice();
    outlives[events.madeBy[row]!] = 1;
  }
  return outlives;
}

/** Events grow if some that outlive the loop are made between each of the calls in `checks` and the next. */
export function eventLeaks(
  calls: Calls,
  checks: number[],
  [firstCall, endCall]: [number, number],
  frames: number,
  isWhole: boolean,
): Leak[] {
  const leakOf = (type: Leak['type'], isOne: (call: number) => boolean, shownFrom = 0): Leak[] => {
    let [count, shown] = [0, NONE];
    for (let call = 0; call < calls.count; call++) {
      if (!isOne(call)) continue;
      count++;
      if (shown < shownFrom) shown = call;
    }
    const countPerFrame = type === 'growing' ? count / frames : 0;
    return count > 0
      ? [{ type, kind: 'event', object: NONE, call: shown, count, bytes: 0, countPerFrame, bytesPerFrame: 0 }]
      : [];
  };
  const outlives = outlivingEvents(calls, endCall);
  const grows =
    checks.length > 0 && checks.slice(1).every((call, check) => outlives.subarray(checks[check], call).some(Boolean));
  const hasGrown = (call: number): boolean => grows && call >= firstCall && call < endCall && outlives[call]! > 0;
  const { eventReferences } = calls.tables.calls;
  return [
    ...(grows ? leakOf('growing', hasGrown, checks[0]) : []),
    ...(isWhole && eventReferences.some(Boolean)
      ? leakOf('unreleased', (call) => eventReferences[call]! > 0 && !hasGrown(call))
      : []),
  ];
}
