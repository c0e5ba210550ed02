import { findProgram } from '../../src/platform/host/programs.js';

/** A bubblewrap that first runs `script`, with the step's folder in `$stage` and its start script in `$step`. */
export function wrapped(user, script) {
  user.write({
    bwrap: `#!/bin/sh
for word; do if [ "$word" = /.patchassay ]; then stage=$before; step=$(cat "$stage/start"); fi; before=$word; done
${script}
exec ${findProgram('bwrap')} "$@"
`,
  });
  return { env: { PATCHASSAY_BWRAP: user.path('bwrap') } };
}
