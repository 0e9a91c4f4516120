import type { ReactNode } from 'react';
import { Notice } from '~/renderer/parts/notice';
import { useShared } from '~/renderer/shared-state';

export function AdvisingNotice(): ReactNode {
  if (!useShared(({ phase }) => phase === 'advising')) return null;
  return (
    <Notice tone="note" title="Measuring advice">
      Possible fixes are being timed on the program’s device. The window keeps still meanwhile.
    </Notice>
  );
}
