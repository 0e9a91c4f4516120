import { surveyWithLog } from '~/engine/debug-log/survey';
import type { Service, Supervisor } from '~/engine/supervisor/service';
import { survey } from '~/engine/supervisor/survey';
import type { requests } from '../requests';
import { gatherBundle } from './bundle/gather';
import { diagnose } from './diagnose';
import { applySettings, settingsInForce } from './driver-settings';

export function serve(supervisor: Supervisor): Service<typeof requests> {
  return {
    handlers: {
      doctor: async () => diagnose(await survey(supervisor.hosting.launchThrowaway)),
      examine: async () => ({
        checks: diagnose(await survey(supervisor.hosting.launchThrowaway), true),
        settings: settingsInForce(),
      }),
      driverSettings: applySettings,
      bundle: async () => gatherBundle(await surveyWithLog(supervisor.hosting.launchThrowaway)),
    },
  };
}
