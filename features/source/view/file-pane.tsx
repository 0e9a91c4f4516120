// One of the user's files, with its times beside its lines if it is the text that was traced.
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import type { OwnPlace } from '~/core/session/trace/sites';
import { fileName } from '~/features/trace/analysis/sites/names';
import { isOwn } from '~/features/trace/analysis/sites/wording';
import { bridge } from '~/renderer/bridge';
import { Notice } from '~/renderer/parts/notice';
import { Segmented } from '~/renderer/parts/segmented';
import { Tip } from '~/renderer/parts/tip';
import { useShared } from '~/renderer/shared-state';
import { useQuery } from '~/renderer/use-query';
import { keyOf, type FileCosts } from '../analysis/costs';
import { Code } from './code';
import { LineDetails } from './details';
import { figuresOf, timeTitle, type Subject } from './figures';
import { FileNotice } from './file-notice';
import { Heading } from './heading';
import { SpotList } from './spot-list';
import { showSource } from './store';

interface Props {
  subject: Subject;
  place: OwnPlace;
  /** These are the buttons that step through the costly lines. */
  steps: ReactNode;
}

function costsOfFile({ costs }: Subject, path: string | null): FileCosts | undefined {
  return costs.files.find((file) => file.path === path);
}

/** Counts up when the file may have changed: after an action of the user's, and when they come back to the window. */
function useRevision(): [number, () => void] {
  const [revision, setRevision] = useState(0);
  useEffect(() => {
    const onFocus = (): void => void (useShared.getState().phase === 'idle' && setRevision((last) => last + 1));
    window.addEventListener('focus', onFocus);
    return () => window.removeEventListener('focus', onFocus);
  }, []);
  return [revision, () => setRevision((last) => last + 1)];
}

export function FilePane({ subject, place, steps }: Props): ReactNode {
  const path = place.file!;
  const name = place.shortFile ?? fileName(path);
  const costs = costsOfFile(subject, path);
  const [revision, revise] = useRevision();
  const board = useShared(({ remote }) => remote?.status);
  const file = { tab: subject.tab, file: subject.index.paths.indexOf(path) };
  const answer = useQuery('sourceFile', file, `${revision} ${board}`);
  const [side, setSide] = useState<'times' | 'text'>('times');
  const margin = useMemo(() => {
    const lines = new Map(costs?.spots.map((spot) => [spot.place.line!, figuresOf(subject, spot)]));
    return { lines, hasStartUp: [...lines.values()].some(({ startUp }) => startUp) };
  }, [subject, costs]);

  const read = answer && 'text' in answer ? answer : null;
  const isTraced = read?.doubt === null;
  const hasText = read !== null && (isTraced || side === 'text');
  const pick = (line: number): void =>
    showSource({ module: null, function: null, file: path, line, shortFile: name, address: null });
  return (
    <>
      <div className="source-main" data-start-up={margin.hasStartUp}>
        <Heading
          name={name}
          detail={read?.board ? `${read.board}:${read.path}` : (read?.path ?? path)}
          hasText={hasText}
        >
          {read?.isVouchedFor && <span className="mark warning">same text, by your word</span>}
          {read && !isTraced && (
            <Segmented<typeof side>
              label="Show"
              options={{ times: 'Times', text: 'Today’s text' }}
              value={side}
              onChange={setSide}
            />
          )}
          {steps}
          {read && !read.board && (
            <button className="small" title="Open its folder" onClick={() => void bridge.call('revealSource', file)}>
              Folder
            </button>
          )}
        </Heading>
        {answer && <FileNotice answer={answer} act={(call) => void bridge.call(call, file).then(revise)} />}
        {isTraced && (
          <div className="source-columns hint">
            <span>{margin.hasStartUp && 'Start-up'}</span>
            <span>{timeTitle(subject.trace)}</span>
            <Tip about="the times">
              A line has the time in its calls, and the host’s time before them. A kernel counts where it is waited for.
              A thin bar is time in the functions that a line calls. Start-up has only the time in calls.
            </Tip>
          </div>
        )}
        {hasText ? (
          <Code
            label={`Text of ${name}`}
            path={path}
            text={read.text}
            {...(isTraced ? { line: place.line, margin, onPick: pick } : { line: null })}
          />
        ) : (
          answer && costs && <SpotList subject={subject} file={costs} picked={keyOf(place)} />
        )}
      </div>
      {(isTraced || !hasText) && <LineDetails subject={subject} place={place} path={read?.path} />}
    </>
  );
}

/** A stripped program, or one that is not the user's, has only its modules and functions. */
export function UnlinedPane({ subject, place, steps }: Props): ReactNode {
  const costs = costsOfFile(subject, null);
  const isUsers = costs?.spots.some((spot) => !('callers' in spot.place) || isOwn(spot.place));
  return (
    <>
      <div className="source-main">
        <Heading name="Code without lines" hasText={false}>
          {steps}
        </Heading>
        <Notice tone="note">
          {isUsers
            ? 'For lines, build with -g and do not strip the program. That does not slow it.'
            : 'These calls come from installed programs or libraries, with no line of yours behind them.'}
        </Notice>
        {costs && <SpotList subject={subject} file={costs} picked={keyOf(place)} />}
      </div>
      <LineDetails subject={subject} place={place} />
    </>
  );
}
