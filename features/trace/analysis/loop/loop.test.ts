import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { analyse, start, times } from '~/e2e/support/loops';
import { makeLoopTrace } from '~/e2e/support/traces';
import { analyseTrace } from '..';

const LOOPS = {
  'a launch and a finish': ({ p, a, run, write, read, frames }) => {
    write();
    p.finish();
    frames(30, () => run(a));
    read();
  },
  '200 launches, each waited for, and a read': ({ a, run, read, frames }) =>
    frames(20, () => (times(200, () => run(a)), read())),
  '200 launches and a read, three times': ({ p, a, read, frames }) =>
    frames(3, () => (times(200, () => p.launch(a, 500)), read())),
  'a varying count of launches': ({ a, run, read, frames }) =>
    frames(30, (frame) => (times(5 + ((frame * 7) % 11), () => run(a)), read())),
  'an occasional read': ({ p, a, write, read, frames }) =>
    frames(60, (frame) => (write(), p.launch(a, 1e5), read(), frame % 10 === 5 && read({ bytes: 4 }))),
  'an occasional kernel and finish': ({ p, a, b, run, write, read, frames }) =>
    frames(60, (frame) => (write(), p.launch(a, 1e5), frame % 4 === 0 && run(b), read())),
  'an occasional write': ({ a, run, write, frames }) =>
    frames(60, (frame) => (run(a), frame % 10 === 5 && write({ bytes: 64 }))),
  'every call twice': ({ p, a, write, read, frames }) =>
    frames(20, () => [write, () => p.launch(a, 1e5), read].forEach((call) => times(2, () => call()))),
  'two stages': ({ p, a, b, write, read, frames }) =>
    frames(20, () => [a, b].forEach((kernel) => (write(), p.launch(kernel, 1e5), read()))),
  'three planes through one kernel': ({ p, a, write, read, frames }) =>
    frames(20, () =>
      [65536, 16384, 16384].forEach(
        (bytes) => (write({ bytes }), p.launch(a, bytes, { global: [bytes] }), read({ bytes })),
      ),
    ),
  'a solver that reads its residual': ({ p, a, b, write, read, frames }) =>
    frames(20, () => (write(), times(12, () => (p.launch(a, 1e4), read({ bytes: 4 }))), p.launch(b, 1e4), read())),
  'a solver that uploads nothing, and reads its result after its last flag': ({ p, a, read, frames }) =>
    frames(15, (frame) => (times(20 + ((frame * 7) % 5) * 10, () => (p.launch(a, 1e4), read({ bytes: 4 }))), read())),
  'steps that each get three small parameters': ({ p, a, write, read, frames }) =>
    frames(12, () => (times(40, () => (times(3, () => write({ bytes: 4 })), p.launch(a, 1e4))), read())),
  'a picture, and then a varying number of regions': ({ p, a, b, write, read, frames }) =>
    frames(24, (frame) => {
      [write, () => p.launch(a, 1e5), read].forEach((call) => call());
      times(2 + ((frame * 7) % 5), () => (write({ bytes: 1024 }), p.launch(b, 1e4), read({ bytes: 1024 })));
    }),
  'three stages that share a kernel': ({ p, a, b, c, write, read, frames }) => {
    const shared = p.kernel('shared');
    frames(20, () => [a, b, c].forEach((kernel) => (write(), p.launch(shared, 1e4), p.launch(kernel, 1e4), read())));
  },
  'from one launch to hundreds': ({ p, a, read, frames }) =>
    frames(
      12,
      (frame) => (times([2, 1, 3, 1, 500, 850, 700, 620, 900, 760, 1, 2][frame], () => p.launch(a, 1e3)), read()),
    ),
  'an occasional kernel that takes most of the time': ({ p, a, b, write, read, frames }) =>
    frames(60, (frame) => (write(), p.launch(a, 1e5), frame % 10 === 9 && p.launch(b, 1e9), read())),
  'many kernels that prepare weights, and then a few frames': ({ p, a, b, write, read, frames }) => {
    times(10, (at) => (write(), p.launch(p.kernel(`reorder${at}`), 1e5)));
    p.finish();
    frames(5, () => (write(), p.launch(a, 1e7), p.launch(b, 1e7), read()));
  },
  'a library that waits for old events once it holds many': ({ p, a, read, frames }) =>
    frames(60, (frame) => {
      const events = [p.launch(a, 1e5)];
      read();
      if (frame % 4 === 3 && frame > 8) times(12, () => p.call('clWaitForEvents', 300, { events }));
    }),
  'sizes that change every frame': ({ p, a, write, read, frames }) =>
    frames(40, (frame) => (write({ bytes: 100 + frame }), p.launch(a, 1e5, { global: [frame + 1] }), read())),
  'rotating buffers and queues': ({ p, a, frames }) => {
    const slots = [0, 1, 2].map(() => ({ buffer: p.buffer(4096), queue: p.newQueue() }));
    frames(30, (frame) => {
      const { buffer, queue } = slots[frame % 3];
      p.argument(a, 0, buffer);
      p.launch(a, 1e5, { queue });
      p.transfer('Read', buffer, 1e4, { queue });
    });
  },
  'a new buffer every frame': ({ p, a, frames }) =>
    frames(30, () => {
      const buffer = p.buffer(4096);
      p.argument(a, 0, buffer);
      p.launch(a, 1e5);
      p.transfer('Read', buffer, 1e4);
      p.release(buffer);
    }),
  'a new program every frame': ({ p, run, frames }) => frames(12, () => run(p.kernel('a'))),
  polling: ({ p, a, frames }) =>
    frames(30, (frame) => {
      const events = [p.launch(a, 1e4)];
      times(1 + ((frame * 37) % 100), () => p.call('clGetEventInfo', 300, { events }));
    }),
  'uploads first, and downloads after': ({ p, a, write, read, frames }) => {
    times(300, () => write());
    frames(10, () => (write(), p.launch(a, 1e5), read()));
    times(20, () => read());
  },
  'a long tuning pass, then a loop that moves data': ({ p, a, b, c, run, write, read, frames }) => {
    for (const kernel of [a, b, c]) times(400, (at) => run(kernel, { local: [1 << (at % 8)] }));
    frames(12, () => (write(), p.launch(a, 1e4), p.launch(c, 1e4), read()));
  },
  'a long tuning pass, then the tuned kernels together': ({ p, a, b, run, frames }) => {
    for (const kernel of [a, b]) times(400, () => run(kernel));
    frames(20, () => (p.launch(a, 1e4), run(b)));
  },
  'a tuning pass that differs in local size alone': ({ a, run, frames }) => {
    times(8, (size) => times(10, () => run(a, { local: [1 << size] })));
    frames(25, () => run(a, { local: [16] }));
  },
  'layers of one name from binaries, after tuning': ({ p, run, write, read, frames }) => {
    const layers = Array.from({ length: 12 }, () => p.kernel('main_function', p.program()));
    for (const layer of layers) times(40, (at) => run(layer, { local: [1 + at] }));
    frames(15, () => (write(), layers.forEach((layer) => p.launch(layer, 1e4)), read()));
  },
  'many kernels with a wait after each': ({ p, run, frames }) => {
    const layers = Array.from({ length: 90 }, (_, at) => p.kernel(`layer${at}`));
    frames(15, () => layers.forEach((layer) => run(layer)));
  },
  'a pause in the middle': ({ p, a, write, read, frames }) =>
    frames(40, (frame) => (write(), p.launch(a, 1e5), read(), frame === 20 && p.program('changed', 5e9))),
  'a pool of threads that take turns': ({ p, a, write, read, frames }) =>
    frames(40, (frame) => ((p.thread = frame % 4), write(), p.launch(a, 1e5), read())),
};

