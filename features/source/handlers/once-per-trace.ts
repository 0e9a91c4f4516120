import type { TraceData } from '~/core/session/trace';

/** What is known of a trace goes when its tables do. A failure is not kept. */
export function oncePerTrace<Value>(): (data: TraceData, work: () => Promise<Value>) => Promise<Value> {
  const known = new WeakMap<TraceData, Promise<Value>>();
  return (data, work) => {
    const value = known.get(data) ?? work();
    known.set(data, value);
    value.catch(() => known.delete(data));
    return value;
  };
}
