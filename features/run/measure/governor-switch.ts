import { setTimeout as sleep } from 'node:timers/promises';
import { codedCause, withCause } from '~/core/diagnostics/causes';
import type { Warning } from '~/core/diagnostics/warnings';
import { DeviceError, messageOf } from '~/core/errors';
import type { GovernorChange, GovernorControl, GovernorOutcome, GovernorState } from '~/core/governor';
import { GOVERNOR_MODES, type GovernorMode, type RunSettings } from '~/core/session/schema';

/** Clocks rise at once under performance, but fall only when a governor next polls. */
export const SETTLE_MS: Record<GovernorMode, number> = { present: 150, performance: 20 };

export function modesOf({ governor }: Pick<RunSettings, 'governor'>): (GovernorMode | undefined)[] {
  return governor === 'compare' ? [...GOVERNOR_MODES] : [governor ?? undefined];
}

function asSaved({ id, label, applied, detail }: GovernorOutcome): GovernorOutcome {
  return { id, label, applied, detail };
}

/** Puts the board under the governors that a run asks for, and back. Without a governor option it only reads. */
export class GovernorSwitch {
  /** What is held in the run, or in its performance rounds. */
  outcomes: GovernorOutcome[] = [];
  current: GovernorMode | undefined;
  private before: GovernorChange = {};
  private readonly told = new Set<string>();
  private news: Warning[] = [];

  constructor(
    private readonly control: GovernorControl,
    private readonly option: RunSettings['governor'],
  ) {}

  /** Asks for authorisation before anything is measured. A comparison then begins under the present governors. */
  async open(): Promise<void> {
    const state = this.note(await this.control.state());
    this.before = state.held;
    this.outcomes = state.outcomes.map(asSaved);
    if (!this.option) return;
    this.current = 'present';
    await this.enter('performance');
    if (!this.outcomes.some(({ applied }) => applied)) {
      const why = this.outcomes.map(({ label, detail }) => `${label}: ${detail}`).join(' ');
      throw new DeviceError(
        `Cannot run under the performance governor: there is no clock that can be set. ${why}`.trim(),
      );
    }
    for (const { label, detail } of this.outcomes.filter(({ applied }) => !applied)) {
      this.news.push({ code: 'governor-not-set', label, reason: detail });
    }
    if (this.option === 'compare') await this.enter('present');
  }

  async enter(mode: GovernorMode | undefined): Promise<void> {
    if (this.current === 'performance' && !this.note(await this.control.state()).held.performance) {
      throw new DeviceError(
        'The helper that held the governors was ended, so the board is no longer under performance.',
      );
    }
    if (mode === undefined || mode === this.current) return;
    const { maliAlwaysOn, shallowIdle } = this.before;
    try {
      const state = this.note(
        await this.control.hold(mode === 'present' ? this.before : { performance: true, maliAlwaysOn, shallowIdle }),
      );
      if (mode === 'performance') this.outcomes = state.outcomes.map(asSaved);
    } catch (error) {
      throw withCause(new DeviceError(messageOf(error)), codedCause(error)); // No cell is to blame, and none can go on.
    }
    this.current = mode;
    await sleep(SETTLE_MS[mode]);
  }

  /** Reads what is held back, and gives the warnings that have not been given yet. */
  async review(): Promise<Warning[]> {
    this.note(await this.control.state());
    return this.news.splice(0);
  }

  async close(): Promise<void> {
    if (this.current === 'performance') this.note(await this.control.hold(this.before));
    this.current = undefined;
  }

  private note(state: GovernorState): GovernorState {
    for (const warning of state.warnings) {
      const key = JSON.stringify(warning);
      if (!this.told.has(key)) this.news.push(warning);
      this.told.add(key);
    }
    return state;
  }
}
