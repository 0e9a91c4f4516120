import type { ReactNode } from 'react';
import type { Site } from '~/core/session/trace/sites';
import { siteText } from '~/features/trace/analysis/sites/wording';
import { bridge } from '~/renderer/bridge';
import { useShared } from '~/renderer/shared-state';

/** Leads from a sweep or a replay to a line in its trace's tab, while that is open. */
export function TraceSiteLink({ site, children }: { site: Site; children: ReactNode }): ReactNode {
  const canShow = useShared(({ traceBehind, phase }) => traceBehind !== null && phase === 'idle');
  if (!canShow || site.line === null) return <span title={siteText(site)}>{children}</span>;
  return (
    <button className="link" title={`Show ${siteText(site)}`} onClick={() => void bridge.call('showInTrace', site)}>
      {children}
    </button>
  );
}
