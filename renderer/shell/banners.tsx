import type { ReactNode } from 'react';
import type { DiagnosticReader } from '~/core/diagnostics/reader';
import { warningText, type Warning } from '~/core/diagnostics/warnings';
import { START_TAB } from '~/core/ipc';
import { useChoices } from '../choices';
import { RemoteBanner } from '../remote/remote-banner';
import { useDiagnosticReader, useShared } from '../shared-state';
import { Banner } from './banner';
import { DoctorButton } from './doctor-button';
import { Extras } from './extras';
import { FailureBanner } from './failure-banner';

function textOf(code: string, warnings: readonly Warning[] | undefined, reader: DiagnosticReader): string | undefined {
  const found = warnings?.find((warning) => warning.code === code);
  return found && warningText(found, reader);
}

/** Gives false for the warnings that have a banner of their own above every view. */
export function isUnbannered(code: string): boolean {
  return code !== 'cpu-fallback' && code !== 'engine-lost';
}

/** Where the machine and the session both lack the GPU, one banner and one fold serve for both. */
function CpuBanner(): ReactNode {
  const ofMachine = textOf(
    'cpu-fallback',
    useShared(({ machine }) => machine?.survey?.warnings),
    useDiagnosticReader(),
  );
  const ofSession = useShared(({ session }) =>
    textOf('cpu-fallback', session?.warnings, { remote: session?.host.remote ?? null, inWindow: true }),
  );
  const name = useShared(({ session, remote }) => (ofMachine ? (remote?.address ?? 'here') : session?.startedAt));
  const isOnStart = useShared(({ tab }) => tab === START_TAB);
  const isExplained = useChoices(({ view }) => view === 'doctor') && isOnStart;
  if (!(ofSession ?? ofMachine) || isExplained) return null;
  return (
    <Banner
      tone="loud"
      name={`cpu-fallback ${name}`}
      title={ofSession ? 'This session did not measure the GPU' : 'The GPU is out of reach'}
      action={ofMachine && <DoctorButton />}
    >
      {ofSession ?? ofMachine}
    </Banner>
  );
}

function EndedEarlyBanner(): ReactNode {
  const text = useShared(({ session }) =>
    textOf('engine-lost', session?.warnings, { remote: session?.host.remote ?? null, inWindow: true }),
  );
  const startedAt = useShared(({ session }) => session?.startedAt);
  return (
    text && (
      <Banner tone="problem" name={`engine-lost ${startedAt}`} title="Ended early" isTitleSaid>
        {text}
      </Banner>
    )
  );
}

/** Shows the notices that must be seen from every view. The latest failure comes first, so that it is never out of sight. */
export function Banners(): ReactNode {
  return (
    <section className="banners" aria-label="Notices">
      <FailureBanner />
      <CpuBanner />
      <EndedEarlyBanner />
      <RemoteBanner />
      <Extras place="banners" />
    </section>
  );
}
