import type { ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { useChoice } from '../choices';
import { ExportDialog } from '../export/export-dialog';
import { ConnectDialog } from '../remote/connect-dialog';
import { QuestionDialog } from '../remote/question-dialog';
import { SettingsDialog } from '../settings/settings-dialog';
import { useIsMeasuring, useShared } from '../shared-state';
import { VIEWS } from '~/features/views';
import { Banners } from './banners';
import { DropZone } from './drop-zone';
import { Extras } from './extras';
import { ShortcutsDialog } from './shortcuts-dialog';
import { SideList } from './side-list';
import { StatusBar } from './status-bar';
import { TabStrip } from './tab-strip';
import { TopBar } from './top-bar';
import { ViewBoundary } from './view-boundary';
import { ViewPanel } from './view-panel';

export function App(): ReactNode {
  const views = useShared(useShallow((state) => VIEWS.filter((view) => view.fits(state))));
  const leading = useShared((state) => views.filter((view) => view.leads?.(state)).at(-1) ?? views[0] ?? VIEWS[0]);
  const [viewId, showView] = useChoice(
    'view',
    views.map(({ id }) => id),
    leading.id,
  );
  const { title, fills, exports, Body } = views.find(({ id }) => id === viewId) ?? leading;
  const catalog = useShared(({ machine }) => machine?.catalog);
  const tab = useShared((state) => state.tab);
  const busy = useShared((state) => state.busy !== null);
  return (
    <div className="app" data-measuring={useIsMeasuring()} data-busy={busy}>
      <TopBar />
      <TabStrip />
      <Banners />
      <SideList views={views} current={viewId} onPick={showView} />
      <ViewPanel key={`${tab} ${viewId}`} title={title} fills={fills}>
        <ViewBoundary>
          <Body views={VIEWS} />
        </ViewBoundary>
      </ViewPanel>
      <StatusBar />
      {catalog && <SettingsDialog catalog={catalog} />}
      <Extras place="dialogs" />
      {!exports && <ExportDialog />}
      <ShortcutsDialog />
      <ConnectDialog />
      <QuestionDialog />
      <DropZone toCompare={viewId === 'compare'} />
    </div>
  );
}
