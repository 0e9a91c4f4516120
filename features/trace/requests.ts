import * as z from 'zod';
import { none, nothing, type RequestTable } from '~/core/protocol/requests';
import { trusted } from '~/core/rpc';
import type { Caption } from '~/core/session/caption';
import type { Room } from '~/core/session/trace/costs';
import { pausedProgramSchema } from '~/core/session/trace/launch';
import type { ExampleMode, OutputStream, ProgramExit, TracePlan } from '~/core/session/trace/launch';
import { resolvedSchema, type Unresolved } from '~/core/session/trace/sites';
import { foundSourcesSchema, type WantedSources } from '~/features/replay/analysis/build/sources';

/** What is to become of a recording, for whoever has to recover it. */
export interface Keeping {
  /** The absolute path that it is going to be saved at. */
  destination: string;
  /** What the session is going to be given once it ends. */
  caption: Caption;
}

export interface TraceRequest {
  plan: TracePlan;
  /** When records are sent: as they come, a little every few seconds against the loss of the board, or at the end. */
  pace: 'live' | 'trickle' | 'afterwards';
  /** What the client can analyse and save. The recording ends there. */
  room: Room;
  /** Null for a client on another machine. `owner` names its process, which shares the file of records. */
  local: ({ owner: string } & Partial<Keeping>) | null;
  /** A client on the same machine is then sent `start`, and answers with `programStarted` and `programEnded`. */
  clientStarts: boolean;
  /** A client on another machine is then the program's stdin, stdout and stderr. */
  carriesStreams: boolean;
}

const text = z.string();

export const requests = {
  /** Sends `recorded` after the last record, and replies once a program that the supervisor started has ended too. */
  trace: {
    args: trusted<TraceRequest>(),
    reply: nothing,
    mayNeedRoot: ({ plan }: TraceRequest) => Boolean(plan.governor),
  },
  programStarted: {
    args: trusted<{ pid: number; launcherPid: number; originNs: string } | { failure: string }>(),
    reply: nothing,
  },
  programEnded: { args: trusted<ProgramExit>(), reply: nothing },
  // These four are for a client that carries the program's streams.
  endInput: { args: none, reply: nothing },
  outputTaken: { args: trusted<{ stream: OutputStream; count: number }>(), reply: nothing },
  closeOutput: { args: trusted<{ stream: OutputStream }>(), reply: nothing },
  signalProgram: { args: trusted<{ signal: string; toGroup: boolean }>(), reply: nothing },
  /** Deletes the last trace's records, which the client no longer needs. Otherwise they stay, to be recovered. */
  discardRecords: { args: none, reply: nothing },
  /** Looks return addresses up in the files of the supervisor's machine. */
  resolveAddresses: { args: trusted<Unresolved>(), reply: resolvedSchema },
  /** Reads the headers and the libraries' caches that a capture's programs came from. */
  findSources: { args: trusted<WantedSources>(), reply: foundSourcesSchema },
  pausedPrograms: { args: none, reply: z.array(pausedProgramSchema) },
  examples: { args: none, reply: z.array(z.object({ name: text, title: text, slow: text, fixed: text })) },
  /** Compiles an example unless that is done already, and gives the command that runs it. */
  buildExample: { args: trusted<{ name: string; mode: ExampleMode }>(), reply: z.array(text) },
} satisfies RequestTable;

declare module '~/core/protocol/requests' {
  interface RequestTables {
    trace: typeof requests;
  }
}
