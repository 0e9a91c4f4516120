/** The terminal's sentence has its commands in it. The window's has none, since it shows them apart, to be copied. */
export function rootFix(
  inWindow: boolean,
  texts: { terminal: string; window: string },
  ...commands: string[]
): { fix: string; commands?: string[] } {
  return inWindow ? { fix: texts.window, commands } : { fix: texts.terminal };
}

/** A fix that ends with its one command, after a colon. */
export function fixByCommand(inWindow: boolean, lead: string, command: string): ReturnType<typeof rootFix> {
  return rootFix(inWindow, { terminal: `${lead}: ${command}`, window: `${lead}:` }, command);
}
