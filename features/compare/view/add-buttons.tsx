// The ways to bring a session into the comparison.
import type { ReactNode } from 'react';
import type { TabEntry } from '~/core/ipc';
import { bridge } from '~/renderer/bridge';
import { useIsMeasuring, useShared } from '~/renderer/shared-state';
import { closeDialog, Dialog, DialogForm, openDialog } from '~/renderer/shell/dialog';
import { EMPTY_SET, MAX_COMPARED } from '../analysis/comparison-set';

const DIALOG = 'compare-with';

/** There is a button for files, and one for each open tab that is not in the comparison. */
export function AddButtons(): ReactNode {
  const { sessions, tabs: added } = useShared(({ comparisonSet }) => comparisonSet ?? EMPTY_SET);
  const tabs = useShared((state) => state.tabs).filter(({ id }) => !added.includes(id));
  const isFull = sessions.length === MAX_COMPARED;
  // Reading a file would disturb what is being timed.
  const disabled = useIsMeasuring() || isFull;
  const why = isFull ? `The comparison holds at most ${MAX_COMPARED} sessions` : undefined;
  return (
    <div className="compare-add">
      <button disabled={disabled} title={why} onClick={() => void bridge.call('compareFiles', null)}>
        Add files…
      </button>
      {tabs.map(({ id, name }) => (
        <button
          key={id}
          disabled={disabled}
          title={why ?? name}
          onClick={() => void bridge.call('compareTabs', { ids: [id], isPair: false })}
        >
          Add {name}
        </button>
      ))}
    </div>
  );
}

export function openCompareWith(): void {
  openDialog(DIALOG);
}

export function CompareWithButton(): ReactNode {
  const [hasOthers, isMeasuring] = [useShared(({ tabs }) => tabs.length > 1), useIsMeasuring()];
  return (
    hasOthers && (
      <button className="small" disabled={isMeasuring} onClick={openCompareWith}>
        Compare with…
      </button>
    )
  );
}

function Choices(): ReactNode {
  const [shown, tabs] = [useShared(({ tab }) => tab), useShared((state) => state.tabs)];
  const compare = async (other?: TabEntry): Promise<void> => {
    closeDialog(DIALOG);
    await bridge.call('compareTabs', { ids: other ? [other.id, shown] : [shown], isPair: other !== undefined });
    if (!other) await bridge.call('compareFiles', null);
  };
  return (
    <DialogForm onSubmit={() => {}}>
      <div className="compare-with">
        {tabs
          .filter(({ id }) => id !== shown)
          .map((tab) => (
            <button key={tab.id} type="button" onClick={() => void compare(tab)}>
              {tab.name}
            </button>
          ))}
        <button type="button" onClick={() => void compare()}>
          A file…
        </button>
      </div>
    </DialogForm>
  );
}

export function CompareWithDialog(): ReactNode {
  return (
    <Dialog name={DIALOG} title="Compare with" className="narrow" isOfTab>
      <Choices />
    </Dialog>
  );
}
