import { useSyncExternalStore, type ReactNode } from 'react';
import { hottestCelsius, type Board, type Domain } from '~/core/board';
import { formatCelsius, formatHz } from '~/core/units/format';
import { withReadings } from '../readings';
import { useShared } from '../shared-state';

/** Beyond this, as on a PC with a policy per core, or in a narrow window, the CPUs share one figure. */
const MAX_CPU_FIGURES = 3;
const NARROW = matchMedia('(width < 1200px)');

function onResize(listener: () => void): () => void {
  NARROW.addEventListener('change', listener);
  return () => NARROW.removeEventListener('change', listener);
}

interface LiveFigure {
  label: string;
  text: string;
  alarm?: boolean;
}

function clockFigure({ label, currentHz }: Domain): LiveFigure {
  return { label, text: currentHz === null ? 'unknown' : formatHz(currentHz) };
}

function figuresOf(board: Board, narrow: boolean): LiveFigure[] {
  const cpus = board.domains.filter(({ kind }) => kind === 'cpu');
  const fastest = [...cpus].sort((a, b) => (b.currentHz ?? 0) - (a.currentHz ?? 0)).slice(0, 1);
  const shown =
    cpus.length > (narrow ? 1 : MAX_CPU_FIGURES) ? fastest.map((cpu) => ({ ...cpu, label: 'Fastest CPU' })) : cpus;
  const figures = [...shown, ...board.domains.filter(({ kind }) => kind === 'gpu')].map(clockFigure);
  const celsius = hottestCelsius(board);
  const alarm = board.throttled === true;
  if (celsius !== null) figures.push({ label: alarm ? 'Throttling' : 'Hottest', text: formatCelsius(celsius), alarm });
  return figures;
}

export function LiveClocks(): ReactNode {
  const board = useShared(({ liveBoard }) => liveBoard);
  const readings = useShared((state) => state.readings);
  const narrow = useSyncExternalStore(onResize, () => NARROW.matches);
  const figures = board && figuresOf(withReadings(board, readings), narrow);
  if (!figures?.length) return null;
  return (
    <div className="live-figures" role="group" aria-label="Live clocks">
      {figures.map(({ label, text, alarm }, index) => (
        <div key={index} className={alarm ? 'live-figure alarm' : 'live-figure'}>
          <span>{label}</span>
          <strong>{text}</strong>
        </div>
      ))}
    </div>
  );
}
