import { openedDevice } from '~/engine/worker/calls';
import { askBranches } from '~/features/kernel/measure/ask-compiler';
import type { BranchQuestion } from '../requests';

export const handlers = {
  takenBranches: ({ lines, options }: BranchQuestion) => [
    ...askBranches(openedDevice().handles.context, lines, options),
  ],
};

declare module '~/engine/worker/calls' {
  interface WorkerHandlers {
    tune: typeof handlers;
  }
}
