// What only times and call sites can tell of the frames.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { NONE } from '~/core/session/trace/tables';
import { analyse, start, times } from '~/e2e/support/loops';
import { analyseTrace } from '..';

const between = (min, max) => fc.integer({ min, max });

/** Keeps the thread off its core now and then, as a busy machine does. */
function stalls(p, seed, share) {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  return () => random() < share && p.sleep(Math.round(random() * 2e7), 'descheduledNs');
}

describe('pauses', () => {
  const nested = (count, steps, hostNs, stall = () => () => {}) => {
    const { p, a, read, frames, starts } = start();
    const maybeStall = stall(p);
    frames(count, (frame) => {
      times(steps(frame), () => (maybeStall(), p.launch(a, 1e4), read({ bytes: 4 })));
      p.sleep(hostNs, 'workingNs');
    });
    return { p, starts };
  };

  it('end the frames of like steps, however busy the machine is', () => {
    const shapes = [between(8, 25), between(10, 120), between(2e6, 6e7), between(1, 1e9), between(0, 30)] as const;
    fc.assert(
      fc.property(...shapes, (count, steps, hostNs, seed, perThousand) => {
        const { p, starts } = nested(
          count,
          () => steps,
          hostNs,
          (each) => stalls(each, seed, perThousand / 1000),
        );
        const { summary, frames } = analyse(p);
        expect(summary.frames).toMatchObject({ count, other: { loop: 'inner', count: count * steps } });
        if (perThousand === 0) expect([...frames.startNs]).toEqual(starts);
      }),
      { seed: 18, numRuns: 30 },
    );
  });

  it('end frames whose steps are often held up a little', () => {
    const { p } = nested(
      20,
      () => 200,
      6e7,
      (each) => stalls(each, 7, 0.3),
    );
    expect(analyse(p).summary.frames.count).toBe(20);
  });

  it('end frames of a varying number of steps, where they take most of the time', () => {
    const { p, starts } = nested(20, (frame) => 20 + ((frame * frame) % 17), 3e7);
    expect([...analyse(p).frames.startNs]).toEqual(starts);
  });

  it('make no frames where they are only the stalls of a busy machine', () => {
    fc.assert(
      fc.property(between(20, 500), between(1, 1e9), between(1, 300), (count, seed, perThousand) => {
        const { p, a, read } = start();
        const maybeStall = stalls(p, seed, perThousand / 1000);
        times(count, () => (p.launch(a, 1e4), read({ bytes: 4 }), maybeStall()));
        expect(analyse(p).summary.frames).toMatchObject({ count, other: null });
      }),
      { seed: 18, numRuns: 40 },
    );
  });

  it('are a stutter in whole frames, and the longer reading is offered', () => {
    const { p, a, write, read, frames } = start();
    frames(100, (frame) => (write(), p.launch(a, 5e6), read(), frame % 10 === 9 && p.host(4e7)));
    const { summary } = analyse(p);
    expect(summary.frames).toMatchObject({ count: 100, other: { loop: 'outer', count: 10 } });
    expect(summary.notes.find(({ kind }) => kind === 'two-readings').text).toMatch(
      /10 frames of 9\d.*--frame-loop outer/,
    );
    expect(analyse(p, null, 'outer').summary.frames).toMatchObject({ count: 10, other: { loop: 'inner', count: 100 } });
    expect(analyse(p, null, 'inner').summary.frames).toEqual(summary.frames);
  });
});

it('a paced loop is offered no longer reading', () => {
  const { p, a, b, write, read, frames } = start();
  frames(100, (frame) => {
    const dueNs = p.nowNs + 33e6;
    write();
    for (const kernel of frame % 10 === 9 ? [a, b] : [a]) p.launch(kernel, 1e5);
    read();
    p.sleep(dueNs - p.nowNs);
  });
  expect(analyse(p).summary.frames).toMatchObject({ count: 100, paced: true, other: null });
});

describe('call sites', () => {
  /** Each of `lines` is the line of one upload, two launches and a read. */
  const countOf = (lines, shortFrames = 0) => {
    const { p, a, b, write, read } = start();
    const rows = lines.map((_, at) => [
      write(),
      p.launch(a, 1e5),
      ...(at < shortFrames ? [] : [p.launch(b, 1e5), read()]),
    ]);
    const distinct = [...new Set(lines)];
    times(distinct.length, () => p.add('stacks', { caller: NONE }));
    const trace = p.build();
    const { calls, stacks, texts } = trace.tables;
    distinct.forEach((line, row) => {
      const places = [{ function: 'main', file: '/home/me/app.py', line }];
      stacks.text[row] = texts.push(JSON.stringify({ script: true, places })) - 1;
    });
    rows.forEach((each, at) => each.forEach((call) => (calls.stack[call] = distinct.indexOf(lines[at]))));
    return analyseTrace(trace, { frameKernel: null }).summary.frames.count;
  };
  const repeated = (count, ...lines) => Array.from({ length: count }, () => lines).flat();

  it('join like calls that two lines make in turn', () => expect(countOf(repeated(20, 7, 8))).toBe(20));
  it('leave out trial runs before the loop', () => expect(countOf([3, 3, ...repeated(20, 7)])).toBe(20));
  it('count a first frame that does less, if the loop itself makes it', () =>
    expect([countOf(repeated(20, 7), 1), countOf([3, ...repeated(20, 7)], 1)]).toEqual([20, 20]));
  it('keep two long loops of the same calls', () => expect(countOf([...repeated(15, 3), ...repeated(20, 7)])).toBe(35));
});

describe('warm-up', () => {
  it('holds the first frames of a library that builds as it goes, which still count', () => {
    fc.assert(
      fc.property(between(8, 60), between(1, 8), between(1, 2), between(1e6, 5e9), (count, stages, cold, buildNs) => {
        const { p, write, read, frames, starts } = start();
        const kernels = [];
        frames(count, (frame) => {
          write();
          times(stages, (at) => p.launch((kernels[at] ??= p.kernel(`k${at}`, p.program(`k${at}`, buildNs))), 1e5));
          if (frame < cold) p.program('another', buildNs);
          read();
        });
        const { summary, frames: table } = analyse(p);
        expect(summary.frames).toMatchObject({ count, warmUp: cold, worstNs: summary.frames.medianNs });
        expect([...table.startNs]).toEqual(starts.slice(cold));
        expect(summary.startUp.buildNs).toBeGreaterThanOrEqual((stages + cold) * buildNs);
        expect(summary.kernels[0].launchesPerFrame).toBe(1);
        expect(summary.notes.map(({ kind }) => kind)).not.toContain('build');
      }),
      { seed: 18, numRuns: 40 },
    );
  });

  it.each([
    ['a first launch that the driver compiles for', (frame) => (frame === 0 ? 3e8 : 1e5), 1],
    ['a later stall', (frame) => (frame === 1 ? 3e8 : 1e5), 0],
  ])('is told by time too: %s', (_, deviceNs, warmUp) => {
    const { p, a, read, frames } = start();
    frames(20, (frame) => (p.launch(a, deviceNs(frame)), read()));
    expect(analyse(p).summary.frames).toMatchObject({ count: 20, warmUp });
  });

  it('is none in a program that builds in every frame', () => {
    const { p, run, frames } = start();
    frames(12, (frame) => run(p.kernel('a', p.program(`size ${frame}`, frame === 0 ? 1e9 : 1e7))));
    expect(analyse(p).summary.frames).toMatchObject({ count: 12, warmUp: 0, worstFrame: 0 });
  });
});
