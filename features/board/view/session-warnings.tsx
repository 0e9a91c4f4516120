import type { ReactNode } from 'react';
import { isComparison } from '~/features/governor/analysis';
import { DISTURBED } from '~/features/advice/analysis/measure-fixes';
import { worded } from '~/core/diagnostics/warnings';
import type { Session } from '~/core/session/schema';
import { Notice } from '~/renderer/parts/notice';
import { useDiagnosticReader, useShared } from '~/renderer/shared-state';
import { DoctorButton } from '~/renderer/shell/doctor-button';
import { RetryRestoreButton } from '~/features/governor/view/governor-controls';
import { MeasureButton } from '~/features/advice/view/measure-button';
import { CompareButton } from '~/features/governor/view/compare-button';

const LOWEST_CLOCK = 'lowest-clock';
const FOR_THE_DOCTOR = ['environment', 'no-opencl', 'wrong-output'];

export function isAboutClocks(code: string): boolean {
  return code === LOWEST_CLOCK || code === 'already-performance' || code.startsWith('governor-');
}

/** A clock that stayed at its lowest step comes with the way to learn what that cost. */
function remedyFor(code: string, session: Session): ReactNode {
  if (code === DISTURBED.code) return <MeasureButton again />;
  if (FOR_THE_DOCTOR.includes(code)) return <DoctorButton />;
  if (code === 'governor-restore-failed') return <RetryRestoreButton />;
  return code === LOWEST_CLOCK && !isComparison(session) && <CompareButton />;
}

export function SessionWarnings({ session, shows }: { session: Session; shows(code: string): boolean }): ReactNode {
  const reader = useDiagnosticReader(session);
  const bannered = worded(
    useShared(({ governors }) => governors.warnings),
    reader,
  );
  return worded(session.warnings, reader)
    .filter(({ code, message }) => shows(code) && !bannered.some((each) => each.message === message))
    .map(({ code, message }, index) => (
      <Notice key={index} tone="warning" action={remedyFor(code, session)}>
        {message}
      </Notice>
    ));
}