const NO_LOOPS = {
  'three writes, a launch and a read': ({ p, a, write, read }) => (times(3, () => write()), p.launch(a, 1e6), read()),
  'a burst of launches and one wait': ({ p, a, read }) => (times(100, () => p.launch(a, 1e5)), read()),
  'a pipeline that builds everything, and converts between its stages': ({ p, a, run, write, read }) => {
    const stages = Array.from({ length: 14 }, (_, at) => p.kernel(`stage${at}`, p.program(`source ${at}`, 4e9)));
    write();
    stages.forEach(
      (stage, at) => (at % 4 === 1 && run(a), p.release(p.buffer(65536)), p.launch(stage, 1e7), p.finish()),
    );
    read();
  },
  'a pipeline with one stage in tiles': ({ p, a, write, read }) => {
    const stages = Array.from({ length: 14 }, (_, at) => p.kernel(`stage${at}`));
    stages.forEach((stage, at) => {
      if (at === 9) times(12, () => (write(), p.launch(a, 1e6), read()));
      p.launch(stage, 1e7);
      p.finish();
    });
  },
  'a benchmark of one thing after another': ({ p, a, b, c, run, write, read }) => {
    for (const kernel of [a, b, c]) [2, 30].forEach((count) => (times(count, () => p.launch(kernel, 1e7)), p.finish()));
    for (const move of [write, read]) times(20, () => move());
    times(5000, () => run(a));
  },
};

