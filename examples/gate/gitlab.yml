# A job for .gitlab-ci.yml. Its runner must allow user namespaces.
patchassay-gate:
  image: node:20-bookworm
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
  script:
    # Outside the checkout, so that no setting of the branch reaches npm.
    - git clone --quiet --depth 1 "$PATCHASSAY_REPOSITORY" /tmp/patchassay
    - node /tmp/patchassay/scripts/bootstrap.js
    # In a fork's pipeline, origin is the fork. The helper keeps the job's token out of the address and of FETCH_HEAD.
    - >-
      git -c credential.helper=
      -c 'credential.helper=!f() { echo username=gitlab-ci-token; echo "password=$CI_JOB_TOKEN"; }; f'
      fetch --quiet "$CI_MERGE_REQUEST_PROJECT_URL.git" "refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - node /tmp/patchassay/dist/cli/main.js gate --base FETCH_HEAD --junit gate.xml
  artifacts:
    when: always
    reports:
      junit: gate.xml
