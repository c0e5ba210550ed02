import { hostProvider } from '../platform/toolchains/host.js';
import { MissingTool, type Toolchain, type ToolchainProvider } from '../platform/toolchains/toolchain.js';
import { PACKS } from './index.js';
import type { Language } from './language.js';

export async function findToolchain(
  language: Language,
  provider: ToolchainProvider = hostProvider,
): Promise<Toolchain> {
  try {
    return await provider.resolve(PACKS[language].tools);
  } catch (error) {
    throw error instanceof MissingTool ? new MissingTool(error.tool, `${language} cases`) : error;
  }
}
