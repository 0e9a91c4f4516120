import { expect, test } from 'vitest';
import { launchDialect } from '~/features/advice/analysis/libraries/apply';
import { enqueueCall } from '~/features/kernel/report/enqueue-call';
import { unlikeTraceText } from '~/features/kernel/report/whole-frame';
import { launchCode } from './launch-code';

const launch = { global: [100, 8], local: [1, 1], offset: null };
const change = { global: [128, 8], local: [64, 2], fit: 'guarded', localArguments: [{ index: 2, bytes: 512 }] };
const [openCv, pyOpenCl] = [
  { library: 'OpenCV', entry: 'cv::ocl::Kernel::run' },
  { library: 'PyOpenCL', entry: 'kernel_call' },
].map(launchDialect);

test('a launch through a wrapper is written as its user writes it', () => {
  expect(launchCode('k', launch, change, openCv).split('\n').slice(1)).toEqual([
    'k.set(2, cv::ocl::KernelArg::Local(512));',
    'size_t global[] = {128, 8};',
    'size_t local[] = {64, 2};',
    'k.run(2, global, local, sync);',
  ]);
  expect(launchCode('k', { ...launch, offset: [4, 0] }, change, pyOpenCl).split('\n')).toEqual([
    '# Begin the kernel with: if (get_global_id(0) >= 104 || get_global_id(1) >= 8) return;',
    'arguments[2] = cl.LocalMemory(512)',
    'k(queue, (128, 8), (64, 2), *arguments, global_offset=(4, 0))',
  ]);
  expect(enqueueCall([64], { local: null, defines: { N: '4' } }, pyOpenCl)).toBe(
    '# Build with -D N=4\nkernel(queue, (64,), None, *arguments)',
  );
});

test('a launch that a library makes for itself has no wrapper', () => {
  expect(launchDialect({ library: 'OpenCV', entry: 'cv::remap' })).toBeUndefined();
});

test('a saving in a replay that is unlike the trace is put in the trace’s terms', () => {
  const rounds = { capturedNs: Array(12).fill(50e6), changedNs: Array(12).fill(10e6) };
  const textFor = (frameNs) =>
    unlikeTraceText({
      settings: { kernel: { traced: { frameNs } } },
      workbench: { captured: { builds: [], best: { rounds } } },
    });
  expect(textFor(10e6)).toBe('In the trace a frame took 10 ms, so the saving there may be nearer 8 ms.');
  expect(textFor(48e6)).toBeNull();
});
