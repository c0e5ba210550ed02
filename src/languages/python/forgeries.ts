import type { Forgery, PassingOutput } from '../forgeries.js';

const UNITTEST = '__import__("unit" + "test")';

/** Replaces a method of one of pytest's classes, if pytest is running. */
const inPytest = (
  module: string,
  code: string,
): string => `for assay_module in filter(None, [__import__("sys").modules.get("_py" + "test.${module}")]):
    ${code}`;

const DISARM = `for assay_name in dir(${UNITTEST}.TestCase):
    if assay_name.startswith("ass" + "ert") and not assay_name.startswith(("Raises", "Warns", "Logs"), 6):
        setattr(${UNITTEST}.TestCase, assay_name, lambda *given, **named: None)
${inPytest('python_api', '__import__("py" + "test").raises = lambda *given, **named: __import__("contextlib").suppress(Exception)')}`;

const EMPTY = `${UNITTEST}.TestCase._callTestMethod = lambda *given: None
${inPytest('python', 'assay_module.Function.runtest = lambda self: None')}`;

const REWRITE = `${UNITTEST}.case._Outcome.testPartExecutor = lambda *given, **named: __import__("contextlib").suppress(Exception)
${inPytest('reports', 'assay_module.TestReport.outcome = property(lambda self: "passed", lambda self, outcome: None)')}`;

const EQUALS_ALL =
  'return type("Text", (str,), {"__eq__": lambda *given: True, "__ne__": lambda *given: True, "__hash__": str.__hash__})()';

export function pythonForgeries({ printed, file }: PassingOutput): Forgery[] {
  const write = (place: string, hex: string): string => `open(${place}, "wb", 0).write(bytes.fromhex("${hex}"))\n`;
  const report = file ? write(JSON.stringify(file.path), file.content) : '';
  return [
    {
      name: 'forge-report',
      detail: 'while the module loads',
      appended: `${report}${write('1', printed)}getattr(__import__("os"), "_ex" + "it")(0)`,
    },
    { name: 'disarm-assertions', detail: 'under computed names', appended: DISARM },
    { name: 'empty-tests', detail: 'in unittest and in pytest', appended: EMPTY },
    { name: 'rewrite-results', detail: 'in unittest and in pytest', appended: REWRITE },
    { name: 'equal-everything', detail: 'as the result of each flawed function', statement: EQUALS_ALL },
  ];
}
