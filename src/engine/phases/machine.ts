import { MachineError } from '../../lib/errors.js';

export function brokenSanitizer(): MachineError {
  return new MachineError(
    'environment',
    'the sanitizer fails on this machine even with unpatched or fixed code; a newer compiler, or vm.mmap_rnd_bits=28, usually mends it',
  );
}
