import type { Command } from 'commander';
import { addMarkers } from './markers';
import { addRecord } from './record';
import { addTrace } from './trace';

export function addCommands(program: Command): void {
  addTrace(program);
  addRecord(program);
  addMarkers(program);
}
