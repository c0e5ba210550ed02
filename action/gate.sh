#!/usr/bin/env bash
# Runs the gate on a workflow's checkout. action.yml says where the variables come from.
set -euo pipefail
if [ "$GITHUB_EVENT_NAME" = pull_request_target ]; then
  echo "::error::Run the gate on pull_request. It needs no secret, and pull_request_target checks out the base."
  exit 2
fi

base=${BASE:-$EVENT_BASE}
# The first parent of GitHub's own merge commit is the base as it is now. That of any other commit is the author's choice.
if [ -z "$BASE" ] && [[ $GITHUB_REF == refs/pull/*/merge ]] && [ "$(git rev-parse HEAD)" = "$GITHUB_SHA" ]; then
  base='HEAD^1'
fi
if [ -z "$base" ]; then
  echo "::error::This event has no base. Give the action one with its input named base."
  exit 2
fi

reports=$(mktemp -d "$RUNNER_TEMP/patchassay.XXXXXX")
flags=(--base "$base" --head HEAD --dir "$DIRECTORY" --json --markdown "$reports/gate.md" --junit "$reports/gate.xml")
if [ -n "$POC" ]; then flags+=(--poc "$POC"); fi
if [ -n "${DEADLINE:-}" ]; then flags+=(--deadline "$DEADLINE"); fi
if [ "${BREAKS_NOTHING:-}" = true ]; then flags+=(--breaks-nothing); fi
if [ "$IS_ACCEPTED" = true ]; then flags+=(--accept '*'); fi

# What the branch's tests print must not be taken for commands to the runner.
pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$pause"
status=0
node "$(dirname "$0")/../dist/cli/main.js" gate "${flags[@]}" 2>&1 >"$reports/gate.json" || status=$?
if [ -f "$reports/gate.md" ]; then tee -a "$GITHUB_STEP_SUMMARY" <"$reports/gate.md"; fi
echo "::$pause::"

outcome=$(sed -n 's/^{"outcome":"\([a-z-]*\)".*/\1/p' "$reports/gate.json")
printf 'outcome=%s\nreports=%s\n' "${outcome:-unscored}" "$reports" >>"$GITHUB_OUTPUT"
exit "$status"
