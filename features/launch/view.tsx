// The histogram is drawn from samples, which stay in the main process. The rest of the page is the report.
import type { ReactNode } from 'react';
import { picked, type Reader } from '~/core/report/reader';
import type { MeasuredSession, Result } from '~/core/session/schema';
import { experimentView } from '~/features/run/view/experiment-page';
import { ChartView } from '~/renderer/charts/chart';
import { PickerView } from '~/renderer/parts/blocks';
import { Panel } from '~/renderer/parts/panel';
import { useQuery } from '~/renderer/use-query';
import { launchResult } from './analysis';
import { latencyChart, report, variantPicker } from './report';

const METRICS = Object.entries({ 'round-trip': 'Round trip', enqueue: 'Enqueue' });

function Latency({ result, controls }: { result: Result; controls: ReactNode }): ReactNode {
  const { experiment, variant, metric, bytes, conditions, n, medianNs } = result;
  const binCount = Math.min(80, Math.max(8, Math.round(3 * Math.sqrt(n))));
  const bins = useQuery('histogram', { key: { experiment, variant, metric, bytes, conditions }, bins: binCount }, n);
  const chart = bins?.length ? latencyChart(bins, medianNs) : null;
  const empty = bins ? (
    <p className="soft">The session holds no samples for this figure.</p>
  ) : (
    <div className="chart medium" />
  );
  const note = `Warm samples of ${variant}, on a logarithmic axis.`;
  return (
    <Panel title="Latency" controls={controls} note={note} chart={{ charts: () => (chart ? [chart] : []) }}>
      {chart ? <ChartView chart={chart} /> : empty}
    </Panel>
  );
}

function slots(session: MeasuredSession, reader: Reader): Record<string, ReactNode> {
  const variant = variantPicker(session, reader);
  const choice = { name: 'launch-metric', label: 'Latency of', options: METRICS, buttons: true };
  const metric = picked(reader, { ...choice, value: 'round-trip' });
  const result = launchResult(session, variant.value, metric.value);
  const controls = <PickerView {...metric} />;
  return {
    variant: variant.options.length > 1 && (
      <div className="row">
        <span className="soft">Latency and stamps of</span>
        <PickerView {...variant} />
      </div>
    ),
    latency: result ? (
      <Latency result={result} controls={controls} />
    ) : (
      <Panel title="Latency" controls={controls}>
        <p className="soft">This was not measured.</p>
      </Panel>
    ),
  };
}

export const views = [experimentView(report.experiment, slots)];
