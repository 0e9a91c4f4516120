import * as z from 'zod';
import { DRIVER_SETTINGS, type DriverSetting } from './driver-settings';

const driverSettingSchema = z.enum(Object.keys(DRIVER_SETTINGS) as DriverSetting[]);

export const driverSettingsSchema = z.partialRecord(
  driverSettingSchema,
  z
    .string()
    .max(4096)
    .regex(/^[^\0]*$/),
);

/** One thing that `clgauge doctor` looked at. */
export const checkSchema = z.object({
  /** A stable name for scripts, such as "icd-file". */
  id: z.string(),
  /** A problem stops a device from being measured; a warning makes its figures doubtful. */
  status: z.enum(['ok', 'warning', 'problem']),
  /** What was found, and why. */
  message: z.string(),
  /** What to do about it. */
  fix: z.string().optional(),
});

export type Check = z.infer<typeof checkSchema>;

/** A check as the window shows it. */
export const windowCheckSchema = checkSchema.extend({
  /** The fix needs these, and only root can run them. */
  commands: z.array(z.string()).optional(),
  /** A button with this label gives a driver setting this value. */
  offer: z.object({ label: z.string(), setting: driverSettingSchema, value: z.string() }).optional(),
});

export type WindowCheck = z.infer<typeof windowCheckSchema>;

export type Explanation = Required<Pick<Check, 'message' | 'fix'>> & Pick<WindowCheck, 'commands' | 'offer'>;
