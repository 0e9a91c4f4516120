import './trace.css';
import { isTracing } from '~/renderer/shared-state';
import type { View } from '~/renderer/view';
import { Tables } from './tables';
import { TimelineView } from './timeline/timeline-view';

const fits: View['fits'] = ({ session }) => session?.kind === 'trace';
const hasCalls: View['fits'] = (state) => fits(state) && (isTracing(state) || state.session?.trace?.calls.length !== 0);

export const views: View[] = [
  { id: 'trace', title: 'Timeline', fits: hasCalls, leads: isTracing, fills: true, Body: TimelineView },
  { id: 'tables', title: 'Tables', fits, after: 'source', Body: Tables },
];
