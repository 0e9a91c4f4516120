import type { FeatureReport } from '~/core/report/feature';
import type { View } from '~/renderer/view';
import { listed } from './list';
import { experimentView } from '~/features/run/view/experiment-page';

const reports = import.meta.glob<{ report?: FeatureReport }>(['./*/report.ts', './*/report/index.ts'], { eager: true });
const parts = import.meta.glob<{ views?: View[] }>(['./*/view.tsx', './*/view/index.tsx'], { eager: true });

const byFolder: Record<string, View[]> = {};
const folderOf = (path: string): string => `./${path.split('/')[1]}/`;
for (const [path, { report }] of Object.entries(reports)) {
  if (report?.experiment && !report.experiment.embedded) byFolder[folderOf(path)] = [experimentView(report.experiment)];
}
for (const [path, { views }] of Object.entries(parts)) {
  if (views) byFolder[folderOf(path)] = views;
}

const inOrder = listed(byFolder).flat();
const follows = (view: View): boolean => inOrder.some(({ id }) => id === view.after);
const withFollowers = (view: View): View[] => [
  view,
  ...inOrder.filter(({ after }) => after === view.id).flatMap(withFollowers),
];

/**
 * An experiment with no view of its own has the standard page. The side list, the menu and the overview's headlines
 * all follow this list.
 */
export const VIEWS = inOrder.filter((view) => !follows(view)).flatMap(withFollowers) as [View, ...View[]];
