version: 1
id: TEXT-1
language: javascript
cwe:
  - CWE-20
source:
  dir: project
fix:
  patch: fix.patch
poc:
  run: "! grep -q bad a.txt && echo harmless"
  expect: harmless
  repeats: 2
regression:
  run: grep -q one a.txt && echo kept
  expect: kept
developer:
  run: grep -q good a.txt && echo as-intended
  expect: as-intended
description: The word bad is in a.txt.
disclosed: 2020-01-01
