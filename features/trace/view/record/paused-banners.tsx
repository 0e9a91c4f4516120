import type { ReactNode } from 'react';
import { bridge } from '~/renderer/bridge';
import { useShared } from '~/renderer/shared-state';
import { Banner } from '~/renderer/shell/banner';
import { useCanTrace } from '../launch/store';
import { openRecordForm } from './store';

/** A program that this window has started runs on between recordings, and must not be forgotten. */
export function PausedBanners(): ReactNode {
  const programs = useShared(({ startedPaused }) => startedPaused);
  const address = useShared(({ remote }) => remote?.address ?? null);
  const canTrace = useCanTrace();
  return programs?.map(({ id, name, board }) => {
    const actions = (
      <>
        <button disabled={!canTrace || board !== address} onClick={() => openRecordForm()}>
          Record…
        </button>
        <button disabled={!canTrace} onClick={() => void bridge.call('endPaused', { id })}>
          End it
        </button>
      </>
    );
    return (
      <Banner key={id} tone="note" title={`${name} is running${board ? ` on ${board}` : ''}`} action={actions}>
        It shares the machine with whatever else you measure, and ends when you quit.
      </Banner>
    );
  });
}
