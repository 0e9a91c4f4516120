import type { Service, Supervisor } from '~/engine/supervisor/service';
import { governorsOf } from '~/features/governor/measure/serve';
import type { RecordsFile } from '~/features/recovery/measure/records-file';
import type { requests } from '../requests';
import { CarriedStreams } from './program/carried-streams';
import { ClientProgram } from './program/started-by-client';
import { buildExample, EXAMPLES } from './examples';
import { listPaused } from './program/paused';
import { resolveAddresses } from './symbols';
import { trace, type TraceContext } from './trace-job';

export function serve(supervisor: Supervisor): Service<typeof requests> {
  const { send, drained, gone } = supervisor;
  let program: ClientProgram | null = null;
  let records: RecordsFile | null = null;
  let streams: CarriedStreams | null = null;
  const keep = (file: RecordsFile): void => void (records = file);
  const byClient: TraceContext['startByClient'] = (invocation) => {
    program = new ClientProgram();
    send({ type: 'start', invocation });
    return program.started;
  };
  return {
    handlers: {
      trace: (request) =>
        supervisor.job((signal) =>
          trace(request, {
            hosting: supervisor.hosting,
            governors: governorsOf(supervisor),
            client: { send, drained, keep, signal, gone },
            startByClient: request.clientStarts ? byClient : null,
            streams: (streams = request.carriesStreams ? new CarriedStreams(send) : null),
          }),
        ),
      programStarted: (news) => program?.onStart(news),
      programEnded: (exit) => program?.onEnd(exit),
      endInput: () => streams?.endInput(),
      outputTaken: ({ stream, count }) => streams?.taken(stream, count),
      closeOutput: ({ stream }) => streams?.closeOutput(stream),
      signalProgram: ({ signal, toGroup }) => streams?.signal(signal as NodeJS.Signals, toGroup),
      discardRecords: () => records?.remove(),
      resolveAddresses: (unresolved) => resolveAddresses(unresolved),
      findSources: async (wanted) => (await import('~/features/replay/measure/sources')).findSources(wanted),
      pausedPrograms: listPaused,
      examples: () => [...EXAMPLES],
      buildExample: ({ name, mode }) => buildExample(name, mode, supervisor.hosting.distDir),
    },
    onInput: (bytes) => streams?.write(bytes),
    close: () => void program?.abandon(),
  };
}
