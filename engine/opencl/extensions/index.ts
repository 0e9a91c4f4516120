import type { Context } from '../context';
import { recordLaunches } from './command-buffer';
import { openDeviceQueue } from './device-queue';
import { allocateDmaBuf } from './dma-buf';
import { importHost, prepareHostImports, prepareImports } from './imports';
import { Scope } from './scope';

/** What a device may offer beyond the core calls. Experiments reach it through their bench, and so never load koffi. */
export class Extensions {
  private readonly scope: Scope;

  constructor(context: Context, onClose: (cleanUp: () => void) => void) {
    this.scope = new Scope(context, onClose);
  }

  readonly recordLaunches = this.scoped(recordLaunches);
  readonly openDeviceQueue = this.scoped(openDeviceQueue);
  readonly allocateDmaBuf = this.scoped(allocateDmaBuf);
  readonly importHost = this.scoped(importHost);
  readonly prepareHostImports = this.scoped(prepareHostImports);
  readonly prepareImports = this.scoped(prepareImports);

  private scoped<Args extends unknown[], Value>(use: (scope: Scope, ...args: Args) => Value): (...args: Args) => Value {
    return (...args) => use(this.scope, ...args);
  }
}
