import './replay.css';
import { showSource } from '~/features/source/view/store';
import type { PageExtras } from '~/renderer/page-extras';
import { openReplayForm } from './actions';
import { ReplayDialog } from './replay-dialog';

export const extras: PageExtras = { dialogs: [ReplayDialog], commands: { replay: openReplayForm, site: showSource } };
