// What the command line and the window say of the C export. It is a folder, and so is no ExportFormat.
import { InputError } from '~/core/errors';

export const C_FORMAT = {
  name: 'c',
  label: 'C program',
  summary: "The captured frame with its kernels and data, for a driver's maker",
} as const;

export const BUILD_COMMAND = 'cc *.c -lOpenCL -o frame';

export const HOLDS_CONTENTS = "It holds the program's data and kernel source, so only you can read it.";

export function checkNotAnonymous({ anonymous }: { anonymous?: boolean }): void {
  if (anonymous)
    throw new InputError("A C program cannot be anonymous: it holds the program's data and kernel source.");
}
