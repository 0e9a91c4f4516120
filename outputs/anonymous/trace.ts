// Cleans a trace's tables. What was equal stays equal, and what differed still differs, so analysis gives the same.
import { orNull } from '~/core/errors';
import { NO_SOURCE } from '~/core/session/kernel-options';
import { callFactsSchema, objectFactsSchema } from '~/core/session/trace/facts';
import { rangeName } from '~/core/session/trace/marks';
import { NONE } from '~/core/session/trace/tables';
import { firstWhere } from '~/features/trace/analysis/numbers';
import type { TraceData } from '~/core/session/trace';
import { LEFT_OUT } from './prose';
import { frameWithoutFolders, withoutStacks } from './sites';
import { rewritten, type Change, type Policy } from './walk';

function parsed(text: string): unknown {
  return orNull(() => JSON.parse(text));
}

function cleanTexts(texts: readonly string[]): string[] {
  const builds = new Map<string, number>();
  const changes: Record<string, Change> = {
    name: (name: string) => name,
    digest: (digest: string) => digest,
    source: () => NO_SOURCE,
    log: (log: string) => log && LEFT_OUT,
    hex: (hex: string) => '0'.repeat(hex.length),
    options(options: string) {
      if (!builds.has(options)) builds.set(options, builds.size + 1);
      return options && `-D OPTIONS=${builds.get(options)}`;
    },
  };
  const policy: Policy = { changeAt: (path) => changes[path], otherText: () => '' };
  return texts.map((text) => {
    const json = parsed(text);
    const facts = [callFactsSchema, objectFactsSchema].map((schema) =>
      rewritten(schema, schema.safeParse(json).data, policy),
    );
    return JSON.stringify(Object.assign({}, ...facts));
  });
}

/** Each value's place among the distinct values. Analysis only compares them, and none is shown. */
function ranks(values: BigUint64Array): BigUint64Array {
  const sorted = values.slice().sort();
  const distinct = sorted.filter((value, at) => value !== sorted[at - 1]);
  return values.map((value) => BigInt(firstWhere(distinct.length, (at) => distinct[at]! >= value)));
}

/** What an anonymous copy calls the ranges whose name is in a row of `texts`. */
export function rangeAlias(text: number): string {
  return `range ${text}`;
}

/** `caption` cleans a name that is kept. */
export function anonymousTrace(data: TraceData, keepsNames: boolean, caption: (text: string) => string): TraceData {
  const texts = cleanTexts(data.texts).map((text, row) => (keepsNames && frameWithoutFolders(data, row)) || text);
  const markOfName = new Map<number, number>();
  data.marks.name.forEach((text, mark) => markOfName.set(text, mark));
  for (const [text, mark] of markOfName) {
    if (text !== NONE)
      texts[text] = JSON.stringify({ range: keepsNames ? caption(rangeName(data, mark)) : rangeAlias(text) });
  }
  const details = { ...data.details, value: ranks(data.details.value) };
  return { ...data, ...(!keepsNames && withoutStacks(data)), texts, details };
}
