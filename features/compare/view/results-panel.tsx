import { useState, type ReactNode } from 'react';
import { folded } from '~/core/report/blocks';
import { counted } from '~/core/text';
import { Blocks, useReader } from '~/renderer/parts/blocks';
import { useFold } from '~/renderer/parts/fold';
import type { SideBySide } from '../analysis/side-by-side';
import { filteredBlocks, matchingRows } from '../report/results';

const FIRST_ROWS = 40;
const MORE_ROWS = 200;

export function ResultsPanel({ compared }: { compared: SideBySide }): ReactNode {
  const reader = useReader();
  const [search, setSearch] = useState('');
  const [limit, setLimit] = useState(FIRST_ROWS);
  const rows = matchingRows(compared, reader, search);
  const count = rows.filter(({ figures }) => figures.size > 0).length;
  // A pair of traces has its changes above.
  const isFolded = compared.others.length === 1 && compared.others[0]!.comparison.followUp !== null;
  const [isUnfolded] = useFold('Results');
  const blocks = filteredBlocks(compared, reader, rows.slice(0, limit));
  const controls = (
    <span className="row search">
      <input
        type="text"
        aria-label="Filter the results"
        placeholder="Filter by name"
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      <span className="hint" role="status">
        {count < compared.results.length && `${count} of `}
        {counted(compared.results.length, 'result')}
      </span>
    </span>
  );
  return (
    <>
      <Blocks blocks={isFolded ? folded(blocks) : blocks} controls={{ Results: controls }} />
      {limit < rows.length && (isUnfolded || !isFolded) && (
        <div className="row">
          <button onClick={() => setLimit(limit + MORE_ROWS)}>
            Show {Math.min(MORE_ROWS, rows.length - limit)} more
          </button>
        </div>
      )}
    </>
  );
}
