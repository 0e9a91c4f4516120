import './kernels.css';
import type { View } from '~/renderer/view';
import { kernelOfTab } from './draft';
import { WorkbenchPage } from './workbench-page';

export const views: View[] = [
  {
    id: 'workbench',
    title: 'Workbench',
    after: 'tables',
    fits: (state) => state.session === null || kernelOfTab(state) !== undefined,
    leads: ({ session }) => session?.kind === 'sweep',
    Body: WorkbenchPage,
  },
];
