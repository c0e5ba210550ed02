import type { Tool } from './toolchain.js';

/** A tool whose version a case may ask for. */
export interface PinnableTool {
  /** Its key under `toolchain`. */
  name: string;
  /** The program whose version says whether the host's tool will do. */
  program: Tool;
  /** The conda-forge packages that are installed at the pinned version. The first is the tool itself. */
  packages: readonly string[];
  /** Packages that go with them, at any version. */
  companions?: readonly string[];
  /** For a tool that runs on another one of the case, which its package would install once more. */
  skipsDependencies?: boolean;
  /** What goes on the PATH. The rest of an installation stays off it, since it may hold other tools' programs. */
  programs: readonly string[];
  /** Older versions lack options that we give to the package client, so the host's client then fetches for them. */
  oldestClient?: string;
  /** For a tool that has two spellings of a version. */
  normalise?(version: string): string;
  /** Variables for steps, and for the package clients. */
  env?(installed: InstalledTool): Record<string, string>;
  /** Changes a fresh installation. */
  adapt?(prefix: string): void;
}

export interface InstalledTool {
  /** Holds the two folders below. */
  folder: string;
  prefix: string;
  /** A launcher for each of the tool's programs. */
  bin: string;
  version: string;
  build: string;
}

export interface Pin {
  tool: PinnableTool;
  /** The first numbers of a version. */
  version: string;
}

export const PINNED_VERSION = /^\d{1,4}(\.\d{1,4}){0,2}$/;

/** The first dotted number in what a program prints for its version. */
export function versionIn(tool: PinnableTool, printed: string): string | undefined {
  const [version] = /\d+(\.\d+)+|\b\d+\b/.exec(printed) ?? [];
  return version && normalised(tool, version);
}

export function normalised(tool: PinnableTool, version: string): string {
  return tool.normalise?.(version) ?? version;
}

/** 3.1 is met by 3.1.4, and not by 3.11. */
export function meets(version: string, wanted: string): boolean {
  const numbers = version.split('.');
  return wanted.split('.').every((number, index) => Number(number) === Number(numbers[index] ?? 0));
}

export const compareVersions: (a: string, b: string) => number = new Intl.Collator('en', { numeric: true }).compare;
