// What stands beside the findings, or in their place.
import type { ReactNode } from 'react';
import type { Advice } from '../analysis/finding';
import { unsaidWarnings } from '../analysis/session/restated';
import type { Session } from '~/core/session/schema';
import { Notice } from '~/renderer/parts/notice';
import { useShared } from '~/renderer/shared-state';
import { isUnbannered } from '~/renderer/shell/banners';
import { SessionWarnings } from '~/features/board/view/session-warnings';

export function UnsaidWarnings({ session, advice }: { session: Session; advice: Advice | null }): ReactNode {
  const warnings = unsaidWarnings(session, advice?.findings ?? []);
  return <SessionWarnings session={{ ...session, warnings }} shows={isUnbannered} />;
}

export function AdvisingNotice(): ReactNode {
  if (!useShared(({ phase }) => phase === 'advising')) return null;
  return (
    <Notice tone="note" title="Measuring advice">
      Possible fixes are being timed on the program’s device. The window keeps still meanwhile.
    </Notice>
  );
}
