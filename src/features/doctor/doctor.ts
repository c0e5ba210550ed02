import { classifyFault } from '../../engine/verdict/faults.js';
import { ccache } from '../../languages/c/ccache.js';
import { LANGUAGES, type Language } from '../../languages/language.js';
import { findToolchain } from '../../languages/toolchains.js';
import { cacheRoot, withTemporaryFolder } from '../../platform/host/cache.js';
import { findProgram, installCommand } from '../../platform/host/programs.js';
import { chooseBackend } from '../../platform/sandbox/choose-backend.js';
import { adviseOnCondaClient, findCondaClient } from '../../platform/toolchains/conda-client.js';
import { NEEDS_SEMGREP } from '../signals/index.js';

export interface Diagnosis {
  name: string;
  ok: boolean;
  /** Nothing runs without it. The rest is needed only by some cases. */
  required: boolean;
  /** What was found, or what is missing with the command that mends it. */
  detail: string;
}

const FETCHERS = {
  npm: 'npm sources',
  curl: 'url sources',
  git: 'git sources',
  skopeo: 'image sources',
  umoci: 'image sources',
};

/** Tries the sandbox for real, and looks for each language's toolchain. */
export async function doctor(): Promise<Diagnosis[]> {
  return Promise.all([
    diagnose('cache', true, () => withTemporaryFolder(async () => cacheRoot())),
    diagnose('sandbox', true, describeSandbox),
    ...Object.entries(FETCHERS).map(([name, use]) =>
      diagnoseProgram(name, findProgram(name), `${use} need ${name}. Install it: ${installCommand(name)}`),
    ),
    diagnoseProgram(
      'ccache',
      ccache.findWrappers(),
      `C and C++ cases build faster with ccache. Install it: ${installCommand('ccache')}`,
    ),
    diagnoseProgram('semgrep', findProgram('semgrep'), NEEDS_SEMGREP),
    diagnoseProgram('conda', (await findCondaClient())?.name, adviseOnCondaClient()),
    ...LANGUAGES.map((language) => diagnose(language, false, () => describeToolchain(language))),
  ]);
}

async function diagnose(name: string, required: boolean, describe: () => Promise<string>): Promise<Diagnosis> {
  try {
    return { name, ok: true, required, detail: await describe() };
  } catch (error) {
    return { name, ok: false, required, detail: classifyFault(error).detail };
  }
}

function diagnoseProgram(name: string, place: string | undefined, advice: string): Diagnosis {
  return { name, ok: place !== undefined, required: false, detail: place ?? advice };
}

async function describeSandbox(): Promise<string> {
  const { version, overlay, warnings } = (await chooseBackend()).info;
  const copies = 'with a copy for each step (overlays are faster, and need bubblewrap 0.11 and a disk that has them)';
  return [`${version}, ${overlay ? 'with overlays' : copies}`, ...warnings].join('; ');
}

async function describeToolchain(language: Language): Promise<string> {
  return Object.values((await findToolchain(language)).versions)[0] as string;
}
