import { serveSupervisor } from './serve';

serveSupervisor();
