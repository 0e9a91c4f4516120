// The colours and markers of lines. Markers differ too, so colour is never all that tells lines apart.
import { MARKER_SHAPES, type Series } from './chart';

type Look = Pick<Series, 'colour' | 'marker' | 'dashed'>;

const LINE_COLOURS = 10;

/** The look of a chart's nth line. */
export function lineLook(index: number): Look {
  return { colour: `line-${index % LINE_COLOURS}`, marker: index % MARKER_SHAPES, dashed: index >= LINE_COLOURS };
}

/** The variants that have each look. Those that share one never meet in an experiment, which a test holds. */
const WEARERS = [
  ['default', 'copy'],
  ['alloc-host-ptr', 'map'],
  ['reuse', 'import-host'],
  ['use-host-ptr'],
  ['svm'],
  ['image'],
  ['copy-host-ptr', 'use-host-ptr-unaligned'],
  ['read-only-alloc-host-ptr', 'import-dma-buf'],
  ['read-only', 'copy-async'],
  ['import-dma-buf-uncached'],
];

/** A variant's look goes by its name, so it is the same in every chart and session. Any other name gets a spare one. */
export function variantLook(name: string, among: readonly string[]): Look {
  const placeOf = (variant: string): number => WEARERS.findIndex((names) => names.includes(variant));
  if (placeOf(name) >= 0) return lineLook(placeOf(name));
  const taken = among.map(placeOf);
  const spare = [...Array(LINE_COLOURS + among.length).keys()].filter((place) => !taken.includes(place));
  return lineLook(spare[among.filter((each) => placeOf(each) < 0).indexOf(name)] ?? 0);
}
