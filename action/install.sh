#!/usr/bin/env bash
# Builds patchassay in the action's own folder, where no file of the branch is read, and makes the sandbox work.
set -euo pipefail
cd "$(dirname "$0")/.."
node scripts/bootstrap.js

# Ubuntu 24.04 gives user namespaces only to programs that have an AppArmor profile.
if [ "$(cat /proc/sys/kernel/apparmor_restrict_unprivileged_userns 2>/dev/null)" = 1 ]; then
  profile=/etc/apparmor.d/patchassay-bwrap
  echo "abi <abi/4.0>, profile patchassay-bwrap $(command -v bwrap) flags=(unconfined) { userns, }" | sudo tee "$profile" >/dev/null
  sudo apparmor_parser -r "$profile"
fi
