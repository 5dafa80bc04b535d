name: Virgola
description: Check grammar and spelling on the runner, and annotate the lines.
branding:
  icon: edit-3
  color: purple

inputs:
  paths:
    description: The files and folders to check, with spaces between them, quoted as in a shell.
    default: .
  args:
    description: More flags for `virgola check`, such as `--changed origin/main`.
    default: ""
  languages:
    description: The languages whose models are cached. Another one is fetched in each run.
    default: en

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false

    - id: install
      name: Install Virgola
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        LANGUAGES: ${{ inputs.languages }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/virgola"
        "$RUNNER_TEMP/virgola/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
        # The prepared models follow from the edition, the manifests and the code that prepares them.
        edition=$(grep -hs '^edition' virgola.toml pyproject.toml || true)
        cd "$GITHUB_ACTION_PATH/server/virgola"
        sources=$(find models inference -name manifest.json -o -name '*.py' | sort | xargs cat)
        key=$(echo "$LANGUAGES $edition $sources" | git hash-object --stdin)
        echo "key=virgola-$RUNNER_OS-$RUNNER_ARCH-$key" >> "$GITHUB_OUTPUT"

    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/virgola-cache
        key: ${{ steps.install.outputs.key }}

    - id: download
      name: Fetch the models
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        VIRGOLA_CACHE_DIR: ${{ runner.temp }}/virgola-cache
        LANGUAGES: ${{ inputs.languages }}
      run: echo "$LANGUAGES" | xargs "$RUNNER_TEMP/virgola/bin/virgola" download

    # Saved before the check, so that a run with findings fills the cache too.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/virgola-cache
        key: ${{ steps.install.outputs.key }}

    - id: check
      name: Check
      shell: bash
      env:
        VIRGOLA_CACHE_DIR: ${{ runner.temp }}/virgola-cache
        ARGUMENTS: ${{ inputs.args }} ${{ inputs.paths }}
      run: |
        # xargs splits quoted words, and runs nothing that they hold.
        listed=$(echo "$ARGUMENTS" | xargs printf '%s\n')
        arguments=()
        while IFS= read -r word; do arguments+=("$word"); done <<< "$listed"
        "$RUNNER_TEMP/virgola/bin/virgola" check --format github "${arguments[@]}"
