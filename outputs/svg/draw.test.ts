import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { REPORTS } from '~/features/reports';
import { drawCharts } from './draw';
import { fixedPaint, svgFile } from './write';

const svgOf = (chart) => svgFile(drawCharts([chart]), 'Title', fixedPaint(false));
const filled = ({ shapes }, colour) => shapes.filter(({ d, fill }) => d && fill === colour);
const numbersOf = ({ d }) => d.match(/-?[\d.]+/g).map(Number);

test('stacked parts are as long as their values, and one starts where the last ends', () => {
  const parts = [
    { name: 'host', value: 1e6 },
    { name: 'compute', value: 3e6 },
  ];
  const drawing = drawCharts([{ type: 'bars', label: '', unit: 'ns', bars: [{ label: 'copy', text: '', parts }] }]);
  const [[from, , middle], [start, , end]] = parts.map(({ name }) => numbersOf(filled(drawing, name)[0]));
  expect(start).toBe(middle);
  expect((end - start) / (middle - from)).toBeCloseTo(3, 1);
});

test('a bar with no interval says so, and a far guide does not squeeze the bars', () => {
  const bars = [{ label: 'map', text: '', parts: [{ name: 'host', value: 100 }], interval: null }];
  const svg = svgOf({ type: 'bars', label: '', unit: 'ns', bars, guide: { value: 1e9, label: '1 s budget' } });
  expect(svg).toContain('The 1 s budget is off the scale. Too few rounds for intervals.');
  expect(svg).toContain('>100 ns<');
});

test('a long line keeps its one spike, and zero is left off a logarithmic axis', () => {
  const points = Array.from({ length: 100_000 }, (_, x) => ({ x, y: x === 777 ? 5e9 : x === 5 ? 0 : 1e6 }));
  const series = [{ name: '', colour: 'launch', points }];
  const chart = { type: 'lines', label: '', x: { unit: 'count' }, y: { unit: 'ns', log: true }, series };
  const line = drawCharts([chart]).shapes.find(({ stroke }) => stroke === 'launch');
  expect(new Set(line.d.match(/ [\d.]+/g)).size).toBe(2);
  expect(line.d.length).toBeLessThan(20_000);
});

test('a first frame of 8 s is cut short with its parts in proportion, and has its figure', () => {
  const columns = [8e9, 12e6, 12e6, 12e6].map((ns, at) => ({ from: at, to: at + 1, values: [ns / 4, (3 * ns) / 4] }));
  const parts = ['host', 'compute'].map((name) => ({ name, colour: name }));
  const drawing = drawCharts([{ type: 'columns', label: '', x: { unit: 'count' }, y: { unit: 'ns' }, parts, columns }]);
  const [host, compute] = parts.map(({ name }) => numbersOf(filled(drawing, name)[0])).map((box) => box[3] - box[1]);
  expect(compute / host).toBeCloseTo(3, 1);
  expect(drawing.shapes.map(({ text }) => text)).toEqual(expect.arrayContaining(['15 ms', '8 s']));
});

test('names stay text', () => {
  const name = '</text><script>&';
  const cells = [{ text: name, heat: 1, help: name }];
  expect(svgOf({ type: 'heat', label: name, columns: [name], rows: [{ label: name, cells }] })).not.toContain(
    '<script',
  );
});

test.each(['run-mali', 'run-governors', 'sweep', 'trace-map'])(
  'the report of %s is plain data, and its charts lie inside their images',
  async (name) => {
    const recording = await readSession(join(__dirname, `../snapshots/sessions/${name}.clgauge`));
    const blocks = ['html', 'window'].flatMap((output) =>
      REPORTS.flatMap(({ section }) => section(recording.session, { output, recording })?.blocks ?? []),
    );
    expect(structuredClone(blocks)).toEqual(blocks);
    const drawings = blocks.filter(({ kind }) => kind === 'chart').map(({ charts }) => drawCharts(charts));
    expect(drawings.length).toBeGreaterThan(0);
    for (const drawing of drawings) {
      const { width, height, shapes } = drawing;
      expect(shapes.filter(({ text, x, y }) => text && !(x >= 0 && x <= width && y > 0 && y <= height))).toEqual([]);
      expect(svgFile(drawing, name, fixedPaint(true))).not.toMatch(/NaN|undefined|"gray"/);
    }
  },
);
