// The times of a file whose text cannot stand beside them, or of the code that has no lines.
import type { ReactNode } from 'react';
import { printable } from '~/core/text';
import { functionOf, isOwn, lineText } from '~/features/trace/analysis/sites/wording';
import { pathOf, type FileCosts, type Spot } from '../analysis/costs';
import { Bar, figuresOf, FindingMark, timeTitle, type Subject } from './figures';
import { showSource } from './store';

const MOST_ROWS = 200;

/** Gives where it is, and in which function. */
export function namesOf({ place }: Pick<Spot, 'place'>): [string, string] {
  if (!('callers' in place) || isOwn(place)) return [lineText(place), printable(functionOf(place) ?? '')];
  const where = [...new Set([place.library, place.module])].filter(Boolean).join(', ');
  return [printable(where || 'unknown code'), printable(place.entry ?? '')];
}

export function SpotList({ subject, file, picked }: { subject: Subject; file: FileCosts; picked: string }): ReactNode {
  const all = file.spots.map((spot) => ({ spot, ...figuresOf(subject, spot) }));
  const rows = all.filter(
    ({ spot, time, startUp, hasFinding }, at) =>
      spot.key === picked || hasFinding || (at < MOST_ROWS && (time || startUp)),
  );
  const hasFunctions = rows.some(({ spot }) => namesOf(spot)[1]);
  const hasStartUp = rows.some(({ startUp }) => startUp);
  return (
    <div className="source-spots">
      <table aria-label={`Times in ${printable(file.name)}`}>
        <thead>
          <tr>
            <th className="text">{file.path === null ? 'Module' : 'Line'}</th>
            {hasFunctions && <th className="text">Function</th>}
            {hasStartUp && <th>Start-up</th>}
            <th>{timeTitle(subject.trace)}</th>
            <th colSpan={2} className="text">
              Share
            </th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ spot, startUp, time, share, bar, hasFinding }) => (
            <tr
              key={spot.key}
              aria-current={spot.key === picked}
              ref={spot.key === picked ? keepInSight : undefined}
              onClick={() => showSource(spot.place)}
            >
              <td className="text">
                <button className="link">{pathOf(spot.place) === null ? namesOf(spot)[0] : spot.place.line}</button>
                {hasFinding && <FindingMark />}
              </td>
              {hasFunctions && <td className="text">{namesOf(spot)[1]}</td>}
              {hasStartUp && <td className="soft">{startUp}</td>}
              <td>{time}</td>
              <td className="soft">{share}</td>
              <td>
                <Bar bar={bar} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function keepInSight(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}
