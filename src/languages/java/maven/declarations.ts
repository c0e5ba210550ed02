import type { ManifestReader } from '../../unfetched.js';

export const pomReader: ManifestReader = { paths: /(^|\/)pom\.xml$/, declaredIn };

/** The artifacts that a pom.xml needs, in any scope, as `artifact:version`. */
function declaredIn(text: string, path: string): string[] {
  const pom = text.replace(/<!--[\s\S]*?(?:-->|$)|<exclusions>[\s\S]*?(?:<\/exclusions>|$)/g, '');
  const properties = new Map([...pom.matchAll(/<([\w.-]+)>([^<]*)<\/\1>/g)].map(([, name, value]) => [name, value]));
  // A module's parent is the project itself.
  const kinds = path.includes('/') ? 'dependency|plugin' : 'dependency|plugin|parent';
  const elements = pom.matchAll(new RegExp(`<(${kinds})>[\\s\\S]*?(?=</\\1>|<dependencies>|$)`, 'g'));
  return [...elements].map(([element]) =>
    ['artifactId', 'version']
      .flatMap((tag) => new RegExp(`<${tag}>([^<]*)`).exec(element)?.[1]?.trim() ?? [])
      .join(':')
      .replace(/\$\{([\w.-]+)\}/g, (whole, name) => properties.get(name) ?? whole),
  );
}
