import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { emptyTables } from '~/core/session/tables';
import { keptSite } from '~/core/session/trace/sites';
import { PARTS } from '~/core/session/trace/summary';
import { NONE } from '~/core/session/trace/tables';
import { makeSession } from '~/e2e/support/sessions';
import { withStacks } from '~/e2e/support/stacks';
import { makeTrace, TraceBuilder } from '~/e2e/support/traces';
import { advise } from '~/features/advice/analysis/advise';
import { withPatterns } from '~/features/advice/analysis/record';
import { outlookText } from '~/features/advice/analysis/wording';
import { anonymised } from '~/outputs/anonymous';
import { exported } from '~/outputs/export';
import { EXPORT_FORMATS } from '~/outputs/list';
import { siteOf } from '.';
import { withFrameKernel } from '../recording';
import { shortFiles, shortFunction } from './names';
import { siteText } from './wording';

const APP = '/home/ada/secret/app';
const SYSTEM = '/usr/lib/aarch64-linux-gnu';
const place = (name, file = null, line = null) => ({ function: name, file, line });
const native = (module, ...places) => ({ module, buildId: 'ab12', address: 0x1234, places });
const script = (name, file, line) => ({ script: true, places: [place(name, file, line)] });
const own = (name, line) => native(APP, place(name, '/home/ada/secret/app.c', line));

function said(...stacks) {
  const program = new TraceBuilder();
  stacks.forEach(() => program.call('clFlush', 100));
  const { tables } = withStacks(program.build(), (_, call) => stacks[call]);
  return stacks.map((_, call) => siteText(siteOf(tables, call)));
}

describe('whose code is whose', () => {
  it.each([
    ['app.c:7 in main', [own('main', 7), native(`${SYSTEM}/libc.so.6`, place('__libc_start_main'))]],
    [
      'app.cpp:9 in Filter::run',
      [
        native(
          APP,
          place('cl::CommandQueue::finish', '/home/ada/vendor/CL/opencl.hpp', 9000),
          place('operator()', '/usr/include/c++/12/bits/std_function.h', 5),
          place('Filter::run', '/home/ada/app.cpp', 9),
        ),
      ],
    ],
    [
      'app.c:7 in main, inside OpenCV (cv::blur)',
      [
        native('/home/ada/build/lib/libopencv_core.so.410', place('cv::ocl::Kernel::run')),
        native('/home/ada/build/lib/libopencv_imgproc.so.410'),
        native('/home/ada/build/lib/libopencv_imgproc.so.410', place('cv::blur')),
        own('main', 7),
      ],
    ],
    [
      'app.c:7 in main, inside CLBlast (CLBlastSgemm)',
      [
        native(APP, place('RunKernel')),
        native(APP, place('clblast::Gemm')),
        native(APP, place('CLBlastSgemm')),
        own('main', 7),
      ],
    ],
    [
      'app.c:3 in on_row',
      [
        own('on_row', 3),
        native(APP, place('cv::parallel_for_', '/src/opencv/modules/core/src/parallel.cpp', 5)),
        own('main', 7),
      ],
    ],
    ['demo.c:4 in main', [native('/home/ada/opencv/demo', place('main', '/home/ada/opencv/demo.c', 4))]],
    ['app.c:7 in main, inside libvendor (run)', [native(`${SYSTEM}/libvendor.so.2`, place('run')), own('main', 7)]],
    ['libmine.so+0x1234 in run', [native('/home/ada/libmine.so', place('run')), own('main', 7)]],
    ['service.c:2 in main', [native('/usr/bin/service', place('main', '/build/service.c', 2))]],
    ['inside hashcat', [native('/usr/bin/hashcat')]],
    [
      'inside ffmpeg (av_hwframe_transfer_data)',
      [
        native(`${SYSTEM}/libavutil.so.57`, place('av_hwframe_transfer_data')),
        native(`${SYSTEM}/libavfilter.so.8`, place('av_buffersrc_add_frame_flags')),
        native('/usr/bin/ffmpeg', place('main')),
      ],
    ],
    [
      'sum.py:12, inside PyOpenCL (__mul__)',
      [
        native('/home/ada/venv/lib/python3.11/site-packages/pyopencl/_cl.cpython-311-aarch64-linux-gnu.so'),
        native('/home/ada/venv/bin/python3'),
        script('enqueue_knl_axpb', "<pyopencl invoker for 'axpb'>", 22),
        script('made', '<string>', 2),
        script('wrapper', '/home/ada/venv/lib/python3.11/site-packages/pytools/__init__.py', 700),
        script('__mul__', '/home/ada/venv/lib/python3.11/site-packages/pyopencl/array.py', 1200),
        script('__call__', '/usr/lib/python3.11/functools.py', 30),
        script('<module>', '/home/ada/sum.py', 12),
      ],
    ],
    [
      'kit.h:9 in put, from app.c:12',
      [native(APP, place('put', '/a/kit.h', 9), place('slow', '/a/app.c', 12), place('main', '/a/app.c', 7))],
    ],
    ['a\\x1b[2J\\x0a.c:1 in main', [native(APP, place('main', '/a b/a\x1b[2J\n.c', 1))]],
  ])('%s', (text, stack) => expect(said(stack)).toEqual([text]));

  it('names the callers of a helper that is called from several places', () => {
    const [first, second] = [20, 21].map((line) => [own('upload', 3), own('frame', line), own('main', 40)]);
    expect(said(first, second)).toEqual(['app.c:3 in upload, from app.c:20', 'app.c:3 in upload, from app.c:21']);
  });
});

