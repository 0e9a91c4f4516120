// The spool's file `control`: `struct control` of tracer/format.h.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEVICE_TIMES, type TraceSettings } from '../../core/trace/launch';
import { FORMAT_MAGIC, MAX_STREAMS } from '../../core/trace/records/format';

/** Offsets. Each stream's state has a line to itself, after the first line. */
export const CONTROL = {
  magic: 0,
  deviceTimes: 4,
  limit: 8,
  stop: 16,
  streams: 20,
  dropped: 32,
  loads: 40,
  libraries: 44,
};
export const STREAM_STATE = { committedWords: 0, runningPid: 4 };
export const LINE_BYTES = 64;

export function controlPath(folder: string): string {
  return join(folder, 'control');
}

/** Every byte is written, so that the disk has room for it when the tracer writes through its mapping. */
export function writeControl(folder: string, settings: Pick<TraceSettings, 'deviceTimes' | 'limitBytes'>): void {
  const control = Buffer.alloc((1 + MAX_STREAMS) * LINE_BYTES);
  control.writeUInt32LE(FORMAT_MAGIC, CONTROL.magic);
  control.writeUInt32LE(DEVICE_TIMES.indexOf(settings.deviceTimes), CONTROL.deviceTimes);
  control.writeBigUInt64LE(BigInt(Math.floor(Math.min(settings.limitBytes, Number.MAX_SAFE_INTEGER))), CONTROL.limit);
  writeFileSync(controlPath(folder), control, { mode: 0o600 });
}
