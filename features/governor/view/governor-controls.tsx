import type { ReactNode } from 'react';
import type { Domain } from '~/core/board';
import { isGovernable, suitsDomain, type GovernorChange } from '~/core/governor';
import { governorObstacle } from '~/core/ipc';
import { bridge } from '~/renderer/bridge';
import { useShared } from '~/renderer/shared-state';

/** Builds on a change that is still being made, so that quick edits do not undo each other. */
export function editHold(edit: (held: GovernorChange) => GovernorChange): void {
  const { pending, governors } = useShared.getState();
  void bridge.call('hold', edit(pending?.change ?? governors.held));
}

/** Null takes the choice back. */
function pick(id: string, name: string | null): void {
  editHold((held) => {
    const others = Object.entries(held.governors ?? {}).filter(([other]) => other !== id);
    return { ...held, governors: Object.fromEntries(name === null ? others : [...others, [id, name]]) };
  });
}

function hasChoice(domain: Domain): boolean {
  return isGovernable(domain) && domain.governor !== null && (domain.governors?.length ?? 0) > 1;
}

/** Shows the governor in force, whoever set it. */
function GovernorChoice({ domain }: { domain: Domain }): ReactNode {
  const { id, label, governor, governors } = domain;
  const asked = useShared(({ pending }) => pending?.change.governors?.[id]);
  const chosen = useShared((state) => state.governors.held.governors?.[id] !== undefined);
  const outcome = useShared((state) => state.governors.outcomes.find((each) => each.id === id));
  const obstacle = useShared(governorObstacle);
  const names = new Set([...(governors ?? []).filter((name) => suitsDomain(name, domain)), governor ?? '']);
  return (
    <span className="governor-choice">
      <select
        aria-label={`Governor of ${label}`}
        className={outcome?.applied ? 'held' : undefined}
        value={asked ?? governor ?? ''}
        disabled={obstacle !== null}
        title={obstacle ?? outcome?.detail}
        onChange={({ target }) => pick(id, target.value)}
      >
        {[...names].map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
      {chosen && (
        <button aria-label={`Undo the choice for ${label}`} disabled={obstacle !== null} onClick={() => pick(id, null)}>
          Undo
        </button>
      )}
    </span>
  );
}

/** A clock may be pinned by other means than its governor, which is then said beside it. */
export function LiveGovernor({ domain, plain }: { domain: Domain; plain: ReactNode }): ReactNode {
  const done = useShared(({ governors }) => governors.outcomes.find(({ id, applied }) => id === domain.id && applied));
  const means = done?.setting;
  const isGovernor = means === undefined || means === domain.governor || domain.governors?.includes(means);
  return (
    <>
      {hasChoice(domain) ? <GovernorChoice domain={domain} /> : plain}
      {!isGovernor && <span className="hint means">{means}</span>}
    </>
  );
}

export function RestoreButton(): ReactNode {
  const holds = useShared(({ governors }) => Object.keys(governors.held).length > 0);
  const obstacle = useShared(governorObstacle);
  return (
    <span className="row">
      <span className="hint">{obstacle ?? 'What you change here is put back when you quit.'}</span>
      <button disabled={!holds || obstacle !== null} onClick={() => editHold(() => ({}))}>
        Put back now
      </button>
    </span>
  );
}

export function RetryRestoreButton(): ReactNode {
  const obstacle = useShared(governorObstacle);
  return (
    <button
      disabled={obstacle !== null}
      title={obstacle ?? undefined}
      onClick={() => void bridge.call('restoreSaved', null)}
    >
      Put it back
    </button>
  );
}
