// For `node --import`: prints the address of each module that the program loads, on standard error.
import { writeSync } from 'node:fs';
import { register } from 'node:module';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) register(import.meta.url);

export function load(url, context, nextLoad) {
  writeSync(2, `${url}\n`);
  return nextLoad(url, context);
}
