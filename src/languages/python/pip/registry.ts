import { join } from 'node:path';
import { MachineError } from '../../../lib/errors.js';
import { unpack } from '../../../platform/fetch/archive.js';
import { DEPENDENCIES } from '../../package-manager.js';
import type { Registry } from '../../registry.js';
import { askIndex, installWheels } from './pip.js';

/** Gives the hash of each sdist tried. The last one is the file at `target`, as a tar archive if it has the pin. */
const DOWNLOAD_SDIST = `
import hashlib, os, shutil, tarfile, time, zipfile

def zip_to_tar(path):
    with zipfile.ZipFile(path) as source, tarfile.open(path + ".tar", "w") as target:
        for member in source.infolist():
            if not member.is_dir():
                entry = tarfile.TarInfo(member.filename)
                entry.size, entry.mode = member.file_size, member.external_attr >> 16 & 0o777
                entry.mtime = int(time.mktime(member.date_time + (0, 0, 0)))
                target.addfile(entry, source.open(member))
    os.replace(path + ".tar", path)

def download(finder, session, name, version, pin, target):
    wanted = Requirement(name + "==" + version).specifier
    links = [
        found.link for found in finder.find_all_candidates(name)
        if not found.link.is_wheel and wanted.contains(str(found.version), prereleases=True)
    ]
    hashes = []
    for link in sorted(links, key=lambda link: link.filename):
        response = session.get(link.url_without_fragment, headers={"Accept-Encoding": "identity"}, stream=True)
        if response.status_code != 200:
            sys.exit("the index answers %s for %s" % (response.status_code, link.filename))
        with open(target, "wb") as file:
            shutil.copyfileobj(response.raw, file)
        with open(target, "rb") as file:
            hashes.append(hashlib.sha256(file.read()).hexdigest())
        if pin in ("", hashes[-1]):
            if link.filename.endswith(".zip"):
                zip_to_tar(target)
            break
    return hashes

download.any_python = True
answer(download)
`;

const FIND_VERSION_BEFORE = `
def before(finder, session, name, version):
    wanted = Requirement(name + "<" + version).specifier
    versions = [found.version for found in finder.find_all_candidates(name) if wanted.contains(str(found.version))]
    return str(max(versions)) if versions else None

before.any_python = True
answer(before)
`;

/** Tools that walk a project's folders, as some tests have them do, leave out one of this name. */
export const LOCKED_WHEELS = `${DEPENDENCIES}/.venv`;

export const pypiRegistry: Registry = {
  spelling: /^[A-Za-z0-9][\w.-]*@\d[\w.!+-]*$/,
  hint: 'a name and an exact version, such as bleach@2.1.2',
  pin: 'sha256',
  needsPin: true,
  async fetch(release, pin, folder, clients) {
    const archive = join(folder, 'archive');
    const hashes = await askIndex<string[]>(clients, DOWNLOAD_SDIST, [...release.split('@'), pin ?? '', archive]);
    const found = hashes.at(-1);
    if (found === undefined) {
      throw new MachineError(
        'fetch-failed',
        `pip finds no source distribution of ${release}: there is none, or the index cannot be reached`,
      );
    }
    if (pin !== undefined && found !== pin)
      throw new MachineError('hash-mismatch', `${release} has the sha256 ${found}, and the case pins ${pin}`);
    await unpack(archive, join(folder, 'tree'));
    return found;
  },
  findVersionBefore: async (name, version, clients) =>
    (await askIndex<string | null>(clients, FIND_VERSION_BEFORE, [name, version])) ?? undefined,
  locks: {
    description: 'A folder with requirements.txt: exact versions of wheels, with their hashes.',
    files: ['requirements.txt'],
    install: (lockFolder, { tree, toolchain }) =>
      installWheels(toolchain, join(lockFolder, 'requirements.txt'), join(tree, LOCKED_WHEELS)),
  },
};
