# .github/workflows/gate.yml
name: gate
on:
  pull_request:
    # Without `labeled`, adding the label that accepts broken tests starts no run.
    types: [opened, synchronize, reopened, labeled]
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2 # the merge commit and its parents
          persist-credentials: false
      - uses: OWNER/patchassay@COMMIT # where you keep patchassay
