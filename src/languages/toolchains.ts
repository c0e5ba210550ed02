import { distinct } from '../lib/groups.js';
import { hostProvider } from '../platform/toolchains/host.js';
import { normalised, type Pin } from '../platform/toolchains/pin.js';
import { pinnedProvider } from '../platform/toolchains/pinned.js';
import { MissingTool, type Toolchain, type ToolchainProvider } from '../platform/toolchains/toolchain.js';
import { PACKS } from './index.js';
import type { Language } from './language.js';
import type { PinRules } from './pin-rules.js';

/** Versions by the names of their tools, as in a case's `toolchain`. */
export type Pins = Partial<Record<string, string>>;

/** A case may pin any of them, since its checks may use another language's tools. */
export const PINNABLE: readonly PinRules[] = distinct(Object.values(PACKS).flatMap(({ pins }) => pins));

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

export function providerFor(pins: Pins = {}): ToolchainProvider {
  const wanted = PINNABLE.flatMap((tool): Pin[] => {
    const version = pins[tool.name];
    return version === undefined ? [] : [{ tool, version: normalised(tool, version) }];
  });
  return wanted.length > 0 ? pinnedProvider(wanted) : hostProvider;
}
