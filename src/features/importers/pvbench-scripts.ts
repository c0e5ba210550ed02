// Turns PVBench's three scripts, each of which starts from a fresh tree, into the commands of a case.
import { BUILD_CACHE } from '../../languages/package-manager.js';
import { quote } from '../../lib/shell.js';
import { splitSequence } from '../../lib/shell-sequence.js';

export interface Sanitizer {
  name: string;
  detectsLeaks: boolean;
}

type Scripts = Record<'build' | 'exploit' | 'test', string>;

/** `exploit` takes the input's whole path as its next word. */
type Commands = Scripts & { setup?: string };

const CONFIGURES = /(^|\/)(autoreconf|autogen\.sh|buildconf|configure|runConfigureICU|cmake)$/;
const CHANGES_THE_SHELL = /^(cd|pushd|export|\w+=)/;
const COPY = `${BUILD_CACHE}/sanitized`;

export function planScripts(scripts: Scripts, sanitizer: Sanitizer): Commands {
  const flag = `-fsanitize=${sanitizer.name}`;
  // The benchmark wraps its compiler, to the same effect.
  const compiling = `export CC=cc CXX=c++ CFLAGS='-g -O0 -w ${flag}' CXXFLAGS='-g -O0 -w ${flag}' LDFLAGS=${flag}`;
  const withoutLeaks = 'export ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0';
  const building = `${compiling}\n${withoutLeaks}\n`;
  const exploiting = sanitizer.detectsLeaks ? '' : `${withoutLeaks}\n`;
  const [ofBuild, ofTest] = [scripts.build, scripts.test].map(splitAtConfiguration) as [Split, Split];

  if (ofBuild.configuration === ofTest.configuration) {
    return {
      setup: ofBuild.configuration ? building + inBash(scripts.build, ofBuild.configuration) : undefined,
      build: building + inBash(scripts.build, ofBuild.rest),
      exploit: `${exploiting}${inBash(scripts.exploit)} exp.sh`,
      test: building + inBash(scripts.test, ofTest.rest),
    };
  }
  // The tests configure the project in another way, and so get the tree as it is before any build.
  const copy = `mkdir -p ${COPY} && tar -c --exclude=./.patchassay . | tar -x -C ${COPY} && cd ${COPY} || exit\n`;
  return {
    build: building + copy + inBash(scripts.build),
    exploit: `${exploiting}env -C ${COPY} ${inBash(scripts.exploit)} exp.sh`,
    test: inBash(scripts.test),
  };
}

interface Split {
  configuration: string;
  /** With the commands of the configuration that set its folder and its variables. */
  rest: string;
}

/** What comes before the first `make` need not run again for each patch, if all it does is to configure. */
function splitAtConfiguration(script: string): Split {
  const commands = splitSequence(script);
  const configures = commands.map(({ words }) => {
    const [program = '', ...args] = words.map(({ value }) => value);
    return CONFIGURES.test(program) && !args.some((arg) => /^--(build|install)$/.test(arg));
  });
  const isPlain = ({ text }: { text: string }, index: number): boolean =>
    configures[index] || CHANGES_THE_SHELL.test(text) || text.startsWith('mkdir ');
  const firstOther = commands.findIndex((command, index) => !isPlain(command, index));
  const start = commands.slice(0, configures.slice(0, firstOther).lastIndexOf(true) + 1);
  const last = start.at(-1);
  if (!last) return { configuration: '', rest: script };
  // Cut from the text itself, since a command's words do not hold its here-documents.
  const after = script.slice(script.indexOf(last.text) + last.text.length).trim();
  const kept = start.map(({ text }) => text).filter((text) => CHANGES_THE_SHELL.test(text));
  return { configuration: start.map(({ text }) => text).join('\n'), rest: [...kept, after].join('\n') };
}

/** With the options on the script's first line. */
function inBash(script: string, body = script): string {
  const [, options = ''] = /^#!\S*bash( -\w+)?/.exec(script) ?? [];
  return `bash${options} -c ${quote(body.replace(/^#!.*/, '').trim())}`;
}
