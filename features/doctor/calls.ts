import type { CallTable } from '~/core/ipc';
import { driverSettingsSchema } from '~/core/doctor';
import { trusted } from '~/core/rpc';
import { plainCall } from '~/core/window-calls';
import type { Examination } from './requests';

export const calls = {
  /** Turns to the Doctor view, and checks the machine. */
  showDoctor: plainCall,
  /** Checks the machine. */
  examine: plainCall,
  /** Remembers these settings for the machine, and then looks for its devices and checks it again. */
  examineAgain: { args: driverSettingsSchema, reply: trusted() },
  saveBundle: plainCall,
} satisfies CallTable;

declare module '~/core/ipc' {
  interface CallTables {
    doctor: typeof calls;
  }
  interface SharedState {
    /** What the doctor last found on the machine that is measured now. */
    examination?: Examination | null;
  }
}
