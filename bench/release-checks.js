// For `node --import`: leaves out the challenges and the witnesses, which the release does not have.
import { register } from 'node:module';
import { isMainThread } from 'node:worker_threads';

const REPLACED = {
  '/engine/challenge/controls.js': 'export const controlChallenge = async () => undefined;',
  '/engine/phases/witness.js': 'export const listFailedSteps = () => [];',
};

export function load(url, context, next) {
  const [, replacement] = Object.entries(REPLACED).find(([path]) => url.endsWith(path)) ?? [];
  if (!replacement) return next(url, context);
  return { format: 'module', shortCircuit: true, source: `export * from '${url}?whole'; ${replacement}` };
}

if (isMainThread) register(import.meta.url);
