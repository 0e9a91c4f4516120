import type * as z from 'zod';
import type { Capture } from './captured';
import type { sessionEventSchema } from './event-schema';
import type { AnnouncedSession, MeasuredSession, Result, Session } from './schema';
import type { Tables } from './tables';
import type { TraceData } from './trace';

/** A whole session: what session.json holds, and the bulk tables beside it. */
export interface Recording<Kind extends Session = Session> {
  session: Kind;
  tables: Tables;
  /** Present if the session has a trace, and its tables were asked for. */
  trace?: TraceData;
  /** A captured frame that is in memory. That of an opened session stays in `captureFile` until `loadCapture` reads it. */
  capture?: Capture;
  /** The checksum tells whether the file at that path still holds this capture. */
  captureFile?: { path: string; checksum: number };
}

/** How a run is expected to go on. */
export interface Outlook {
  elapsedNs: number;
  /** The time that each experiment still needs, the running one first. */
  ahead: { experiment: string; ns: number }[];
  /** This is how long the stage under way goes without a pause, if that is by design. */
  stillNs?: number | undefined;
}

export interface Progress {
  /** 0 to 1. */
  fraction: number;
  /** What is being measured, such as "alloc 4 MiB". */
  label: string;
  /** A log has one line for all the steps of an activity, such as "alloc". By default it is the label. */
  activity?: string;
  /** A run's experiments give the time since it began. */
  elapsedNs?: number;
  /** The figures of the stage under way, from its rounds so far. They are only for drawing, and are in no session. */
  provisional?: Result[];
  /** The window adds this to a run's progress. */
  outlook?: Outlook;
}

/** How a run builds its session, step by step. */
export type SessionEvent = z.infer<typeof sessionEventSchema>;

/** Gives the session after an event, and leaves the one before it untouched. */
export function applyEvent(session: AnnouncedSession | null, event: SessionEvent): AnnouncedSession {
  if (event.type === 'started') return event.session;
  if (!session) throw new Error(`The event "${event.type}" came before the run had started.`);
  switch (event.type) {
    case 'cells':
      if (session.kind === 'trace') throw new Error('A trace has no cells.');
      return {
        ...session,
        results: [...session.results, ...event.results],
        skipped: [...session.skipped, ...event.skipped],
        comparisons: [...session.comparisons, ...(event.comparisons ?? [])],
        energy: [...session.energy, ...(event.energy ?? [])],
        kernels: [...session.kernels, ...(event.kernels ?? [])],
        durationNs: event.elapsedNs,
      };
    case 'timestamps':
      // What only the probe can tell outlasts a later count of the launches.
      return { ...session, timestamps: { ...session.timestamps, ...event.timestamps } };
    case 'workbench':
      if (session.kind === 'trace') throw new Error('A trace has no sweep.');
      return {
        ...session,
        kind: 'sweep',
        workbench: event.workbench,
        ...(event.otherWorkbenches && { otherWorkbenches: event.otherWorkbenches }),
        ...(event.together && { together: event.together }),
      };
    case 'warning':
      return { ...session, warnings: [...session.warnings, event.warning] };
    case 'finished':
      return { ...session, status: event.status, durationNs: event.elapsedNs };
  }
}

/** Does what `applyEvent` does, where the engine was asked for a run or a sweep. */
export function applyRunEvent(session: MeasuredSession | null, event: SessionEvent): MeasuredSession {
  const next = applyEvent(session, event);
  if (next.kind === 'trace') throw new Error('A trace started where a run was expected.');
  return next;
}

export function leftNs({ ahead }: Pick<Outlook, 'ahead'>): number {
  return ahead.reduce((sum, { ns }) => sum + ns, 0);
}
