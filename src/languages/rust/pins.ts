import type { FileTree } from '../../lib/diff/changes.js';
import { fileIn } from '../../lib/diff/folder-tree.js';
import { asStrings, nodeAt } from '../../lib/documents.js';
import { compareVersions } from '../../platform/toolchains/pin.js';
import type { Tool } from '../../platform/toolchains/toolchain.js';
import type { PinRules } from '../pin-rules.js';
import { parseSettings } from '../toml-settings.js';
import { firstWordOf } from '../version-files.js';

export const RUSTC: Tool = { name: 'rustc', debianPackage: 'cargo', homeArguments: ['--print', 'sysroot'] };

export const RUST_PIN: PinRules = {
  name: 'rust',
  program: RUSTC,
  packages: ['rust'],
  programs: ['rustc', 'cargo', 'rustdoc'],
  // An older cargo cannot ask a sparse index, which is all that many mirrors have.
  oldestClient: '1.70',
  seriesLength: 2,
  series: [
    ['1.70', '2023-06'],
    ['1.75', '2023-12'],
    ['1.80', '2024-07'],
    ['1.85', '2025-02'],
    ['1.90', '2025-09'],
    ['1.95', '2026-04'],
  ],
  readVersionFile,
  readSupport,
};

function readVersionFile(tree: FileTree): string | undefined {
  const files = ['rust-toolchain', 'rust-toolchain.toml'].map((path) => parseSettings(fileIn(tree, path)));
  const [channel] = files.flatMap((settings) => asStrings(nodeAt(settings, 'toolchain').channel));
  return channel ?? firstWordOf(tree, 'rust-toolchain');
}

async function readSupport(tree: FileTree): Promise<(series: string) => boolean> {
  const manifest = parseSettings(fileIn(tree, 'Cargo.toml'));
  const packages = [nodeAt(manifest, 'package'), nodeAt(manifest, 'workspace', 'package')];
  const [oldest = '0'] = packages.flatMap((table) => asStrings(table['rust-version']));
  return (series) => compareVersions(`${series}.9999`, oldest) >= 0;
}
