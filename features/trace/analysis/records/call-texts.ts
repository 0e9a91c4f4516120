import type { CallFacts } from '~/core/session/trace/facts';
import { NONE } from '~/core/session/trace/tables';
import { Fields } from './fields';
import { FACT_TAGS, hasFacts, TAG } from './format';
import type { Texts } from './containers';

const RECENT_TEXTS = 1024;

export function callFactsOf(given: Fields): CallFacts {
  const hexTag = given.has(TAG.PATTERN) ? TAG.PATTERN : TAG.VALUE;
  return {
    global: given.sizes(TAG.GLOBAL),
    local: given.sizes(TAG.LOCAL),
    globalOffset: given.sizes(TAG.GLOBAL_OFFSET),
    origin: given.sizes(TAG.ORIGIN),
    region: given.sizes(TAG.REGION),
    sourceOffset: given.number(TAG.OTHER_OFFSET) || undefined,
    sourceOrigin: given.sizes(TAG.OTHER_ORIGIN),
    options: given.text(TAG.OPTIONS),
    hex: given.has(TAG.PATTERN) || given.bytes(TAG.VALUE) > 8 ? given.hex(hexTag) : undefined,
    noValue: (given.has(TAG.VALUE) && given.bytes(TAG.VALUE) === 0) || undefined,
  };
}

/** Gives a call's facts their row of `texts`. Launches that differ only in their wait lists are put into words once. */
export class CallTexts {
  private readonly recent = new Map<number, { given: Fields; row: number }>();

  constructor(private readonly texts: Texts) {}

  rowOf(given: Fields): number {
    if (!hasFacts(given)) return NONE;
    const place = given.hash(FACT_TAGS) & (RECENT_TEXTS - 1);
    let known = this.recent.get(place);
    if (known?.given.agrees(given, FACT_TAGS)) return known.row;
    if (!known) this.recent.set(place, (known = { given: new Fields(), row: NONE }));
    known.given.copy(given);
    return (known.row = this.texts.add(callFactsOf(given)));
  }
}
