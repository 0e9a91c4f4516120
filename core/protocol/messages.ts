// Everything that crosses between a client (command line or window) and the engine's supervisor.
import type { Board, Reading } from '../board';
import type { Survey } from '../device';
import type { Check } from '../doctor';
import type { GovernorChange, GovernorReport, GovernorState } from '../governor';
import type { Inspection, InspectionOrder } from '../kernel/inspection';
import type { Progress, SessionEvent } from '../session/events';
import type { ExperimentInfo, RunSettings } from '../session/schema';
import type { Tables } from '../session/tables';

export const PROTOCOL_VERSION = 1;

/** Each request's arguments and reply. */
export interface Requests {
  survey: { args: null; reply: Survey };
  board: { args: null; reply: Board };
  doctor: { args: null; reply: Check[] };
  /** Starts or, with null, ends a stream of `readings` events. */
  watch: { args: { intervalMs: number | null }; reply: null };
  /** Replies when the run has ended. A paced run waits at each `pause` for `resume`. */
  run: { args: { settings: RunSettings; paced: boolean }; reply: null };
  /** Builds the user's kernel in a throwaway worker, and runs nothing. */
  inspectKernel: { args: InspectionOrder; reply: Inspection };
  resume: { args: null; reply: null };
  stop: { args: null; reply: null };
  /** Makes this the whole of what the client holds, until its stream ends. Refused during a run. */
  holdGovernors: { args: GovernorChange; reply: GovernorState };
  governorState: { args: null; reply: GovernorState };
  /** Adds to a change that outlasts the client, until `restoreGovernors`. Both are refused during a run. */
  setGovernors: { args: GovernorChange; reply: GovernorReport };
  restoreGovernors: { args: null; reply: GovernorReport };
}

export type Operation = keyof Requests;
export type Request = { [Op in Operation]: { id: number; op: Op; args: Requests[Op]['args'] } }[Operation];

export type RunMessage =
  | { type: 'session'; event: SessionEvent }
  | { type: 'rows'; rows: Partial<Tables> }
  | { type: 'progress'; progress: Progress }
  /** Nothing is being timed: the moment to draw. */
  | { type: 'pause' };

export type EngineMessage =
  | { type: 'hello'; protocol: number; version: string; catalog: ExperimentInfo[] }
  | { type: 'reply'; id: number; value: unknown }
  | { type: 'failure'; id: number; kind: 'input' | 'device'; message: string }
  | { type: 'readings'; readings: Reading[] }
  | RunMessage;
