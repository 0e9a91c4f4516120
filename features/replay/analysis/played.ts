// What passes between a player and the worker that plays its frames.
import type { GroupLimits } from '~/core/device';
import type { CapturedFrame } from '~/core/session/captured';
import type { StepOf } from '~/core/session/captured/steps';

export type { Difference, Mismatch, OutputCheck } from '~/core/session/replay';

export const REFUSALS = ['failed', 'hung', 'unsupported', 'limit', 'stopped'] as const;

/** Why a variant could not be played. */
export interface Refusal {
  refused: (typeof REFUSALS)[number];
  reason: string;
}

export function isRefusal(reply: unknown): reply is Refusal {
  return typeof reply === 'object' && reply !== null && 'refused' in reply;
}

/** A frame to play. With `adapts`, what the device cannot take is changed where it can be, and is not refused. */
export interface Variant {
  id: number;
  frame: CapturedFrame;
  adapts: boolean;
}

export interface Prepared {
  /** What had to be changed for this device, as sentences. */
  adaptations: string[];
  kernels: { object: number; limits: GroupLimits; preferredMultiple: number }[];
}

export type LaunchChange = Partial<Pick<StepOf<'launch'>, 'global' | 'local' | 'offset' | 'args'>>;

/** The most bytes of contents that one message carries. */
export const PIECE_BYTES = 4 * 2 ** 20;
