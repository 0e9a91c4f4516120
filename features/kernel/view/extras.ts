import { bridge } from '~/renderer/bridge';
import type { PageExtras } from '~/renderer/page-extras';
import { acceptFile, openKernelFile } from './actions';
import { loadDraft } from './draft';

export const extras: PageExtras = {
  commands: { 'open-kernel': openKernelFile, kernel: acceptFile },
  // A page begins on the Start tab.
  async recall() {
    const kernel = await bridge.call('recallDraft', null);
    if (kernel) loadDraft(kernel);
  },
};
