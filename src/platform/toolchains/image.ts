import { SYSTEM_PATH } from '../sandbox/environment.js';
import type { ToolchainProvider } from './toolchain.js';

export interface UnpackedImage {
  root: string;
  /** The variables that the image sets. */
  env: Record<string, string>;
  pin: string;
}

/** An image is taken to hold every tool that its case needs, and its pin stands for all their versions. */
export function imageProvider({ root, env, pin }: UnpackedImage): ToolchainProvider {
  return {
    resolve: async () => ({ root, shown: [], env: { PATH: SYSTEM_PATH, ...env }, versions: { image: pin } }),
  };
}
