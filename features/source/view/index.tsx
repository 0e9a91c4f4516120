import './source.css';
import { useEffect, useMemo, type ReactNode } from 'react';
import type { SharedState } from '~/core/ipc';
import type { Trace } from '~/core/session/trace';
import type { OwnPlace } from '~/core/session/trace/sites';
import { NONE } from '~/core/session/trace/tables';
import { useAdvice } from '~/features/advice/view/use-advice';
import { Notice } from '~/renderer/parts/notice';
import { isTracing, useShared } from '~/renderer/shared-state';
import { useQuery } from '~/renderer/use-query';
import type { View } from '~/renderer/view';
import { firstSpot, keyOf, pathOf } from '../analysis/costs';
import { findInCode } from './code';
import { subjectOf, type Subject } from './figures';
import { FilePane, UnlinedPane } from './file-pane';
import { KernelPane } from './kernel-pane';
import { kernelsByTime, SourceList } from './source-list';
import { showSource, useSource, type SourceTarget } from './store';

/** From a line that is not among the costly ones, either way leads to the costliest. */
function step({ costs: { ranked } }: Subject, from: SourceTarget, by: 1 | -1): void {
  const at = 'kernel' in from ? -1 : ranked.findIndex(({ key }) => key === keyOf(from));
  const next = at < 0 ? ranked[0] : ranked.at((at + by) % ranked.length);
  if (next) showSource(next.place);
}

function useKeys(subject: Subject, target: SourceTarget): void {
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.defaultPrevented || event.altKey || document.querySelector('dialog[open]')) return;
      const key = event.key.toLowerCase();
      const [focused] = event.composedPath();
      if (event.ctrlKey) return void (key === 'f' && findInCode() && event.preventDefault());
      if (focused instanceof Element && focused.matches('input:not([type=radio]), select, textarea')) return;
      if (key !== 'n' && key !== 'p') return;
      event.preventDefault();
      step(subject, target, key === 'n' ? 1 : -1);
    };
    document.addEventListener('keydown', onKey);
    return () => document.removeEventListener('keydown', onKey);
  }, [subject, target]);
}

function Steps({ subject, place }: { subject: Subject; place: OwnPlace }): ReactNode {
  const { ranked } = subject.costs;
  const at = ranked.findIndex(({ key }) => key === keyOf(place));
  if (ranked.length < 2 && at === 0) return null;
  const button = (by: 1 | -1, label: string, key: string, sign: string): ReactNode => (
    <button className="small" aria-label={label} title={`${label} (${key})`} onClick={() => step(subject, place, by)}>
      {sign}
    </button>
  );
  return (
    <span className="source-steps">
      <span className="hint">{at < 0 ? 'By cost' : `${at + 1} of ${ranked.length} by cost`}</span>
      {button(-1, 'Previous costly line', 'P', '‹')}
      {button(1, 'Next costly line', 'N', '›')}
    </span>
  );
}

function Panes({ subject, target }: { subject: Subject; target: SourceTarget }): ReactNode {
  useKeys(subject, target);
  const { tab, index } = subject;
  const isKernel = 'kernel' in target;
  const reply = useQuery('kernelSource', { tab, object: isKernel ? target.kernel : NONE }, index);
  const kernel = index.kernels[reply?.kernel ?? NONE];
  const Pane = isKernel || pathOf(target) === null ? UnlinedPane : FilePane;
  return (
    <div className="source">
      <SourceList subject={subject} shown={isKernel ? kernel : pathOf(target)} />
      <div className="source-panes">
        {isKernel ? (
          reply && <KernelPane key={target.kernel} subject={subject} kernel={kernel} source={reply.source} />
        ) : (
          <Pane subject={subject} place={target} steps={<Steps subject={subject} place={target} />} />
        )}
      </div>
    </div>
  );
}

function firstTarget(subject: Subject): SourceTarget | undefined {
  const place = firstSpot(subject.costs)?.place;
  const [kernel] = kernelsByTime(subject).map((each) => each.kernel);
  return place ?? (kernel && { kernel: kernel.object });
}

function OfTrace({ trace }: { trace: Trace }): ReactNode {
  const tab = useShared((state) => state.tab);
  // A title that is typed, or advice that is measured, changes the session and not its calls.
  const index = useQuery('sourceIndex', { tab }, `${trace.frames.count} ${trace.frames.medianNs}`);
  const advice = useAdvice();
  const picked = useSource(({ target }) => target);
  const subject = useMemo(
    () => index && subjectOf(tab, trace, index, advice?.findings ?? []),
    [tab, trace, index, advice],
  );
  if (!subject) return <p className="source-wait soft">Finding the lines…</p>;
  const target = picked ?? firstTarget(subject);
  return target ? <Panes subject={subject} target={target} /> : <Notice tone="note">This trace names no code.</Notice>;
}

function Body(): ReactNode {
  const trace = useShared(({ session }) => session?.trace);
  return trace && <OfTrace trace={trace} />;
}

/** Addresses become lines only once the program has ended. */
function fits(state: SharedState): boolean {
  const trace = state.session?.trace;
  if (!trace || isTracing(state)) return false;
  return trace.lines.length + trace.sites.length > 0 || trace.kernels.some(({ hasSource }) => hasSource);
}

export const views: View[] = [{ id: 'source', title: 'Source', fits, fills: true, Body }];
