import { PACKS } from './index.js';
import type { Language } from './language.js';
import type { PackageManager, ProjectLocation } from './package-manager.js';

/** Undefined for a language that has none. */
export function detectPackageManager(language: Language, project: ProjectLocation): PackageManager | undefined {
  return PACKS[language].packageManagers.find((manager) => manager.detect(project)) ?? defaultPackageManager(language);
}

export function defaultPackageManager(language: Language): PackageManager | undefined {
  return PACKS[language].packageManagers.at(-1);
}

/** Whether the path is below a folder in which some package manager installs. */
export function isInPackageFolder(path: string): boolean {
  const folders = path.split('/').slice(0, -1);
  return Object.values(PACKS).some(({ packageManagers }) =>
    packageManagers.some(({ packageFolder }) => packageFolder !== undefined && folders.includes(packageFolder)),
  );
}
