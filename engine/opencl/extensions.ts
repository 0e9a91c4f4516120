import type { Context } from './context';

/** What lies beyond core OpenCL, for experiments, which must not load the binding themselves. */
export class Extensions {
  constructor(
    readonly context: Context,
    readonly onClose: (cleanUp: () => void) => void,
  ) {}
}
