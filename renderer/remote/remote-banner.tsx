import type { ReactNode } from 'react';
import { canChangeMachine } from '~/core/ipc';
import { bridge } from '../bridge';
import { useShared } from '../shared-state';
import { Banner } from '../shell/banner';

/** This is shown while a board is chosen and not connected. */
export function RemoteBanner(): ReactNode {
  const remote = useShared((state) => state.remote);
  const isFree = useShared(canChangeMachine);
  const warnings = useShared(({ session }) => session?.warnings);
  if (!remote || remote.status === 'connected') return null;
  const { address, status, detail } = remote;
  if (status === 'connecting') {
    const cancel = <button onClick={() => void bridge.call('cancelConnecting', null)}>Cancel</button>;
    return (
      <Banner key="connecting" tone="note" title={`Connecting to ${address}`} action={cancel}>
        {detail}
      </Banner>
    );
  }
  const actions = (
    <>
      <button disabled={!isFree} onClick={() => void bridge.call('connect', { address })}>
        Reconnect
      </button>
      <button disabled={!isFree} onClick={() => void bridge.call('disconnect', null)}>
        Use this computer
      </button>
    </>
  );
  // A session that was cut short has a banner that says why.
  const isTold =
    detail === '' ||
    warnings?.some((each) => each.code === 'engine-lost' && 'reason' in each && each.reason === detail);
  return (
    <Banner key={detail} tone={detail ? 'problem' : 'warning'} title="Not connected" action={actions}>
      {isTold ? `Nothing can be measured on ${address} until you reconnect.` : detail}
    </Banner>
  );
}
