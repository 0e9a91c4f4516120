import type { ReactNode } from 'react';
import type { Saving } from '../analysis/finding';
import type { Part } from '~/core/session/trace/summary';
import { formatNs, formatShare } from '~/core/units/format';
import { cssColour } from '~/core/report/chart';

interface Props {
  saving: Saving;
  frameNs: number;
  isBound: boolean;
  /** The part of the frame that it chiefly comes out of. */
  part?: Part;
}

/** A saving against the whole frame. An estimate is solid, with its range; a bound is hatched. */
export function SavingBar({ saving: { ns, lowNs, highNs }, frameNs, isBound, part }: Props): ReactNode {
  const percent = (each: number): string => `${Math.min(100, (100 * each) / frameNs)}%`;
  return (
    <div className="gain">
      <p>
        <span>
          {isBound ? 'Saves at most' : 'Saves'} <strong>{formatNs(ns)}</strong>
        </span>{' '}
        <span className="soft">{formatShare(ns / frameNs)}</span>
      </p>
      <div className="gain-track" style={{ color: cssColour(part ?? 'host') }} aria-hidden>
        <i className={isBound ? 'bound' : undefined} style={{ width: percent(ns) }} />
        {!isBound && lowNs < highNs && <b style={{ left: percent(lowNs), right: `calc(100% - ${percent(highNs)})` }} />}
      </div>
    </div>
  );
}
