// A worker that also has the replays. A run starts many workers, and each would compile these and their schemas in vain.
import { serveSupervisor } from '../worker/serve';
import { replayVariant } from './replays';

serveSupervisor(replayVariant);
