// What leads on from a line or a kernel: to a finding, another line, a kernel or the timeline.
import type { ReactNode } from 'react';
import type { OwnPlace } from '~/core/session/trace/sites';
import { printable } from '~/core/text';
import type { Finding } from '~/features/advice/analysis/finding';
import { shortVerdict } from '~/features/advice/analysis/brief';
import { isInHeader } from '~/features/trace/analysis/sites/site-index';
import { lineText } from '~/features/trace/analysis/sites/wording';
import { showOnTimeline } from '~/features/trace/view/timeline/store';
import { choose } from '~/renderer/choices';
import { Figures } from '~/renderer/parts/answer';
import { useShared } from '~/renderer/shared-state';
import { keyOf, LEAST_SHARE, type Spot } from '../analysis/costs';
import { FindingMark, type Subject } from './figures';
import { showSource } from './store';

const MOST_LINKS = 6;

export function TimelineButton({ call }: { call: number }): ReactNode {
  const show = (): void => void showOnTimeline({ kind: 'call', row: call });
  return (
    <button className="link" title="Show a typical one on the timeline" onClick={show}>
      Timeline
    </button>
  );
}

function showFinding({ rule }: Finding): void {
  choose({ view: 'overview', 'fold More findings': 'open', [`fold ${rule}`]: 'open' });
}

export function FindingList({ findings }: { findings: readonly Finding[] }): ReactNode {
  const session = useShared((state) => state.session)!;
  return findings.map((finding) => (
    <p key={finding.rule} className="source-verdict">
      <FindingMark />
      <span>
        <Figures>{shortVerdict(finding, session)}</Figures>{' '}
        <button className="link" title="Show this finding in the Overview" onClick={() => showFinding(finding)}>
          More
        </button>
      </span>
    </p>
  ));
}

/** A kernel is surely waited for at a line if it has more of the frame's compute than all the other lines together. */
export function AwaitedKernels({ subject: { trace }, spot }: { subject: Subject; spot: Spot }): ReactNode {
  const elsewhere = 1 - spot.partsNs.compute / trace.frames.partsNs.compute;
  const waitedNs = trace.kernels.reduce((sum, row) => sum + row.waitedPerFrameNs, 0);
  const rows = trace.kernels.filter((row) => row.waitedPerFrameNs / waitedNs > elsewhere + LEAST_SHARE);
  const kernels = [...new Map(rows.map(({ label, object }) => [label, object]))].slice(0, MOST_LINKS);
  if (kernels.length === 0) return null;
  return (
    <p className="row">
      <span className="soft">Waits for</span>
      {kernels.map(([label, object]) => (
        <KernelLink key={label} label={label} object={object} />
      ))}
    </p>
  );
}

/** Where a line's time is mostly the host's, the work lies between the call before and this line. */
export function HostStretch({ subject: { trace, index }, spot }: { subject: Subject; spot: Spot }): ReactNode {
  const places = trace.lines.flatMap(({ site, partsNs }, row) => {
    const chain = site ? [site, ...site.callers].map(keyOf) : [];
    const before = index.sitesBefore[row];
    if (!before || !chain.includes(spot.key) || partsNs.host < spot.perFrameNs / 2) return [];
    const place = [before, ...before.callers].find((each) => !isInHeader(each)) ?? before;
    return keyOf(place) === spot.key || place.line === null ? [] : place;
  });
  return <PlaceLinks title="Host time since the call at" places={places} />;
}

export function KernelLink({ label, object }: { label: string; object: number }): ReactNode {
  return (
    <button
      className="link"
      title={`Show the source of ${printable(label)}`}
      onClick={() => showSource({ kernel: object })}
    >
      {printable(label)}
    </button>
  );
}

export function PlaceLinks({ title, places }: { title: string; places: readonly OwnPlace[] }): ReactNode {
  const distinct = [...new Map(places.map((place) => [keyOf(place), place]))].slice(0, MOST_LINKS);
  if (distinct.length === 0) return null;
  return (
    <p className="row">
      <span className="soft">{title}</span>
      {distinct.map(([key, place]) => (
        <button key={key} className="link" onClick={() => showSource(place)}>
          {lineText(place)}
        </button>
      ))}
    </p>
  );
}
