import * as z from 'zod';
import { bundleSchema } from '~/core/bundle';
import { checkSchema, driverSettingsSchema, windowCheckSchema } from '~/core/doctor';
import { none, nothing, type RequestTable } from '~/core/protocol/requests';

/** It has no `settings` if the engine did not answer. */
const examinationSchema = z.object({ checks: z.array(windowCheckSchema), settings: driverSettingsSchema.nullable() });

export type Examination = z.infer<typeof examinationSchema>;

export const requests = {
  doctor: { args: none, reply: z.array(checkSchema) },
  /** Gives the same checks in the window's words, with the driver settings that are in force. */
  examine: { args: none, reply: examinationSchema },
  /** These hold for every worker and traced program from now on. */
  driverSettings: { args: driverSettingsSchema, reply: nothing },
  /** Gives the doctor's checks, with all else that a bug report needs. */
  bundle: { args: none, reply: bundleSchema },
} satisfies RequestTable;

declare module '~/core/protocol/requests' {
  interface RequestTables {
    doctor: typeof requests;
  }
}
