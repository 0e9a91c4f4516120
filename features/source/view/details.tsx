// The panel that says what the picked line does, and leads on from it.
import type { ReactNode } from 'react';
import { formatValue } from '~/core/report/cells';
import type { OwnPlace } from '~/core/session/trace/sites';
import { PARTS } from '~/core/session/trace/summary';
import { printable } from '~/core/text';
import { formatNs, formatShare } from '~/core/units/format';
import { canTune } from '~/features/advice/analysis/kernels/load';
import { TuneButton } from '~/features/kernel/view/tune-button';
import { libraryText } from '~/features/trace/analysis/sites/wording';
import { isUnlikeMedian } from '~/features/trace/report/frames';
import { bridge } from '~/renderer/bridge';
import { KeyMarker } from '~/renderer/charts/keys';
import type { CallGroup } from '../analysis/call-groups';
import { keyOf, LEAST_SHARE, type Spot } from '../analysis/costs';
import { DetailsFrame } from './details-frame';
import { findingsAt, type Subject } from './figures';
import { AwaitedKernels, FindingList, HostStretch, KernelLink, PlaceLinks, TimelineButton } from './links';
import { namesOf } from './spot-list';

const MOST_CALLS = 50;

/** A line may make one call by several ways, which its reader need not tell apart. */
function merged(groups: readonly CallGroup[]): CallGroup[] {
  const rows = new Map<string, CallGroup>();
  for (const group of groups) {
    const key = `${group.phase} ${group.kernel} ${group.name}`;
    const row = rows.get(key);
    if (!row) rows.set(key, { ...group });
    else for (const sum of ['count', 'totalNs', 'usualCount', 'usualNs', 'deviceNs'] as const) row[sum] += group[sum];
  }
  // Launches lead on, and take little time of their own.
  const rank = ({ phase, kernel }: CallGroup): number => (phase !== 'frames' ? 2 : kernel >= 0 ? 0 : 1);
  return [...rows.values()].sort((a, b) => rank(a) - rank(b) || b.deviceNs - a.deviceNs || b.totalNs - a.totalNs);
}

function CallRow({ subject: { index, trace }, group }: { subject: Subject; group: CallGroup }): ReactNode {
  const { name, phase, count, totalNs, usualCount, usualNs, call, object } = group;
  const kernel = index.kernels[group.kernel];
  const isTunable = kernel?.rows.some((row) => canTune(trace, trace.kernels[row]!));
  return (
    <tr className={phase === 'frames' ? undefined : 'soft'}>
      <td className="text" title={printable(name)}>
        {kernel ? (
          <>
            Launch <KernelLink label={kernel.label} object={object} />
          </>
        ) : (
          printable(name)
        )}
        {phase !== 'frames' && ` at ${phase}`}
      </td>
      <td>{formatValue(count, 'count')}</td>
      <td>{formatNs(usualCount > 0 ? usualNs / usualCount : totalNs / count)}</td>
      <td>
        {isTunable && <TuneButton object={object} call={call} />} <TimelineButton call={call} />
      </td>
    </tr>
  );
}

function Times({ subject: { trace, costs }, spot }: { subject: Subject; spot: Spot }): ReactNode {
  const { perFrameNs, partsNs, startUpNs } = spot;
  const { loop, paced, estimates } = trace.frames;
  const mean =
    isUnlikeMedian(trace.frames, costs.frameNs) &&
    `${formatNs(costs.frameNs)}, which the middle half of the frames average`;
  const whole = loop === 'none' ? 'the run' : mean || (paced ? 'a frame’s busy time' : 'a frame');
  return (
    <p className="row source-times">
      {perFrameNs > 0 && (
        <span>
          <b>{formatNs(perFrameNs)}</b>, {formatShare(perFrameNs / costs.frameNs)} of {whole}
        </span>
      )}
      {PARTS.filter((part) => partsNs[part] > LEAST_SHARE * perFrameNs).map((part) => (
        <span key={part} className="soft">
          <KeyMarker colour={part} />
          {part} {estimates.some((each) => each.part === part) && '~'}
          {formatNs(partsNs[part])}
        </span>
      ))}
      {startUpNs > 0 && <span className="soft">start-up {formatNs(startUpNs)}</span>}
    </p>
  );
}

/** `path` is that of the file that was read, which may have moved. */
export function LineDetails(props: { subject: Subject; place: OwnPlace; path?: string }): ReactNode {
  const { subject, place, path = place.file } = props;
  const key = keyOf(place);
  const spot = subject.costs.spots.get(key);
  const groups = spot?.groups ?? [];
  const [where, within] = namesOf(spot ?? { place });
  const chains = groups.map(({ site }) => [site, ...site.callers]);
  const neighbours = (step: number): OwnPlace[] =>
    chains.flatMap((chain) => chain[chain.findIndex((each) => keyOf(each) === key) + step] ?? []);
  const inside = place.line === null ? null : groups[0] && libraryText(groups[0].site);
  const copy = (): void => void bridge.call('copy', { text: printable(`${path}:${place.line}`) });
  return (
    <DetailsFrame label="The picked line">
      <header>
        <h2 aria-live="polite">
          {where} <span className="soft">{[spot && within && `in ${within}`, inside].filter(Boolean).join(', ')}</span>
        </h2>
        {place.line !== null && (
          <button className="small" onClick={copy}>
            Copy path:line
          </button>
        )}
        {spot ? <Times subject={subject} spot={spot} /> : <p className="soft">No time is counted at this line.</p>}
      </header>
      <div className="source-words">
        {spot && <HostStretch subject={subject} spot={spot} />}
        {spot && <AwaitedKernels subject={subject} spot={spot} />}
        <PlaceLinks title="Goes on to" places={neighbours(-1)} />
        <PlaceLinks title="Called from" places={neighbours(1)} />
        <FindingList findings={findingsAt(subject, key)} />
      </div>
      {groups.length > 0 && (
        <table aria-label="Its calls">
          <thead>
            <tr>
              <th className="text">Call</th>
              <th>Count</th>
              <th title="A call’s mean time on the host in a typical frame, waiting included">Each</th>
              <td />
            </tr>
          </thead>
          <tbody>
            {merged(groups)
              .slice(0, MOST_CALLS)
              .map((group) => (
                <CallRow key={group.call} subject={subject} group={group} />
              ))}
          </tbody>
        </table>
      )}
    </DetailsFrame>
  );
}
