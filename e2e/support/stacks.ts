// Puts call stacks into a made-up trace.
import { NONE } from '~/core/session/trace/tables';

/** Gives each call that `stackOf` has frames for that stack, the innermost frame first. */
export function withStacks({ header, tables }, stackOf) {
  const [texts, caller, text, rows] = [[...tables.texts], [], [], new Map()];
  const rowOf = ([frame, ...callers]) => {
    if (!frame) return NONE;
    const [outer, json] = [rowOf(callers), JSON.stringify(frame)];
    if (!texts.includes(json)) texts.push(json);
    if (!rows.has(outer + json)) rows.set(outer + json, (caller.push(outer), text.push(texts.indexOf(json)) - 1));
    return rows.get(outer + json);
  };
  const stack = tables.calls.api.reduce(
    (all, api, call) => ((all[call] = rowOf(stackOf(header.apis[api], call) ?? [])), all),
    new Int32Array(tables.calls.api.length),
  );
  const stacks = { caller: Int32Array.from(caller), text: Int32Array.from(text) };
  return { header, tables: { ...tables, texts, stacks, calls: { ...tables.calls, stack } } };
}
