// The worker's calls for the user's kernel. KernelHarness says what each does.
import { closedAtEnd, openedDevice } from '~/engine/worker/calls';
import { compile, type BuildRequest } from './compile';
import { timeCopy, type CopyRequest } from './copy';
import { KernelHarness } from './harness';
import type { Recipe } from './source';

let harness: KernelHarness | undefined;

/** Gives one of the harness's methods as a handler. */
function method<Name extends keyof KernelHarness>(name: Name): KernelHarness[Name] {
  const call = (args: never): unknown =>
    (harness ??= closedAtEnd(new KernelHarness(openedDevice().handles)))[name](args);
  return call as KernelHarness[Name];
}

export const handlers = {
  buildKernel: (request: BuildRequest) => compile(openedDevice().handles.context, request),
  compileOnly: ({ text, options }: Recipe) => Boolean(openedDevice().handles.context.compile(text, options).program),
  loadKernel: method('load'),
  checkBounds: method('checkBounds'),
  forecastKernel: method('forecast'),
  findFarOverruns: method('findFarOverruns'),
  findWork: method('findWork'),
  launchKernel: method('tryLaunch'),
  examineKernel: method('examine'),
  findPerGroup: method('findPerGroup'),
  findRead: method('findRead'),
  adoptKernel: method('adopt'),
  checkKernel: method('check'),
  compareKernel: method('compare'),
  timeCopy: (request: CopyRequest) => timeCopy(openedDevice().handles, request),
  timeKernel: method('time'),
};

declare module '~/engine/worker/calls' {
  interface WorkerHandlers {
    kernel: typeof handlers;
  }
}