describe('names', () => {
  it.each([
    ['void Stage<float, 3>::run<std::vector<int, std::allocator<int> > >(int (*)(char), Foo&) const', 'Stage::run'],
    ['(anonymous namespace)::upload(cl::Buffer const&) [clone .constprop.0]', 'upload'],
    ['main::{lambda(int)#1}::operator()(int) const', 'main::lambda'],
    ['Pipe::step(int)::$_0::operator()() const', 'Pipe::step::lambda'],
    ['std::ostream& ns::operator<< <int>(std::ostream&, ns::Image<int> const&)', 'ns::operator<<'],
    ['Pool::operator new[](unsigned long)', 'Pool::operator new[]'],
    ['name[abi:cxx11]()', 'name'],
    ['slow.part.0.cold', 'slow'],
    ['copy<unsigned char>', 'copy'],
  ])('%s is %s', (name, short) => expect(shortFunction(name)).toBe(short));

  it("tells files apart by as few folders as will do, and never by a user's name", () => {
    const paths = ['/p/a/util.c', '/p/b/util.c', '/p/a/one.c', '/home/ada/main.py', '/home/ada/lib/main.py'];
    expect([...shortFiles(paths).values()]).toEqual(['a/util.c', 'b/util.c', 'one.c', '~/main.py', 'lib/main.py']);
  });

  it('gives any paths distinct ends, and any name a short one', () => {
    const path = fc
      .array(fc.constantFrom('a', 'b', ''), { minLength: 1, maxLength: 4 })
      .map((parts) => parts.join('/'));
    const name = fc.string({ unit: fc.constantFrom(...'<>()[]: a\0', 'operator'), minLength: 1, maxLength: 200 });
    const holds = (paths, given) => {
      const short = shortFiles(paths);
      expect(new Set(short.values()).size).toBe(new Set(paths).size);
      for (const [whole, end] of short) expect(whole.endsWith(end)).toBe(true);
      expect(shortFunction(given).length).toBeLessThanOrEqual(101);
    };
    fc.assert(fc.property(fc.array(path), name, holds), { seed: 1 });
  });
});

describe('a trace with stacks', () => {
  const STACKS = {
    clCreateBuffer: [
      native(APP, place('fresh', '/home/ada/secret/kit.h', 2), place('frame', '/home/ada/secret/app.c', 10)),
    ],
    clEnqueueWriteBuffer: [own('frame', 11)],
    clEnqueueNDRangeKernel: [native('/home/ada/libopencv_core.so.4', place('cv::blur')), own('frame', 12)],
    clEnqueueReadBuffer: [own('frame', 13)],
  };

  function recorded() {
    const program = new TraceBuilder();
    const blur = program.kernel('blur');
    for (let frame = 0; frame < 40; frame++) {
      const buffer = program.buffer(2 ** 20);
      program.host(frame % 10 === 5 ? 90e6 : 5e6);
      program.transfer('Write', buffer, 400_000);
      program.launch(blur, 2e6);
      program.call('clFlush', 7000);
      program.transfer('Read', buffer, 400_000);
    }
    const { trace, data } = makeTrace(withStacks(program.build(), (api) => STACKS[api]));
    return withPatterns({ session: makeSession({ trace }), tables: emptyTables(), trace: data }).recording;
  }

  it('divides the usual frame by line, with the host time before a call put down to it', () => {
    const { lines, frames } = recorded().session.trace;
    expect(lines.map(({ site }) => site?.line)).toEqual([11, 13, 2, 12, undefined]);
    expect(lines[0].partsNs.host).toBeCloseTo(5e6, -3);
    expect(lines[1].partsNs.compute).toBeCloseTo(frames.partsNs.compute, -5);
    expect(lines.map(({ countPerFrame }) => countPerFrame)).toEqual([1, 1, 1, 1, 1]);
    for (const part of PARTS)
      expect(lines.reduce((sum, { partsNs }) => sum + partsNs[part], 0)).toBeCloseTo(frames.partsNs[part]);
  });

  it('gives findings their sites from the session alone, also after the frames are marked anew', () => {
    for (const { session } of [recorded(), withFrameKernel(recorded(), 'blur')]) {
      const advice = advise(JSON.parse(JSON.stringify(session)));
      expect(advice.findings.find(({ rule }) => rule === 'leak').sites).toMatchObject([
        { module: 'app', function: 'fresh', file: '/home/ada/secret/kit.h', line: 2 },
        { function: 'frame', line: 10, isCaller: true },
      ]);
      expect(keptSite(session.trace, session.trace.kernels[0].call)).toMatchObject({ line: 12, library: 'OpenCV' });
      expect(outlookText(advice, session)).toMatch(/on the host \(\d+%, 5 ms of it at or before app\.c:11\)/);
    }
  });

  const textOf = async (name, options) => {
    const format = EXPORT_FORMATS.find((each) => each.name === name);
    let text = '';
    for await (const piece of await exported(format, recorded(), options)) text += piece;
    return text;
  };

  it.each(['html', 'markdown', 'perfetto'])('shows its lines in %s, without their folders', async (name) => {
    const text = await textOf(name);
    for (const words of ['app.c:10', 'app.c:12', 'OpenCV']) expect(text).toContain(words);
    expect(text).not.toMatch(/ada|secret/);
  });

  it('loses every site and stack in an anonymous copy', async () => {
    const { session, trace } = anonymised(recorded());
    expect([session.trace.sites, session.trace.lines, [...trace.stacks.text]]).toEqual([[], [], []]);
    expect(new Set(trace.calls.stack)).toEqual(new Set([NONE]));
    const texts = await Promise.all(EXPORT_FORMATS.map(({ name }) => textOf(name, { anonymous: true })));
    expect(JSON.stringify([session, trace.texts, texts])).not.toMatch(/\bada\b|secret|app\.c|kit\.h|ab12|cv::blur/);
  });
});
