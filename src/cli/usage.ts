import { type Command, Help, type Option } from 'commander';
import { InputError } from '../lib/errors.js';
import { list, repeated } from './flags.js';

/** What holds for every command. Call it before any is added. */
export function setUsage(program: Command): Command {
  return program
    .configureHelp({ optionDescription: describeOption })
    .showHelpAfterError('(--help lists the commands and their flags)')
    .hook('preAction', (_program, command) => refuseFlagsAsValues(command));
}

function describeOption(this: Help, option: Option): string {
  const notes = [
    ...(option.mandatory ? ['required'] : []),
    ...(option.parseArg === list ? ['comma-separated'] : []),
    ...(option.parseArg === repeated ? ['repeat it for more'] : []),
  ];
  return [Help.prototype.optionDescription.call(this, option), ...notes].join('; ');
}

/** `--html --json` would write a file named `--json`. */
function refuseFlagsAsValues(command: Command): void {
  const flags = command.options.map(({ long }) => long);
  for (const option of command.options.filter((one) => /<(file|dir|path)>/.test(one.flags))) {
    const flag = [command.getOptionValue(option.attributeName())]
      .flat()
      .find((value) => value && flags.includes(value));
    if (flag) throw new InputError(`${option.flags} needs its value before ${flag}`);
  }
}
