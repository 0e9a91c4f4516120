import { InputError } from '~/core/errors';
import type { Service, Supervisor } from '~/engine/supervisor/service';
import type { requests } from '../requests';
import { ReplayStage } from './stage';

export function serve(supervisor: Supervisor): Service<typeof requests> {
  let open: { stage: ReplayStage; end(): void } | undefined;
  let job: Promise<void> | undefined;
  const stage = (): ReplayStage => {
    if (!open) throw new InputError('No player is open.');
    return open.stage;
  };
  return {
    handlers: {
      openPlayer: (setup) =>
        new Promise((resolve, reject) => {
          const started = supervisor.job(async (signal) => {
            const opening = new ReplayStage(supervisor, setup, signal);
            try {
              const session = await opening.open();
              job = started;
              await new Promise<void>((end) => {
                open = { stage: opening, end };
                if (supervisor.gone.aborted) end();
                resolve(session);
              });
            } finally {
              open = undefined;
              await opening.close();
            }
          });
          started.catch(reject);
        }),
      async closePlayer() {
        const warnings = await stage().governors.review().finally(open?.end);
        await job;
        return warnings;
      },
      storeContents(pieces) {
        for (const { contents, at, text } of pieces) stage().store.add(contents, at, Buffer.from(text, 'base64'));
      },
      defineVariant: ({ id, adapts, text }) => void stage().variants.set(id, { id, adapts, frame: JSON.parse(text) }),
      dropVariant: ({ id }) => stage().drop(id),
      enterGovernor: (mode) => stage().governors.enter(mode),
      prepareVariant: (args) => stage().prepare(args),
      checkVariant: (args) =>
        stage().ask(args.reference === undefined ? [args.id] : [args.id, args.reference], (worker, ...limit) =>
          worker.call('checkFrame', args, ...limit),
        ),
      timeVariant: (args) => stage().time(args),
      timeVariantLaunch: (args) =>
        stage().ask([args.id], (worker, ...limit) => worker.call('timeLaunch', args, ...limit)),
      readVariantMemory: (args) =>
        stage().ask([args.id], (worker, ...limit) => worker.call('readMemory', args, ...limit)),
    },
    close: () => open?.end(),
  };
}
