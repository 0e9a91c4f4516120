import { create } from 'zustand';
import { mustKeepStill } from '~/core/ipc';
import { useShared } from './shared-state';
import { keepPerTab } from './tab-state';

/** A choice is what the user has picked to look at, by name, such as "alloc-size". It belongs to the tab. */
type Choices = Record<string, string | number | undefined>;

/** A hung driver brings no pause, and the window must still answer. */
const WAIT_LIMIT_MS = 1500;

export const useChoices = create<Choices>(() => ({}));
let waiting: Choices | null = null;
let limit: number | undefined;
let forNextRun: Choices = {};
let kept: Choices = {};

keepPerTab(useChoices, () => (useShared.getState().origin?.source === 'run' ? { ...kept, ...forNextRun } : {}));
useShared.subscribe(({ phase, tab }, before) => {
  if (tab !== before.tab) waiting = null;
  if (phase === 'idle' && before.phase !== 'idle') forNextRun = {};
});

/** Makes the first choices of the tab that the measurement about to be asked for will open. */
export function chooseForNextRun(choices: Choices): void {
  forNextRun = choices;
}

/** Lets a measurement's tab begin with these choices, until the function that this gives is called. */
export function keepForNextRun(choices: Choices): () => void {
  kept = choices;
  return () => void (kept === choices && (kept = {}));
}

/** During a run a choice waits for the next pause, since drawing a chart would disturb the case being timed. */
export function choose(choices: Choices): void {
  if (!mustKeepStill(useShared.getState())) return useChoices.setState(choices);
  if (!waiting) limit = window.setTimeout(applyWaitingChoices, WAIT_LIMIT_MS);
  waiting = { ...waiting, ...choices };
}

export function applyWaitingChoices(): void {
  window.clearTimeout(limit);
  if (waiting) useChoices.setState(waiting);
  waiting = null;
}

/** Gives the user's pick if it is among the options, else the fallback. */
export function useChoice<Value extends string | number>(
  name: string,
  options: readonly Value[],
  fallback: Value,
): [Value, (value: Value) => void] {
  const picked = useChoices((choices) => choices[name]);
  return [options.find((option) => option === picked) ?? fallback, (value) => choose({ [name]: value })];
}
