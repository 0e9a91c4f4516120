import { useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import type { Chart } from '~/core/report/chart';
import { drawCharts } from '~/outputs/svg/draw';
import { BarRows } from './bars';
import { Shapes } from './keys';
import { Lines } from './lines';

/** The chart as the SVG writer lays it out, at the width that there is. It costs far less to draw than recharts. */
export function PlainChart({ chart }: { chart: Chart }): ReactNode {
  const frame = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = frame.current!;
    const observer = new ResizeObserver(() => flushSync(() => setWidth(element.clientWidth)));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const { height, shapes } = drawCharts([chart], width || undefined);
  return (
    <figure ref={frame} aria-label={chart.label}>
      <svg className="drawing" height={height}>
        <Shapes shapes={shapes} />
      </svg>
    </figure>
  );
}

/** Lines and bars have a readout for the pointer and the arrow keys. The other kinds have their figures written on them. */
export function ChartView({ chart }: { chart: Chart }): ReactNode {
  if (chart.type === 'lines') return <Lines {...chart} />;
  return chart.type === 'bars' ? <BarRows {...chart} /> : <PlainChart chart={chart} />;
}
