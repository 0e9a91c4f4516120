import type { ReactNode } from 'react';
import type { Trace } from '~/core/session/trace';
import { printable } from '~/core/text';
import { formatNs } from '~/core/units/format';
import { SiteLink } from '~/features/source/view/site-link';
import { showSource } from '~/features/source/view/store';
import { kernelTitle } from '~/features/trace/analysis/kernel-sizes';
import { estimateSign } from '~/features/trace/report/notes';
import { KeyMarker } from '~/renderer/charts/keys';
import { Panel } from '~/renderer/parts/panel';
import type { LargePart } from '../analysis/finding';

function KernelLink({ trace: { kernels }, title }: { trace: Trace; title: string }): ReactNode {
  const row = kernels.find((each) => kernelTitle(kernels, each) === title);
  if (!row?.hasSource) return printable(title);
  return (
    <button className="link" title="Show its source" onClick={() => showSource({ kernel: row.object })}>
      {printable(title)}
    </button>
  );
}

/** A trace with no finding still has places to look: its largest parts, each with its lines or its kernels. */
export function LargestParts({ trace, parts }: { trace: Trace; parts: readonly LargePart[] }): ReactNode {
  return (
    <Panel title="Where to look first">
      <dl className="facts largest-parts">
        {parts.map(({ part, ns, estimated, kernels, lines }) => (
          <div key={part}>
            <dt>
              <KeyMarker colour={part} />
              {part} <strong>{estimateSign('window', estimated) + formatNs(ns)}</strong>
            </dt>
            <dd className="figure-list">
              {kernels.map((each) => (
                <span key={each.kernel}>
                  {formatNs(each.ns)} in kernel <KernelLink trace={trace} title={each.kernel} />
                </span>
              ))}
              {lines.map((each, at) => (
                <span key={at}>
                  {formatNs(each.ns)} {part === 'host' ? 'at or before' : 'at'} <SiteLink site={each.site} />
                </span>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Panel>
  );
}
