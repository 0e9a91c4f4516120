import type { PageExtras } from '~/renderer/page-extras';
import { CompareWithDialog, openCompareWith } from './add-buttons';
import { showCompare } from './store';

export const extras: PageExtras = {
  dialogs: [CompareWithDialog],
  commands: { 'compare-with': openCompareWith, 'show-set': () => showCompare('set') },
};
