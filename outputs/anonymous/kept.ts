// The text that stays as it is: clgauge's own words, what the driver and the board call themselves, and kernels' names.

const DEVICE = 'name platform driver version vendor commandBuffer extensions';

const FIELDS: Record<string, string> = {
  '': 'clgauge startedAt',
  host: 'arch kernel runtime',
  device: DEVICE,
  board: 'model tuning.maliPowerPolicy tuning.deepIdle.name tuning.transparentHugePages',
  'board.domains': 'id label governor governors',
  'board.thermal': 'id type',
  'board.power': 'id label',
  'board.tracks': 'id label quantity name group unit',
  settings: 'experiments variants frame.format cpus',
  experiments: 'name summary variants.name variants.summary',
  timestamps: 'examples.queued examples.submit examples.start examples.end examples.fault',
  results: 'experiment metric',
  'results.conditions':
    'KEY kernel global local frame pixelFormat governor firstUse svm extension consistency heap version',
  skipped: 'experiment metric',
  governors: 'id label',
  comparisons: 'experiment metric',
  energy: 'meter',
  // These kernels are clgauge's own.
  kernels: 'experiment variant local source',
  workbench:
    'kernel label captured.label captured.builds.name args.name unwritten.argument maths.differences.argument noVerdict.argument noVerdict.give',
  trace: 'settings.frameKernel exit.signal apis unrecorded calls.name frames.estimates.reason notes.text',
  replay: 'trace tracedDevice first.command first.kernel omissions adaptations',
  'trace.devices': DEVICE,
  'trace.capture': 'omissions.what',
  'trace.kernels': 'name label',
  'trace.buffers': 'flagNames',
  'trace.failures': 'name error',
  advice: 'benchmarks.proxy tuning.kernels.kernel tuning.kernels.label tuning.kernels.tried',
};

export const KEPT_PATHS = new Set(
  Object.entries(FIELDS).flatMap(([path, keys]) => keys.split(' ').map((key) => (path ? `${path}.${key}` : key))),
);

/** These stay in any rule's pattern: the label of a kernel or a clock, kernels' names, and entry points. */
export const KEPT_IN_PATTERNS = new Set(['label', 'kernels', 'api']);

/** These columns of the bulk tables stay. */
export const KEPT_COLUMNS = new Set('experiment governor local metric phase fault source quantity'.split(' '));

/** The warnings that name no program and quote no error. */
export const KEPT_WARNINGS = new Set(
  `already-performance busy-machine cpu-device cpu-fallback debug-log environment governor-detail-lost governor-helper-lost governor-not-set
   governor-restore-failed governor-restore-waiting governor-undone in-process input-over-link lowest-clock no-lines no-profiling
   output-held-up partial-frame program-running recovered serialising-queue throttled traced-twice unpinned
   unwritten-output wrong-output`.split(/\s+/),
);

/** What is to be said in place of the warnings that name a program or a folder. */
export const REWORDED_WARNINGS = new Map([
  ['static-program', 'The program is linked statically, so the tracer cannot enter it.'],
  ['setuid-program', 'The program is set-user-ID or set-group-ID, so Linux keeps the tracer out of it.'],
  ['left-behind', 'The program left processes behind.'],
  ['spool-in-memory', 'The records were held in memory, which lowered their size limit.'],
  ['no-opencl', 'clgauge found no OpenCL device, and traced the program all the same.'],
  ['engine-lost', 'The engine was lost, so the session ended early.'],
]);
