// A worker that plays captured frames. A run starts many workers, and each would compile this in vain.
import { serveSupervisor } from '~/engine/worker/serve';
import { handlers } from './worker/handlers';

declare module '~/engine/worker/calls' {
  interface WorkerHandlers {
    replay: typeof handlers;
  }
}

serveSupervisor([handlers]);
