// Every menu item and its keys. The menu bar, the sheet of shortcuts and the tooltips are all made from this list.

/** An ampersand marks a label's Alt key. */
export const COMMANDS = {
  open: { label: '&Open…', keys: 'Ctrl+O' },
  'open-kernel': { label: 'Open a &Kernel…', keys: 'Ctrl+K' },
  'add-to-compare': { label: 'A&dd to Compare…', keys: 'Ctrl+Shift+O' },
  'compare-with': { label: 'Co&mpare with…', keys: 'Ctrl+D' },
  recover: { label: 'Recover &Unsaved Work', keys: 'Ctrl+Shift+R' },
  caption: { label: '&Title and Notes…', keys: 'F2' },
  save: { label: '&Save', keys: 'Ctrl+S' },
  'save-as': { label: 'Save &As…', keys: 'Ctrl+Shift+S' },
  export: { label: '&Export…', keys: 'Ctrl+E' },
  'close-tab': { label: '&Close Tab', keys: 'Ctrl+W' },
  'close-others': { label: 'Close Ot&her Tabs', keys: undefined },
  close: { label: 'Close &Window', keys: 'Ctrl+Shift+W' },
  quit: { label: '&Quit', keys: 'Ctrl+Q' },
  run: { label: '&Run', keys: 'Ctrl+R' },
  trace: { label: 'Trace a Pro&gram…', keys: 'Ctrl+T' },
  'trace-again': { label: 'Trace &Again', keys: 'Ctrl+Shift+A' },
  'trace-changed': { label: 'Trace Again with C&hanges…', keys: undefined },
  record: { label: 'R&ecord a Running Program…', keys: 'Ctrl+Shift+T' },
  'measure-fixes': { label: '&Measure the Fixes', keys: 'Ctrl+M' },
  replay: { label: 'Rep&lay the Captured Frame…', keys: 'Ctrl+L' },
  stop: { label: '&Stop', keys: 'Ctrl+.' },
  performance: { label: '&Performance Governors', keys: 'Ctrl+G' },
  compare: { label: '&Compare Governors', keys: 'Ctrl+Shift+G' },
  settings: { label: 'Run Se&ttings…', keys: 'Ctrl+,' },
  rescan: { label: 'Look for &Devices Again', keys: 'F5' },
  connect: { label: 'Connect to a &Board…', keys: 'Ctrl+B' },
  disconnect: { label: 'Disco&nnect', keys: 'Ctrl+Shift+B' },
  'next-tab': { label: '&Next Tab', keys: 'Ctrl+Tab' },
  'previous-tab': { label: '&Previous Tab', keys: 'Ctrl+Shift+Tab' },
  'switch-theme': { label: '&Switch Light and Dark', keys: 'Ctrl+Shift+D' },
  'zoom-in': { label: 'Zoom &In', keys: 'Ctrl+Plus' },
  'zoom-out': { label: 'Zoom &Out', keys: 'Ctrl+-' },
  'zoom-reset': { label: '&Actual Size', keys: 'Ctrl+0' },
  'full-screen': { label: '&Full Screen', keys: 'F11' },
  shortcuts: { label: '&Keyboard Shortcuts', keys: 'F1' },
  doctor: { label: '&Doctor', keys: 'F8' },
  bundle: { label: 'Save a &Bundle for a Bug Report…', keys: undefined },
  about: { label: '&About clgauge', keys: undefined },
};

export type Command = keyof typeof COMMANDS;

/** A slot is a part of a menu that is filled in when the menu is built. */
export type Slot = 'recent' | 'editing' | 'views' | 'themes';

/** A separator stands between groups. */
export const MENUS: { label: string; groups: (Command | Slot)[][] }[] = [
  {
    label: '&File',
    groups: [
      ['open', 'recent', 'compare-with', 'add-to-compare', 'open-kernel', 'recover'],
      ['caption', 'save', 'save-as', 'export'],
      ['close-tab', 'close-others', 'close', 'quit'],
    ],
  },
  { label: '&Edit', groups: [['editing']] },
  {
    label: '&Measure',
    groups: [
      ['run', 'trace', 'trace-again', 'trace-changed', 'record', 'measure-fixes', 'replay', 'stop'],
      ['performance', 'compare'],
      ['settings', 'rescan'],
      ['connect', 'disconnect'],
    ],
  },
  {
    label: '&View',
    groups: [
      ['views'],
      ['next-tab', 'previous-tab'],
      ['themes', 'switch-theme'],
      ['zoom-in', 'zoom-out', 'zoom-reset', 'full-screen'],
    ],
  },
  { label: '&Help', groups: [['shortcuts', 'doctor', 'bundle', 'about']] },
];

export function isCommand(entry: Command | Slot): entry is Command {
  return entry in COMMANDS;
}

export function viewKeys(index: number): string | undefined {
  return index < 9 ? `Ctrl+${index + 1}` : undefined;
}
