import type { ReactNode } from 'react';
import type { Site } from '~/core/session/trace/sites';
import { showSource } from '~/features/source/view/store';
import { siteText } from '~/features/trace/analysis/sites/wording';
import { bridge } from '~/renderer/bridge';
import { useShared } from '~/renderer/shared-state';

async function showInTrace(site: Site): Promise<void> {
  const { traceBehind } = useShared.getState();
  await bridge.call('showTrace', null);
  if (useShared.getState().session?.startedAt === traceBehind) showSource(site);
}

/** Leads from a sweep or a replay to a line in its trace's tab, while that is open. */
export function TraceSiteLink({ site, children }: { site: Site; children: ReactNode }): ReactNode {
  const canShow = useShared(({ traceBehind, phase }) => traceBehind !== null && phase === 'idle');
  if (!canShow || site.line === null) return <span title={siteText(site)}>{children}</span>;
  return (
    <button className="link" title={`Show ${siteText(site)}`} onClick={() => void showInTrace(site)}>
      {children}
    </button>
  );
}
