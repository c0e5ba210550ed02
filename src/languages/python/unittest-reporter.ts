import type { Attachment, Reporter, ReporterContext } from '../reporter.js';

const MODULE = '_patchassay_unittest';
const MINOR_VERSIONS = Array.from({ length: 12 }, (_none, index) => index + 5);
const MOST_SUBTESTS = 1000;

/** Listens to the result object of unittest's text runner. */
export const unittestReporter: Reporter = { formats: ['unittest'], attach };

function attach({ folder, channel }: ReporterContext): Attachment {
  // A command may set PYTHONPATH anew, and a virtual environment has no user site. So there are two ways in.
  const userSites = MINOR_VERSIONS.map((minor) => [
    `lib/python3.${minor}/site-packages/reporter.pth`,
    `${folder}/path\nimport ${MODULE}\n`,
  ]);
  return {
    files: {
      'path/sitecustomize.py': SITECUSTOMIZE,
      [`path/${MODULE}.py`]: reporterSource(channel),
      ...Object.fromEntries(userSites),
    },
    variables: { PYTHONPATH: `${folder}/path\${PYTHONPATH:+:$PYTHONPATH}`, PYTHONUSERBASE: folder },
  };
}

/** It hands over to the sitecustomize that it hides. Python expects the ImportError when there is none. */
const SITECUSTOMIZE = `import os, sys
if sys.version_info >= (3, 5):
    import ${MODULE}
here = os.path.dirname(__file__)
sys.path[:] = [folder for folder in sys.path if folder != here]
ours = sys.modules.pop("sitecustomize")
import sitecustomize
`;

function reporterSource(channel: string): string {
  return String.raw`import os, sys

# Set while tests run. A runner that a test starts, here or in a child process, is the program's.
RUNNING = "PATCHASSAY_UNITTEST_RUNNING"
STATUSES = {
    "addSuccess": "pass", "addFailure": "fail", "addError": "fail", "addUnexpectedSuccess": "fail",
    "addSkip": "skip", "addExpectedFailure": "skip",
}
# Tests may replace these.
open_file, write, close = os.open, os.write, os.close


def quoted(text):
    return '"%s"' % "".join(c if c >= " " and c not in '"\\' else "\\u%04x" % ord(c) for c in text)


def send(fields):
    descriptor = open_file(${JSON.stringify(channel)}, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    write(descriptor, ("\x1e{%s}\n" % fields).encode("utf-8", "replace"))
    close(descriptor)


def send_result(path, status, message):
    send('"test":[%s],"status":"%s","message":%s' % (",".join(map(quoted, path)), status, quoted(message[-8000:])))


def path_of(test):
    name = test.id()
    # A fixture that fails is called "setUpClass (module.Class)".
    title, _, group = name.partition(" (")
    if title.isidentifier() and group.endswith(")"):
        return [group[:-1], title]
    method = getattr(test, "_testMethodName", None)
    if method and name.endswith("." + method):
        return [name[:-len(method) - 1], method]
    group, _, title = name.rpartition(".")
    return [group, title]


class Listener:
    """Sends one result for each test, the worst of its own and its subtests'."""

    def __init__(self, result):
        self.result = result
        self.startTest(None)
        for name in list(STATUSES) + ["startTest", "stopTest", "addSubTest"]:
            if hasattr(result, name):
                setattr(result, name, self.following(name, getattr(result, name)))

    def following(self, name, original):
        def call(test, *details, **named):
            value = original(test, *details, **named)
            if name in STATUSES:
                self.add(STATUSES[name], test)
            else:
                getattr(self, name)(test, *details, *named.values())
            return value
        return call

    def startTest(self, test):
        self.test, self.statuses, self.messages, self.subtests = test, [], [], 0

    def describe(self, test):
        for failed, text in self.result.errors[-1:] + self.result.failures[-1:]:
            if failed is test:
                return "%s\n%s" % (test, text)
        return ""

    def add(self, status, test):
        message = self.describe(test) if status == "fail" else ""
        if self.test is None:
            return send_result(path_of(test), status, message)
        self.statuses.append(status)
        self.messages.append(message)
        if getattr(test, "test_case", None) is self.test:
            self.add_subtest(status, message)

    def addSubTest(self, test, subtest, error):
        if error is None:
            self.add_subtest("pass", "")
        else:
            self.add("fail", subtest)

    def add_subtest(self, status, message):
        # By number, since parameters often hold addresses or temporary paths.
        self.subtests += 1
        if self.test is not None and self.subtests <= ${MOST_SUBTESTS}:
            send_result(path_of(self.test) + ["subtest %d" % self.subtests], status, message)

    def stopTest(self, test):
        # Python 3.12.1 stops a skipped test without starting it.
        if self.test is None:
            return
        worst = [status for status in ("fail", "skip", "pass") if status in self.statuses] + ["skip"]
        send_result(path_of(test), worst[0], "\n".join(self.messages))
        self.startTest(None)


def listen_to(runner_class):
    original = runner_class.run
    runners = []

    def run(runner, test):
        if runners or RUNNING in os.environ:
            return original(runner, test)
        make_result = runner._makeResult
        runner._makeResult = lambda: Listener(make_result()).result
        runners.append(runner)
        os.environ[RUNNING] = "1"
        send('"run":"start"')
        try:
            result = original(runner, test)
        finally:
            del runner._makeResult
            runners.pop()
            os.environ.pop(RUNNING, None)
        send('"run":"end"')
        return result

    runner_class.run = run


class Finder:
    """Waits for the program to import unittest, so that no module is loaded sooner than it would be."""

    is_searching = False

    def find_spec(self, name, path=None, target=None):
        if name != "unittest.runner" or self.is_searching:
            return None
        from importlib.util import find_spec
        self.is_searching = True
        try:
            spec = find_spec(name)
        finally:
            self.is_searching = False
        execute = spec.loader.exec_module

        def exec_module(module):
            execute(module)
            listen_to(module.TextTestRunner)

        spec.loader.exec_module = exec_module
        return spec


if "unittest.runner" in sys.modules:
    listen_to(sys.modules["unittest.runner"].TextTestRunner)
else:
    sys.meta_path.insert(0, Finder())
`;
}
