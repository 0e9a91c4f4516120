import { driverSettingName, NAMED_BY_VARIABLE } from '~/core/driver-settings';
import { rootFix } from '~/core/diagnostics/root-fix';
import type { LibraryLoad } from '~/core/device';
import type { WindowCheck, Explanation } from '~/core/doctor';
import type { MachineEvidence } from '../evidence';
import { realPath } from '~/engine/machine/host-files';
import { explainLoad, findLibrary, findLibraryFault, findLoader } from '~/engine/machine/libraries';

const ID = 'library';

function explainChosen(chosen: string, { survey, inWindow }: MachineEvidence): Explanation {
  const error = survey.loads.find(({ origin }) => origin === null)?.error;
  const fault = findLibraryFault(chosen) && explainLoad(chosen, error, inWindow);
  const names = `${driverSettingName(inWindow, 'library')} names ${chosen}`;
  const unset = inWindow ? '' : " Unset the variable to use the system's library.";
  const offer = { label: 'Use the system’s library', setting: 'library', value: '' } as const;
  if (fault)
    return { message: `${names}, which ${fault.cause}.`, fix: fault.fix + unset, commands: fault.commands, offer };
  const failure = inWindow ? survey.failure?.split(NAMED_BY_VARIABLE)[0] : survey.failure;
  return {
    message: `${names}, which did not load as OpenCL. ${failure ?? ''}`.trim(),
    fix: `Name a library that exports OpenCL, such as libOpenCL.so.1 or libmali.so.${unset}`,
    offer,
  };
}

/** The libraries that clgauge tried by their own names in vain. Several names may lead to one file. */
function explainFailed(loads: LibraryLoad[], inWindow: boolean): Explanation[] {
  const failed = loads.flatMap(({ origin, path, error }) =>
    origin === null && path && error ? [{ path, error }] : [],
  );
  return [...new Map(failed.map((load) => [realPath(load.path), load])).values()].flatMap(({ path, error }) => {
    const fault = explainLoad(path, error, inWindow);
    return fault ? [{ message: `The OpenCL library ${path} ${fault.cause}.`, fix: fault.fix }] : [];
  });
}

function explainNone({ survey, libmali, inWindow }: MachineEvidence): Explanation {
  if (!findLoader() && !libmali?.path) {
    const install = 'sudo apt-get install ocl-icd-libopencl1';
    const or = `or name a library in ${driverSettingName(inWindow, 'library')}.`;
    return {
      message: 'No OpenCL library is installed: neither libOpenCL nor libmali is on the library path.',
      ...rootFix(
        inWindow,
        { terminal: `Install the ICD loader with "${install}", ${or}`, window: `Install the ICD loader, ${or}` },
        install,
      ),
    };
  }
  return {
    message: `OpenCL did not load. ${survey.failure ?? ''}`.trim(),
    fix: 'A broken driver can take the library with it. Fix the other problems listed, or install the driver again.',
  };
}

export function checkLibrary(evidence: MachineEvidence): WindowCheck[] {
  const { library, loads } = evidence.survey;
  const chosen = process.env.CLGAUGE_OPENCL_LIBRARY;
  const failed = chosen ? [] : explainFailed(loads, evidence.inWindow);
  if (library === null) {
    const faults = chosen ? [explainChosen(chosen, evidence)] : failed.length > 0 ? failed : [explainNone(evidence)];
    return faults.map((fault) => ({ id: ID, status: 'problem', ...fault }));
  }
  const how = chosen ? `, as ${driverSettingName(evidence.inWindow, 'library')} asks` : '';
  return [
    { id: ID, status: 'ok', message: `OpenCL is loaded from ${findLibrary(library) ?? library}${how}.` },
    ...failed.map((fault) => ({ id: ID, status: evidence.severity, ...fault })),
  ];
}
