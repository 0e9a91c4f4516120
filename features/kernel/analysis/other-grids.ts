// Launches on another global size than the one given: rounded up to the local size, or resized for a grid-stride loop.
import { itemsIn } from './check';
import type { GridUse } from './grid-use';

/** Groups of these sizes fill every GPU's warps and fit nearly every device. */
const USUAL_ITEMS = [64, 128, 256];
/** A grid-stride kernel is tried on its global size times these. */
const STRIDE_FACTORS = [1 / 1024, 1 / 256, 1 / 64, 1 / 16, 1 / 4, 4, 16];
const MAX_STRIDED_ITEMS = 2 ** 24;

export function roundedUp(global: readonly number[], local: readonly number[]): number[] {
  return global.map((side, at) => Math.ceil(side / (local[at] ?? 1)) * (local[at] ?? 1));
}

/** Whether the source tests the bounds of each side that this local size would lengthen. */
export function mayRoundUp(global: readonly number[], local: readonly number[], { checksBounds }: GridUse): boolean {
  return global.every((side, at) => side % (local[at] ?? 1) === 0 || checksBounds[at]);
}

/** The usual local sizes that do not divide the global size, and that the source allows. None is taller than wide. */
export function roundingLocalSizes(global: readonly number[], use: GridUse): number[][] {
  const shapes = (items: number): number[][] =>
    global.length === 1
      ? [[items]]
      : [1, 2, 4, 8, 16].filter((y) => y * y <= items).map((y) => [items / y, y, 1].slice(0, global.length));
  return USUAL_ITEMS.flatMap(shapes).filter((local) => {
    const growth = itemsIn(roundedUp(global, local)) / itemsIn(global);
    return growth > 1 && growth < 2 && mayRoundUp(global, local, use);
  });
}

/** Other global sizes for a grid-stride kernel, in whole groups. There are none for any other kernel. */
export function stridedGlobalSizes(global: readonly number[], local: readonly number[], use: GridUse): number[][] {
  const moves = global.map((_, at) => use.strides[at] && use.checksBounds[at]);
  const count = moves.filter(Boolean).length;
  const sizes = STRIDE_FACTORS.map((factor) =>
    roundedUp(
      global.map((side, at) => (moves[at] ? side * factor ** (1 / count) : side)),
      local,
    ),
  ).filter((size) => size.every((side, at) => moves[at] || side === global[at]));
  const distinct = new Map(sizes.map((size) => [String(size), size]));
  distinct.delete(String(roundedUp(global, local)));
  return [...distinct.values()].filter((size) => itemsIn(size) <= Math.max(MAX_STRIDED_ITEMS, itemsIn(global)));
}
