import type { ReactNode } from 'react';
import type { SharedState, ViewEntry } from '~/core/ipc';
import type { Headline } from '~/core/report/feature';
import type { MeasuredSession } from '~/core/session/schema';

/** A feature's `view` part exports a list of these as `views`. */
export interface View extends ViewEntry {
  /** Says whether the tab on show has anything for it. Only then is it in the side list. */
  fits(state: SharedState): boolean;
  /** Says whether it is on show until the user picks a view. Otherwise the first is. */
  leads?(state: SharedState): boolean;
  /** It takes the whole height, as a flex column with no padding, and does its own scrolling. */
  fills?: boolean;
  /** It follows the view with this id in the side list, whatever the order of their features. */
  after?: string;
  /** It has its own dialog named "export", which takes the place of the session's. */
  exports?: boolean;
  /** It is given all the views, for the overview to sum them up. */
  Body(props: { views: readonly View[] }): ReactNode;
  headline?(session: MeasuredSession): Headline | undefined;
}
