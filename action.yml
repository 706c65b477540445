name: Install suitescope
description: Fetches the runner's suitescope binary from your Maven repository, checks its hash, and puts it on the PATH
inputs:
  repository:
    description: The URL of a repository that scripts/make-repository.sh made
    required: true
  version:
    description: The version of suitescope
    required: true
  sha256:
    description: The binary's SHA-256, or one a line for several platforms
    required: true
runs:
  using: composite
  steps:
    - shell: bash
      env:
        REPOSITORY: ${{ inputs.repository }}
        VERSION: ${{ inputs.version }}
        HASHES: ${{ inputs.sha256 }}
      run: |
        bash "$GITHUB_ACTION_PATH/scripts/install.sh" "$REPOSITORY" "$VERSION" "$HASHES" "$RUNNER_TEMP/suitescope"
        echo "$RUNNER_TEMP/suitescope" >> "$GITHUB_PATH"
