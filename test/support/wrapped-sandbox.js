import { findProgram } from '../../src/platform/host/programs.js';

/**
 * A bubblewrap that first runs `script`, with the step's folder in `$stage` and its start script in `$step`.
 * The folder is a copy, which the script may change.
 */
export function wrapped(user, script) {
  user.write({
    bwrap: `#!/bin/sh
for word; do if [ "$word" = /.patchassay ]; then original=$before; fi; before=$word; done
if [ -n "$original" ]; then
  stage=$(mktemp -d ${user.path('stage-XXXXXX')})/copy; cp -a "$original" "$stage"; step=$(cat "$stage/start")
  for word; do shift; if [ "$word" = "$original" ]; then word=$stage; fi; set -- "$@" "$word"; done
fi
${script}
exec ${findProgram('bwrap')} "$@"
`,
  });
  return { env: { PATCHASSAY_BWRAP: user.path('bwrap') } };
}
