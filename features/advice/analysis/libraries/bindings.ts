// Bindings only pass on their user's own decisions, so every rule's advice holds for them, but not its code in C.
import type { Library } from './library';

function binding(name: string, entries = /^/): Library {
  return { name, remedies: {}, wrappers: { has: (entry) => entries.test(entry), remedies: {} } };
}

export const BINDINGS: readonly Library[] = [
  // Its algorithms and containers are a library like any other.
  binding(
    'Boost.Compute',
    /^boost::compute::(?:command_queue|buffer|image\w*|kernel|program|context|event|wait_list)::/,
  ),
  // These are Rust's crates.
  ...['ocl', 'ocl-core', 'opencl3', 'cl3'].map((name) => binding(name)),
];
