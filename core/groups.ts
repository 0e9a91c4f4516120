/** Map.groupBy, which Node 18 lacks. */
export function gathered<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The items that share a key, in the order met. A key that is an array counts by its values. */
export function groupsOf<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): [Item, ...Item[]][] {
  const comparable = (key: unknown): unknown => (Array.isArray(key) ? JSON.stringify(key) : key);
  return [...gathered(items, (item) => comparable(keyOf(item))).values()] as [Item, ...Item[]][];
}

/** Array's `findLast`, whose types come only with those of methods that Node 18 lacks. */
export function lastWhere<Item>(items: readonly Item[] | undefined, passes: (item: Item) => unknown): Item | undefined {
  for (let at = (items?.length ?? 0) - 1; at >= 0; at--) if (passes(items![at]!)) return items![at];
}
