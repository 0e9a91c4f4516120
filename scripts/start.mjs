// npm start: installs what is missing, builds, and opens the window. It runs before any npm package is there.
import { compilerPackages } from './setup/compiler.mjs';
import { namesDisplay } from './setup/display.mjs';
import { allowSandbox, electronPackages, fetchElectron } from './setup/electron.mjs';
import { launchWindow, NoWindowError } from './setup/launch.mjs';
import { openClPackages } from './setup/opencl.mjs';
import { say } from './setup/programs.mjs';
import { build, installNpmPackages, PROJECT_ROOT } from './setup/project.mjs';
import { installPackages } from './setup/system-packages.mjs';
import { runInTerminal } from './setup/terminal-run.mjs';

const args = process.argv.slice(2);
// npm moves to the project's root, but file names are meant from where the user stood.
if (process.env.npm_lifecycle_event === 'start' && process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);

installNpmPackages();
// A headless board is spared Electron and its libraries.
const electron = namesDisplay() ? await fetchElectron() : null;
await installPackages([...openClPackages(), ...compilerPackages(), ...(electron ? electronPackages() : [])]);
if (electron) await allowSandbox(electron);
build();

try {
  process.exitCode = await launchWindow(PROJECT_ROOT, args);
} catch (error) {
  if (!(error instanceof NoWindowError)) throw error;
  say(error.message);
  process.exitCode = await runInTerminal(args);
}
