/**
 * Every feature's folder, in the order in which users meet them. The files beside this one each gather one part of all
 * the features, so that a process bundles only the parts that it runs.
 */
export const FEATURES = [
  'overview',
  'run',
  'alloc',
  'transfer',
  'frame',
  'launch',
  'fill',
  'image',
  'dvfs',
  'kernel',
  'trace',
  'source',
  'advice',
  'replay',
  'tune',
  'board',
  'governor',
  'compare',
  'doctor',
  'recovery',
  'export',
];

/** The modules that `import.meta.glob` found, in the order of the list. A folder that is not listed is left out. */
export function listed<Module>(found: Record<string, Module>): Module[] {
  return FEATURES.flatMap((feature) =>
    Object.entries(found).flatMap(([path, module]) => (path.startsWith(`./${feature}/`) ? [module] : [])),
  );
}
