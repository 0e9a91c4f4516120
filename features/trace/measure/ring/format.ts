// The reader's copy of `struct ring` in tracer/format.h, which explains each name.

export const RING_MAGIC = 0x32676c63;
export const MAX_BLOCKS = 2048;
export const BLOCK_BYTES = 8192;
export const SPARED_DRIVERS_BYTES = 1024;

/** The offsets of its 32-bit fields. */
export const FIELD = {
  magic: 0,
  deviceTimes: 4,
  blockCount: 8,
  keepsObjects: 12,
  window: 16,
  stop: 20,
  confined: 32,
  loads: 36,
  libraries: 40,
  unreadWindow: 44,
  exitedWith: 48,
  killedBy: 52,
  captureKib: 56,
  captureFlags: 60,
  drainedMs: 64,
  limitBlocks: 68,
  grantedBlocks: 72,
  touchedBlocks: 76,
  streams: 128,
  usedBlocks: 132,
  capturedKib: 144,
} as const;

/** The offsets of the rest. */
export const OFFSET = {
  closesNs: 24,
  dropped: 136,
  runningPids: 192,
  states: 32960,
  sparedDrivers: 164032,
  blocks: 167936,
} as const;

export const CAPTURES = { opening: 1, outer: 2 } as const;

export const STATE = { bytes: 64, words: 0xffff, closed: 1 << 17 } as const;
export const BLOCK = { window: 0, stream: 4, firstWord: 8, words: 16 } as const;
