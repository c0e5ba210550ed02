import { distinct } from '../../lib/groups.js';
import { quote } from '../../lib/shell.js';
import {
  firstThatBuilds,
  hasEntry,
  joinWords,
  type ProjectToTest,
  projectFile,
  type TestPlan,
} from '../test-runner.js';
import { commandOfSteps, type TestStep } from '../test-steps.js';
import { optionsIn } from './cmake.js';

const FLAGS = '-g -fsanitize=address,undefined -fno-sanitize-recover=all';
const JOBS = '-j "$(nproc)"';

/** By the words in an option's name. */
const BUILDS_TESTS = /(^|_)(unit_?)?test(s|ing)?$/i;
const NOT_NEEDED = /(^|_)(docs?|documentation|doxygen|werror|as_errors)$/i;
const MAY_ADD_TESTS = /(^|_)(examples?|bench(marks?)?|fuzz(ers?|ing)?)$/i;
const TURNS_OFF = /(^|_)(no|disable|skip|without)_/i;

export function planCMakeTests(project: ProjectToTest): TestPlan | undefined {
  const script = projectFile(project, 'CMakeLists.txt')?.content.toString();
  if (script === undefined) return undefined;
  const compile = `cmake --build .build ${JOBS}`;
  const planWith = (options: readonly string[]): TestPlan => ({
    ...runningAllTests(project, `${compile} >&2 && cd .build && ctest --output-on-failure`),
    name: 'CMake',
    build: `${joinWords('cmake -S . -B .build', ...options, project.buildOptions)} && ${compile}`,
    report: 'ctest',
    repeats: 3,
  });
  const options = optionsIn(script).filter(({ name }) => /^\w+$/.test(name) && !TURNS_OFF.test(name));
  const chosen = chooseOptions(options);
  const extras = options.filter(({ name, isOn }) => isOn && MAY_ADD_TESTS.test(name)).map(({ name }) => name);
  const withoutExtras = (others: readonly string[]): TestPlan[] => {
    const plan = planWith([...others, ...extras.map((name) => `-D${name}=OFF`)]);
    return extras.length > 0 ? [{ ...plan, omits: [`any tests under ${extras.join(' and ')}`] }] : [];
  };
  const sanitizers = [`-DCMAKE_C_FLAGS='${FLAGS}'`, `-DCMAKE_CXX_FLAGS='${FLAGS}'`];
  const asDeclared = chosen.length > 0 ? [planWith(sanitizers)] : [];
  return firstThatBuilds([
    planWith([...sanitizers, ...chosen]),
    ...withoutExtras([...sanitizers, ...chosen]),
    ...asDeclared,
    ...[planWith(chosen), ...withoutExtras(chosen)].map(withoutSanitizers),
  ]);
}

/** Turns the tests on, and what they do not need off. */
function chooseOptions(options: ReturnType<typeof optionsIn>): string[] {
  return options.flatMap(({ name, isOn }) => {
    if (BUILDS_TESTS.test(name) && !isOn) return `-D${name}=ON`;
    return NOT_NEEDED.test(name) && isOn ? `-D${name}=OFF` : [];
  });
}

export function planAutomakeTests(project: ProjectToTest): TestPlan | undefined {
  if (!hasEntry(project, 'Makefile.am')) return undefined;
  const flags = `CFLAGS='${FLAGS}' CXXFLAGS='${FLAGS}'`;
  const configure = joinWords('./configure --disable-shared', flags, project.buildOptions);
  return {
    ...runningAllTests(project, `make -k ${JOBS} --output-sync check VERBOSE=1`),
    name: 'Automake',
    setup: hasEntry(project, 'configure') ? configure : `autoreconf -fi && ${configure}`,
    // Not every Makefile is safe to run in parallel.
    build: `make ${JOBS} || make`,
    report: 'automake',
    repeats: 3,
  };
}

export function planMesonTests(project: ProjectToTest): TestPlan | undefined {
  if (!hasEntry(project, 'meson.build')) return undefined;
  const planWith = (...options: string[]): TestPlan => ({
    ...runningAllTests(project, 'meson test -C .build'),
    name: 'Meson',
    pins: { meson: '1' },
    // It fetches what the base's wrap files name. A project often has the same library from the machine.
    install: hasEntry(project, 'subprojects') ? 'meson subprojects download || true' : undefined,
    build: `${joinWords('meson setup .build --wrap-mode=nodownload', ...options, project.buildOptions)} && meson compile -C .build`,
    report: 'junit',
    results: '.build/meson-logs/testlog.junit.xml',
    repeats: 3,
  });
  const sanitizers = ['-Db_sanitize=address,undefined', '-Db_lundef=false', '-Dwerror=false'];
  const stopping = ['c', 'cpp'].map((language) => `-D${language}_args=-fno-sanitize-recover=all`);
  return firstThatBuilds([planWith(...sanitizers, ...stopping), withoutSanitizers(planWith())]);
}

export function planMakeTests(project: ProjectToTest): TestPlan | undefined {
  const rules = ['Makefile', 'makefile'].map((name) => projectFile(project, name)?.content.toString()).join('');
  const targets = distinct(rules.match(/^(check|test)(?=\s*:)/gm) ?? []);
  if (targets.length === 0) return undefined;
  const planWith = (...variables: string[]): TestPlan => {
    const build = joinWords('make', ...variables, project.buildOptions);
    const steps = targets.map((name): TestStep => ({ name, command: `${build} ${name}`, report: 'exit' }));
    // Either may be a check of style, which must not hide the other by failing here.
    const [command, report] =
      steps.length > 1 ? [commandOfSteps(steps), 'steps' as const] : [`${build} ${targets[0]}`, 'exit' as const];
    return { ...runningAllTests(project, command), name: 'Make', build, report };
  };
  // As part of the compiler's name, because a Makefile may set CFLAGS itself.
  const compilers = [`CC=${quote(`cc ${FLAGS}`)}`, `CXX=${quote(`c++ ${FLAGS}`)}`];
  return firstThatBuilds([planWith(...compilers), withoutSanitizers(planWith())]);
}

function withoutSanitizers(plan: TestPlan): TestPlan {
  return { ...plan, name: `${plan.name} and no sanitizers` };
}

/** C and C++ have no common way to run one test file. */
function runningAllTests({ isDraft }: ProjectToTest, command: string): Pick<TestPlan, 'holdsTests' | 'test'> {
  // Most projects' tests leak somewhere, and would all fail.
  const withoutLeakChecks = `export ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0; ${command}`;
  return {
    holdsTests: (path) => /(^|\/)(tests?\/.*|test[^/]*|[^/]*_test)\.(c|cc|cpp|cxx|sh|t|test)$/.test(path),
    test: () => (isDraft ? command : withoutLeakChecks),
  };
}
