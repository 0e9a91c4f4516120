import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { LostSession } from '~/core/session/lost';
import { formatDate } from '~/core/units/date';
import { bridge } from '~/renderer/bridge';
import { useIsMeasuring, useShared } from '~/renderer/shared-state';
import { Banner, useFolded } from '~/renderer/shell/banner';

/** This holds the ids of the lost sessions that the user has put off. They are offered again at the next start. */
const usePutOff = create<{ ids: string[] }>(() => ({ ids: [] }));

/** A later loss has another name, and so unfolds the offer. */
function foldName(lost: readonly LostSession[]): string {
  return `recovery ${Math.max(...lost.map(({ keptAt }) => Date.parse(keptAt)))}`;
}

export function offerRecovery(): void {
  useFolded.setState(({ form }) => ({ form: form.filter((name) => name !== foldName(useShared.getState().lost)) }));
  usePutOff.setState({ ids: [] });
}

function described({ kind, subject, destination, keptAt }: LostSession): string {
  const name = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
  const what = {
    run: `A run on ${subject || 'no device'}`,
    trace: `A trace of ${name(subject)}`,
    file: `Changes to ${name(destination ?? subject)}`,
  };
  return `${what[kind]}, ${formatDate(keptAt, 'local')}`;
}

function LostRow({ lost, isOnly }: { lost: LostSession; isOnly: boolean }): ReactNode {
  return (
    <div className="row" role="group" aria-label={described(lost)}>
      <button className={isOnly ? 'primary' : undefined} onClick={() => void bridge.call('recover', { id: lost.id })}>
        Recover
      </button>
      <button onClick={() => void bridge.call('discardLost', { id: lost.id })}>Discard…</button>
      <p>{described(lost)}</p>
    </div>
  );
}

export function RecoveryOffer(): ReactNode {
  const all = useShared(({ lost }) => lost);
  const putOff = usePutOff(({ ids }) => ids);
  // A new loss brings back those that were put off, since "Recover all" takes them too.
  if (useIsMeasuring() || all.every(({ id }) => putOff.includes(id))) return null;
  const actions = (
    <>
      {all.length > 1 && (
        <button className="primary" onClick={() => void bridge.call('recoverAll', null)}>
          Recover all
        </button>
      )}
      <button
        title="It stays under File > Recover Unsaved Work"
        onClick={() => usePutOff.setState({ ids: all.map(({ id }) => id) })}
      >
        Later
      </button>
    </>
  );
  const rows = all.map((lost) => <LostRow key={lost.id} lost={lost} isOnly={all.length === 1} />);
  return (
    <section className="banner-group" aria-label="Unsaved work">
      <Banner
        tone="warning"
        name={foldName(all)}
        title="clgauge ended with unsaved work"
        action={actions}
        details={rows}
      >
        It is kept until you save or discard it.
      </Banner>
    </section>
  );
}
