import type { ReactNode } from 'react';
import { bridge } from '../bridge';
import { Commands } from '../parts/commands';
import { useShared } from '../shared-state';
import { Banner } from './banner';
import { DoctorButton } from './doctor-button';

/** A refusal gives commands to run by hand, and others to undo them. They are kept apart, so that no paste runs both. */
export function FailureBanner(): ReactNode {
  const failure = useShared((state) => state.failure);
  if (!failure) return null;
  const { title, message, blocks, remedy } = failure;
  const actions = (
    <>
      {remedy === 'doctor' && <DoctorButton />}
      <button onClick={() => void bridge.call('dismiss', null)}>Dismiss</button>
    </>
  );
  const details = blocks?.map(({ caption, commands }, index) => (
    <Commands key={index} caption={caption} text={commands.join('\n')} />
  ));
  return (
    <Banner key={title + message} tone="problem" title={title} action={actions} details={details}>
      {message}
    </Banner>
  );
}
