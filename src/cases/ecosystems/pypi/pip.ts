import { installCommand } from '../../../sandbox/advice.js';
import { findProgram, lastLines, runOnHost } from '../../../sandbox/host.js';
import { MachineError } from '../../../support/errors.js';

// Settings that are meant for installing into the user's own Python.
const OVERRIDES = ['PIP_REQUIRE_VIRTUALENV=0', 'PIP_USER=0', 'PIP_DRY_RUN=0', 'PIP_DISABLE_PIP_VERSION_CHECK=1'];

/**
 * pip's commands build an sdist even to download it, which runs its code. Its finder and its session do not, and they
 * follow the user's indexes, logins and certificates all the same.
 */
const OPEN_INDEX = `
import json, sys
from pip._internal.commands import create_command
from pip._vendor.packaging.requirements import Requirement

def answer(ask):
    command = create_command("download")
    options, _ = command.parse_args(["--no-input", "--no-binary", ":none:", "--only-binary", ":none:"])
    with command.main_context():
        session = command.get_default_session(options)
        finder = command._build_package_finder(options, session, ignore_requires_python=ask.any_python)
        print(json.dumps(ask(finder, session, *sys.argv[1:])))
`;

/** Runs a script that calls `answer(function)` with the user's pip, and returns what the function does. */
export async function askIndex<T>(script: string, args: readonly string[]): Promise<T> {
  return JSON.parse(lastLines(await python(['-c', OPEN_INDEX + script, ...args]), 1));
}

/** Unpacks exactly the wheels of a hashed requirements file into `target`. That runs none of their code. */
export async function installWheels(requirementsFile: string, target: string): Promise<void> {
  const exactly = ['--no-deps', '--require-hashes', '--only-binary', ':all:', '--ignore-installed'];
  const quietly = ['--quiet', '--no-input', '--no-warn-script-location'];
  await python(['-m', 'pip', 'install', ...exactly, ...quietly, '--compile', '-t', target, '-r', requirementsFile]);
}

async function python(args: readonly string[]): Promise<string> {
  const missing = (tool: string, debian: string): MachineError =>
    new MachineError('toolchain-missing', `PyPI packages need ${tool}. Install it: ${installCommand(debian)}`);
  if (!findProgram('python3')) throw missing('python3', 'python3-pip');
  const { ok, stdout, stderr } = await runOnHost('env', [...OVERRIDES, 'python3', ...args]);
  if (ok) return stdout;
  if (/No module named '?pip'?$/m.test(stderr)) throw missing('pip', 'python3-pip');
  if (/No space left on device/.test(stderr)) throw new MachineError('disk-full', `pip failed: ${lastLines(stderr)}`);
  const reason = /DO NOT MATCH THE HASHES/.test(stderr) ? 'hash-mismatch' : 'fetch-failed';
  throw new MachineError(reason, `pip failed: ${lastLines(stderr || stdout)}`);
}
