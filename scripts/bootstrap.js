// Installs what `npm start` and `npm test` need, and says so. It runs before any dependency is there.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** Each program with its Debian package. */
const FOR_VERDICTS = { bwrap: 'bubblewrap' };
const FOR_TESTS = {
  cc: 'gcc libc6-dev',
  make: 'make',
  curl: 'curl',
  xz: 'xz-utils',
  python3: 'python3',
  git: 'git',
  skopeo: 'skopeo',
  umoci: 'umoci',
  cmake: 'cmake',
  ccache: 'ccache',
  openssl: 'openssl',
  'redis-server': 'redis-server',
};
const FOR_EVERY_LANGUAGE = { pip3: 'python3-pip', go: 'golang', javac: 'default-jdk', mvn: 'maven', cargo: 'cargo' };

const say = (message) => console.error(`[setup] ${message}`);
const isInstalled = (program) => spawnSync('sh', ['-c', `command -v ${program}`]).status === 0;
const changedAt = (path) => (existsSync(path) ? statSync(path).mtimeMs : 0);

function mustRun(program, ...args) {
  // Standard output stays clean for the verdicts.
  if (spawnSync(program, args, { stdio: ['inherit', 2, 2] }).status === 0) return;
  say(`This failed: ${[program, ...args].join(' ')}`);
  process.exit(3);
}

function installPrograms(wanted) {
  const packages = Object.entries(wanted).flatMap(([program, names]) => (isInstalled(program) ? [] : names.split(' ')));
  if (packages.length === 0) return;
  if (!isInstalled('apt-get')) {
    say(`Install these with your package manager, then try again: ${packages.join(' ')}`);
    process.exit(3);
  }
  const apt = [...(process.getuid() === 0 ? [] : ['sudo']), 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
  say(`Installing ${packages.join(', ')} with apt-get${apt[0] === 'sudo' ? ', through sudo' : ''}.`);
  // One broken third-party list fails the update, though the lists that we need have arrived.
  spawnSync(apt[0], [...apt.slice(1), 'update'], { stdio: ['inherit', 2, 2] });
  mustRun(...apt, '-o', 'Dpkg::Use-Pty=0', 'install', '-y', '--no-install-recommends', ...packages);
}

if (process.platform !== 'linux') {
  say('The sandbox needs Linux. Run patchassay inside a Linux virtual machine or WSL2.');
  process.exit(3);
}
// Ubuntu has Chromium only as a snap. There the page's tests use an installed Chrome, or are skipped.
const isDebian = existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));
const forTests = { ...FOR_TESTS, ...(isDebian && { chromium: 'chromium fonts-dejavu-core' }) };
installPrograms({
  ...FOR_VERDICTS,
  ...(process.argv.includes('--tests') && forTests),
  ...(process.argv.includes('--languages') && FOR_EVERY_LANGUAGE),
});

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  say('Installing the npm dependencies.');
  mustRun('npm', 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error');
}

const sources = readdirSync('src', { recursive: true }).map((path) => changedAt(join('src', path)));
const needsTypes = process.argv.includes('--tests');
const products = ['dist/cli/main.js', ...(needsTypes ? ['dist/index.d.ts'] : [])];
if (Math.min(...products.map(changedAt)) < Math.max(...sources)) {
  say('Building.');
  mustRun(process.execPath, 'scripts/build.js', ...(needsTypes ? [] : ['--untyped']));
}
