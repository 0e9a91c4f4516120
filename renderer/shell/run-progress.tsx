import type { ReactNode } from 'react';
import { leftNs } from '~/core/session/events';
import { formatRough } from '~/core/units/rough';
import { isTracing, useShared } from '../shared-state';

export function RunProgress(): ReactNode {
  const progress = useShared((state) => state.progress);
  const stopping = useShared(({ phase }) => phase === 'stopping');
  const tracing = useShared(({ phase }) => phase === 'tracing');
  const recording = useShared(({ phase }) => phase === 'recording');
  const advising = useShared(({ phase }) => phase === 'advising');
  const live = useShared(isTracing);
  const percent = Math.floor((progress?.fraction ?? 0) * 100);
  const label = stopping ? 'Stopping…' : advising ? 'Measuring advice' : (progress?.label ?? 'Starting…');
  if (advising && !progress) return <span className="progress hint">{label}</span>;
  if (recording && !progress) return <span className="progress hint">{live ? 'Recording…' : label}</span>;
  // Nobody knows how long a program will run.
  if (tracing || (live && !recording))
    return <span className="progress hint">{live && !stopping ? 'Tracing…' : label}</span>;
  const left = progress?.outlook && !stopping ? `${formatRough(leftNs(progress.outlook))} left` : null;
  const spoken = [`${percent}%`, label, left].filter(Boolean).join(', ');
  return (
    <div className="progress">
      <div className="progress-text">
        <span>{label}</span>
        <span>{left ?? `${percent}%`}</span>
      </div>
      <progress aria-label="Run progress" aria-valuetext={spoken} max={100} value={percent} />
    </div>
  );
}
