// The main process keeps the forms, for the next page after a crash and for the next start.
import type { StoreApi } from 'zustand';
import type { Forms } from '~/core/forms';
import { PAGE_EXTRAS } from '~/features/page-extras';
import { bridge } from './bridge';
import { useSettings } from './settings/store';
import { useFolded } from './shell/banner';

const STORES = Object.entries<StoreApi<{ form: unknown }>>(
  Object.assign({ run: useSettings, folded: useFolded }, ...PAGE_EXTRAS.map(({ forms }) => forms)),
);

function remember(): void {
  const forms = Object.fromEntries(STORES.map(([name, store]) => [name, store.getState().form]));
  void bridge.call('rememberForms', { ...forms, device: useSettings.getState().device } as Forms);
}

export async function recall(): Promise<void> {
  const [forms] = await Promise.all([bridge.call('recallForms', null), ...PAGE_EXTRAS.map((each) => each.recall?.())]);
  useSettings.setState({ device: forms.device });
  for (const [name, store] of STORES) {
    store.setState({ form: forms[name as keyof Forms] });
    store.subscribe(remember);
  }
}
