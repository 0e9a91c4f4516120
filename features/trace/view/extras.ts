import type { PageExtras } from '~/renderer/page-extras';
import { LaunchDialog } from './launch/launch-dialog';
import { openLaunchForm, openRelaunchForm, useLaunch } from './launch/store';
import { PausedBanners } from './record/paused-banners';
import { RecordDialog } from './record/record-dialog';
import { openRecordForm, openRerecordForm } from './record/store';

export const extras: PageExtras = {
  dialogs: [LaunchDialog, RecordDialog],
  commands: {
    trace: openLaunchForm,
    relaunch: openRelaunchForm,
    record: openRecordForm,
    rerecord: openRerecordForm,
  },
  banners: [PausedBanners],
  forms: { launch: useLaunch },
};
