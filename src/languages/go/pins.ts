import type { FileTree } from '../../lib/diff/changes.js';
import { compareVersions, type InstalledTool } from '../../platform/toolchains/pin.js';
import type { Tool } from '../../platform/toolchains/toolchain.js';
import type { PinRules } from '../pin-rules.js';
import { firstWordOf, wordsByLine } from '../version-files.js';

export const GO: Tool = {
  name: 'go',
  debianPackage: 'golang',
  versionArguments: ['version'],
  homeArguments: ['env', 'GOROOT'],
};

const FIRST_WITH_BUILDVCS = '1.18';

export const GO_PIN: PinRules = {
  name: 'go',
  otherNames: ['golang'],
  program: GO,
  packages: ['go'],
  programs: ['go', 'gofmt'],
  oldestClient: FIRST_WITH_BUILDVCS,
  env,
  seriesLength: 2,
  series: [
    ['1.18', '2022-03'],
    ['1.20', '2023-02'],
    ['1.21', '2023-08'],
    ['1.22', '2024-02'],
    ['1.23', '2024-08'],
    ['1.24', '2025-02'],
    ['1.25', '2025-08'],
    ['1.26', '2026-02'],
  ],
  readVersionFile: (tree) => firstWordOf(tree, '.go-version'),
  readSupport,
};

function env({ prefix, version }: InstalledTool): Record<string, string> {
  const isOld = compareVersions(version, FIRST_WITH_BUILDVCS) < 0;
  return {
    GOROOT: `${prefix}/go`,
    // conda-forge's build would look for conda-forge's compilers.
    CC: 'cc',
    CXX: 'c++',
    ...(isOld && { GOFLAGS: '-mod=mod -modcacherw' }),
  };
}

/** go's own parser is no help before a go has been chosen. */
async function readSupport(tree: FileTree): Promise<(series: string) => boolean> {
  const [, oldest = '0'] = wordsByLine(tree, 'go.mod').find(([word]) => word === 'go') ?? [];
  return (series) => compareVersions(`${series}.9999`, oldest) >= 0;
}
