// A session keeps some of its notes as the terminal prints them. What they tell the user to do is one of these clauses,
// so that the window can look up its own words for it.

export const REMEDIES = {
  shorter: {
    terminal: 'record a shorter stretch with --delay and --duration',
    window: 'record a shorter stretch with “Start after” and “Record for”',
  },
  raiseLimit: { terminal: 'Raise it with --limit.', window: 'Raise it under “Record up to”.' },
  otherDisk: { terminal: 'Free some space, name another disk in TMPDIR,', window: 'Free some space,' },
  fasterDisk: {
    terminal: 'Leave clgauge running with a core to spare, or name a faster disk in TMPDIR.',
    window: 'Leave clgauge running with a core to spare.',
  },
  largerMachine: {
    terminal: 'trace from a larger machine with --remote',
    window: 'use “Connect to a board” on a larger machine',
  },
  otherFile: { terminal: 'Free some space, name a file on another disk with -o,', window: 'Free some space,' },
  traceDirectly: {
    terminal: 'Put "clgauge trace --" directly before the command that uses OpenCL.',
    window: 'Choose the one that uses OpenCL as the “Program”.',
  },
  withoutCapture: {
    terminal: 'Trace it without --capture for those.',
    window: 'For those, untick “Capture a frame” and trace again.',
  },
  withCapture: { terminal: 'trace it with --capture', window: 'tick “Capture a frame” and trace again' },
  adviceOff: {
    terminal: 'Measuring was switched off for this trace (--no-advice).',
    window: '“Advice” was switched off for this trace.',
  },
  sameDriver: { terminal: 'set them for clgauge too', window: 'choose that driver in the Doctor too' },
  longerWait: { terminal: 'set CLGAUGE_HANG_SECONDS', window: 'raise “Longest wait” in the Doctor' },
  inProcess: {
    terminal: 'as clgauge 0.1.0 and --engine in-process do',
    window: 'as clgauge 0.1.0 and the in-process engine do',
  },
};
