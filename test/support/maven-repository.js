// A Maven repository on loopback. Maven resolves for real, but its dependency plugin is a stand-in, which only copies
// the jars that Maven has chosen.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: properties of Maven's
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { findProgram } from '../../dist/platform/host/programs.js';
import { under } from './cases.js';
import { DIRECT, serveFiles } from './registries.js';

export const HAS_MAVEN = ['mvn', 'javac'].every((program) => findProgram(program));

const PLUGIN = 'org.apache.maven.plugins:maven-dependency-plugin:3.6.1';
/** Maven before 3.9 adds it to every plugin. */
const PLUGIN_UTILITIES = 'org.codehaus.plexus:plexus-utils:1.1';

const COPY = `import java.nio.file.*;

public class Copy extends org.apache.maven.plugin.AbstractMojo {
  org.apache.maven.project.MavenProject project;
  java.io.File outputDirectory;
  boolean useRepositoryLayout;

  public void execute() {
    for (var jar : project.getArtifacts()) {
      String below = jar.getGroupId().replace('.', '/') + "/" + jar.getArtifactId() + "/" + jar.getVersion();
      Path folder = outputDirectory.toPath().resolve(useRepositoryLayout ? below : "");
      try {
        Files.write(Files.createDirectories(folder).resolve(jar.getFile().getName()), Files.readAllBytes(jar.getFile().toPath()));
      } catch (java.io.IOException error) {
        throw new java.io.UncheckedIOException(error);
      }
    }
  }
}
`;

const parameter = (name, type) => `<parameter><name>${name}</name><type>${type}</type></parameter>`;

const DESCRIPTOR = `<plugin>${elementsOf(PLUGIN)}<goalPrefix>dependency</goalPrefix><mojos><mojo>
  <goal>copy-dependencies</goal><implementation>Copy</implementation><language>java</language>
  <requiresDependencyResolution>test</requiresDependencyResolution>
  <instantiationStrategy>per-lookup</instantiationStrategy>
  <parameters>
    ${parameter('project', 'org.apache.maven.project.MavenProject')}
    ${parameter('outputDirectory', 'java.io.File')}
    ${parameter('useRepositoryLayout', 'boolean')}
  </parameters>
  <configuration>
    <project default-value="\${project}"/>
    <outputDirectory default-value="\${project.build.directory}/dependency">\${outputDirectory}</outputDirectory>
    <useRepositoryLayout default-value="false">\${mdep.useRepositoryLayout}</useRepositoryLayout>
  </configuration>
</mojo></mojos></plugin>`;

function elementsOf(coordinates) {
  const [group, artifact, version] = coordinates.split(':');
  return `<groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version>`;
}

function pomOf(coordinates, needs, more = '') {
  const dependencies = needs.map((need) => `    <dependency>${elementsOf(need)}</dependency>\n`);
  return `<project>
  <modelVersion>4.0.0</modelVersion>
  ${elementsOf(coordinates)}
  <dependencies>
${dependencies.join('')}  </dependencies>
${more}</project>
`;
}

/** A project in which `mvn compile` copies the dependencies to target/dependency, and needs no other plugin. */
export function projectPom(coordinates, needs) {
  const execution = '<execution><phase>compile</phase><goals><goal>copy-dependencies</goal></goals></execution>';
  const plugin = `<plugin>${elementsOf(PLUGIN)}<executions>${execution}</executions></plugin>`;
  return pomOf(coordinates, needs, `  <packaging>pom</packaging>\n  <build><plugins>${plugin}</plugins></build>\n`);
}

export const findMavenHome = () => join(realpathSync(findProgram('mvn')), '../..');

function buildJar(user, { coordinates, sources = {}, resources = {} }) {
  const folder = join('jars', coordinates.replaceAll(':', '_'));
  user.write(under(folder, { ...sources, ...resources, 'META-INF/MANIFEST.MF': 'Manifest-Version: 1.0\n' }));
  const cwd = user.path(folder);
  const classPath = join(findMavenHome(), 'lib/*');
  const names = Object.keys(sources);
  if (names.length > 0) execFileSync('javac', ['-proc:none', '-cp', classPath, ...names], { cwd });
  const paths = readdirSync(cwd, { recursive: true }).filter((path) => /\.(class|xml|MF)$/.test(path));
  return Buffer.from(zipSync(Object.fromEntries(paths.map((path) => [path, readFileSync(join(cwd, path))]))));
}

/** Each release has `coordinates`, and may have Java `sources` by their paths and the coordinates that it `needs`. */
export async function serveMavenRepository(user, releases) {
  const plugin = {
    coordinates: PLUGIN,
    sources: { 'Copy.java': COPY },
    resources: { 'META-INF/maven/plugin.xml': DESCRIPTOR },
  };
  const files = {};
  for (const release of [plugin, { coordinates: PLUGIN_UTILITIES }, ...releases]) {
    const [group, artifact, version] = release.coordinates.split(':');
    const path = `/${group.replaceAll('.', '/')}/${artifact}/${version}/${artifact}-${version}`;
    files[`${path}.pom`] = pomOf(release.coordinates, release.needs ?? []);
    files[`${path}.jar`] = buildJar(user, release);
  }
  const mirror = `<mirror><id>own</id><mirrorOf>*</mirrorOf><url>${await serveFiles(files)}</url></mirror>`;
  user.write({ 'home/.m2/settings.xml': `<settings><mirrors>${mirror}</mirrors></settings>` });
  return { ...DIRECT, HOME: user.path('home') };
}