describe('finding the frame', () => {
  it.each(Object.keys(LOOPS))('finds each frame where the program begins it: %s', (name) => {
    const program = start();
    LOOPS[name](program);
    const { summary, frames } = analyse(program.p);
    expect(summary.frames.loop).toBe('found');
    expect([...frames.startNs]).toEqual(program.starts);
    expect(summary.startUp).toMatchObject({ startNs: 0, endNs: program.starts[0] });
    expect(summary.shutDown.startNs).toBe(frames.endNs.at(-1));
  });

  it('finds any count of frames that send, launch and fetch, each several times over, and wait at the end', () => {
    const few = (max) => fc.integer({ min: 1, max });
    const shapes = fc.record({
      count: fc.integer({ min: 8, max: 130 }),
      writes: few(4),
      launches: fc.array(few(5), { minLength: 1, maxLength: 3 }),
      reads: few(3),
      blocking: fc.boolean(),
    });
    fc.assert(
      fc.property(shapes, ({ count, writes, launches, reads, blocking }) => {
        const { p, a, b, c, write, read, frames, starts } = start();
        frames(count, () => {
          times(writes, () => write({ blocking }));
          launches.forEach((each, at) => times(each, () => p.launch([a, b, c][at], 1e4)));
          times(reads, () => read({ blocking }));
          if (!blocking) p.finish();
        });
        expect([...analyse(p).frames.startNs]).toEqual(starts);
      }),
      { seed: 6, numRuns: 150, examples: [[{ count: 113, writes: 3, launches: [3], reads: 3, blocking: true }]] },
    );
  });

  it.each(Object.keys(NO_LOOPS))('splits the whole run of: %s', (name) => {
    const program = start();
    NO_LOOPS[name](program);
    const { summary } = analyse(program.p);
    expect(summary).toMatchObject({ frames: { loop: 'none', count: 1, medianNs: program.p.nowNs }, startUp: null });
    expect(summary.notes.map(({ kind }) => kind)).toContain('no-loop');
  });

  it('keeps the frames of a loop that runs a large detector in every tenth, from the first on', () => {
    const { p, a, b, write, read, frames, starts } = start();
    const layers = Array.from({ length: 40 }, (_, at) => p.kernel(`layer${at}`));
    frames(60, (frame) => {
      write();
      for (const kernel of [...Array(10).fill(a), ...(frame % 10 === 0 ? layers : []), b]) p.launch(kernel, 1e6);
      read();
    });
    const { summary, frames: table } = analyse(p);
    expect(summary.frames).toMatchObject({ count: 60, other: { loop: 'outer', count: 6 } });
    expect([...table.startNs]).toEqual(starts.slice(summary.frames.warmUp));
  });

  it('leaves out the unfinished frame of a program that is still running', () => {
    const { p, a, write, read, frames, starts } = start();
    frames(10, () => (write(), p.launch(a, 1e5), read()));
    write();
    p.launch(a, 1e5);
    expect([...analyse(p).frames.startNs]).toEqual(starts);
  });

  it('takes the frames of one thread where several loop side by side', () => {
    const { p, a, output } = start();
    const fromNs = p.nowNs;
    for (const thread of [0, 1, 2]) {
      Object.assign(p, { thread, nowNs: fromNs + 1e4 * thread });
      const queue = p.newQueue();
      times(30, () => (p.launch(a, 1e6, { queue }), p.transfer('Read', output, 1e4, { queue }), p.host(1e6)));
    }
    const { summary } = analyse(p);
    expect(summary.frames).toMatchObject({ count: 30, partsNs: { host: 1e6, compute: expect.closeTo(1e6, -5) } });
    expect(summary.kernels[0].launches).toBe(90);
    expect(summary.notes.find(({ kind }) => kind === 'threads').text).toContain('2 other threads');
  });

  it('marks frames by a named kernel, and falls back from a name that it does not know', () => {
    const trace = makeLoopTrace(4030);
    const by = (frameKernel) => analyseTrace(trace, { frameKernel });
    expect(by('blur').frames).toEqual(by(null).frames);
    expect(by('add').summary.frames).toMatchObject({ loop: 'named', count: 2000 });
    const { frames, notes } = by('blurr').summary;
    expect(frames).toMatchObject({ loop: 'found', count: 10 });
    expect(notes[0].text).toMatch(/No kernel named "blurr".*launched "blur" and "add"/);
  });
});
