import { describe, expect, it } from 'vitest';
import { withStacks } from '~/e2e/support/stacks';
import { makeTrace, TraceBuilder } from '~/e2e/support/traces';
import { groupCalls } from './call-groups';
import { costsOf, firstSpot, keyOf, launchedAt } from './costs';
import { kernelText } from './kernel-text';
import { tracedFiles } from './traced-files';

const at = (file, line) => ({ module: '/w/app', address: line, places: [{ function: 'f', file: `/w/${file}`, line }] });

/** Each frame writes twice through a header's helper, launches, and waits. The last frames are slow. */
function traced(frameOf = at) {
  const program = new TraceBuilder();
  const blur = program.kernel('blur', program.program('// blur\r\nkernel void blur(global int *v)\r\n{}', 50e6));
  const cached = program.kernel('cached', program.program(null));
  const buffer = program.buffer(2 ** 20);
  const stacks = new Map();
  for (let frame = 0; frame < 40; frame++) {
    stacks.set(program.transfer('Write', buffer, 3e6), [frameOf('kit.h', 9), frameOf('app.c', 20)]);
    stacks.set(program.transfer('Write', buffer, 1e6), [frameOf('kit.h', 9), frameOf('app.c', 21)]);
    stacks.set(program.launch(blur, frame > 35 ? 40e6 : 2e6), [frameOf('app.c', 22)]);
    stacks.set(program.launch(cached, 1000), [frameOf('app.c', 22)]);
    stacks.set(program.finish(), [frameOf('app.c', 23)]);
  }
  const recorded = withStacks(
    program.build(),
    (api, call) => stacks.get(call) ?? (api === 'clBuildProgram' ? [frameOf('app.c', 5)] : []),
  );
  const { trace, data } = makeTrace(recorded);
  const grouped = groupCalls(trace, data);
  const costs = costsOf(trace, grouped.groups);
  const spot = (file, line) => costs.spots.get(keyOf({ file: `/w/${file}`, line }));
  return { recorded, trace, data, costs, spot, ...grouped };
}

describe('the times beside lines', () => {
  const { recorded, trace, data, costs, spot, kernels, sitesBefore } = traced();

  it('give a launching line its kernels’ device time, which stays counted at the wait', () => {
    const launched = launchedAt(spot('app.c', 22), costs.frameNs);
    const blur = trace.kernels.find(({ name }) => name === 'blur');
    expect(launched.map(([kernel]) => kernels[kernel].name)).toEqual(['blur', 'cached']);
    expect(launched[0][1]).toBeCloseTo(blur.perFrameNs);
    expect(spot('app.c', 22).partsNs.compute).toBe(0);
    expect(launchedAt(spot('app.c', 23), costs.frameNs)).toEqual([]);
  });

  it('are the rows of the table by line, at the helper and at each line that called it', () => {
    const row = (line) => trace.lines.find(({ site }) => [site, ...site.callers].some((each) => each.line === line));
    for (const line of [20, 21, 22, 23]) expect(spot('app.c', line).partsNs).toEqual(row(line).partsNs);
    expect(spot('app.c', 20).perFrameNs / 3e6).toBeCloseTo(1, 1);
    expect(spot('kit.h', 9).perFrameNs).toBeCloseTo(row(20).perFrameNs + row(21).perFrameNs);
    expect(costs.files.map(({ name }) => name)).toEqual(['app.c', 'kit.h']);
    expect(costs.files[0].perFrameNs).toBeCloseTo(costs.frameNs);
  });

  it('know the call that their host time follows', () => {
    expect(sitesBefore[trace.lines.findIndex(({ site }) => site.line === 23)]).toMatchObject({ line: 22 });
  });

  it('keep start-up apart', () => {
    expect(spot('app.c', 5)).toMatchObject({ perFrameNs: 0, startUpNs: 51e6 });
    expect(spot('app.c', 5).groups).toMatchObject([{ name: 'clBuildProgram', phase: 'start-up', count: 2 }]);
    expect(costs.ranked).not.toContain(spot('app.c', 5));
  });

  it('are ranked at the lines that use a header’s wrapper, and not at the wrapper', () => {
    expect(costs.ranked.map(({ place }) => place.line)).toEqual([20, 23, 21]);
    expect(firstSpot(costs)).toBe(spot('app.c', 20));
  });

  it('are ranked inside a header that does the work for one line', () => {
    const row = (line, ns) => {
      const place = (file, at) => ({ file, line: at, shortFile: file });
      const site = { ...place('all.hpp', line), callers: [place('main.cpp', 3)] };
      return { site, perFrameNs: ns, partsNs: { host: ns, allocate: 0, transfer: 0, launch: 0, compute: 0 } };
    };
    const { ranked, files } = costsOf({ lines: [row(7, 900), row(8, 100)] }, []);
    expect(ranked.map(({ place }) => place.line)).toEqual([7, 8]);
    expect(files[1].spots).toMatchObject([{ perFrameNs: 1000, isCaller: true }]);
  });

  it('lead to a call of a typical frame, and not to the longest', () => {
    const [{ call, count, usualNs, usualCount }] = spot('app.c', 23).groups;
    expect(count).toBeGreaterThan(35);
    expect(usualNs / usualCount).toBeCloseTo(spot('app.c', 23).perFrameNs, -3);
    expect(data.calls.durationNs[call]).toBeLessThan(3e6);
  });

  it('tell a line’s kernels apart, and find their sources', () => {
    const launched = spot('app.c', 22).groups.map(({ kernel }) => kernels[kernel]);
    expect(launched.map(({ rows }) => trace.kernels[rows[0]].name)).toEqual(['blur', 'cached']);
    expect(kernelText(recorded, launched[0])).toEqual({
      text: '// blur\nkernel void blur(global int *v)\n{}',
      lines: [2],
    });
    expect(kernelText(recorded, launched[1]).reason).toContain('came as a binary');
  });

  it('name each file once, with its highest line', () => {
    expect(tracedFiles(data)).toEqual([
      { path: '/w/app.c', isOwn: true, module: '/w/app', lastLine: 23 },
      { path: '/w/kit.h', isOwn: true, module: '/w/app', lastLine: 9 },
    ]);
  });

  it('are listed by address for a stripped program', () => {
    const stripped = traced((_, line) => ({ module: '/w/app', address: line, places: [] }));
    expect(stripped.costs.files).toMatchObject([{ path: null }]);
    expect(stripped.costs.files[0].perFrameNs).toBeCloseTo(stripped.costs.frameNs);
    expect(firstSpot(stripped.costs).place).toMatchObject({ module: 'app', address: 9 });
  });
});
