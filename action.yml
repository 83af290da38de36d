name: Tribunal
description: Checks the claims of drafts against their sources, and writes SARIF for code scanning.
inputs:
  files:
    description: The drafts, one path or pattern a line.
    required: true
  evidence:
    description: Files, folders or URLs to check against, one a line.
    default: ""
  search:
    description: Whether search services may be asked.
    default: "false"
  fail-on:
    description: As --fail-on. Empty fails only on a draft that could not be checked.
    default: contradicted,misquoted,miscited,inconsistent
  max-claims:
    description: The most sentences of one draft to check. Empty checks them all.
    default: ""
  since:
    description: A folder of earlier results, such as those of the main branch.
    default: ""
  results:
    description: The folder for each draft's .json and .md, and for tribunal.sarif.
    default: tribunal-results
runs:
  using: composite
  # The steps are plain POSIX shell, since macOS runners have Bash 3.2.
  steps:
    - name: Install Tribunal, unless it is on PATH
      shell: bash
      run: |
        if ! command -v tribunal >/dev/null; then
          version=$(sed -n 's/^version = "\(.*\)".*/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")
          set -- -m pip install --quiet --no-deps --target "$RUNNER_TEMP/tribunal"
          # The runner names the folder after the tag. Any other commit is not what a wheel holds.
          if [ "${GITHUB_ACTION_PATH##*[/\\]}" != "v$version" ] ||
            ! python3 "$@" --only-binary :all: "tribunal-check==$version"; then
            echo "There is no wheel of this commit for this runner, so it is built." >&2
            toolchain=$(sed -n 's/^rust-version = "\(.*\)".*/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")
            rustup toolchain install "$toolchain" --profile minimal --no-self-update
            RUSTUP_TOOLCHAIN=$toolchain python3 "$@" "$GITHUB_ACTION_PATH"
          fi
          echo "$RUNNER_TEMP/tribunal/bin" >> "$GITHUB_PATH"
        fi
    - name: Check the drafts
      shell: bash
      env:
        FILES: ${{ inputs.files }}
        EVIDENCE: ${{ inputs.evidence }}
        SEARCH: ${{ inputs.search }}
        FAIL_ON: ${{ inputs.fail-on }}
        MAX_CLAIMS: ${{ inputs.max-claims }}
        SINCE: ${{ inputs.since }}
        RESULTS: ${{ inputs.results }}
      run: |
        set -- "--results=$RESULTS"
        if [ "$SEARCH" = true ]; then set -- "$@" --search; else set -- "$@" --no-search; fi
        if [ -n "$MAX_CLAIMS" ]; then set -- "$@" "--max-claims=$MAX_CLAIMS"; fi
        if [ -n "$FAIL_ON" ]; then set -- "$@" "--fail-on=$FAIL_ON"; fi
        if [ -n "$SINCE" ]; then set -- "$@" "--since=$SINCE"; fi
        # Each line is one word, and its pattern is left for Tribunal to match.
        set -f
        IFS='
        '
        for source in $EVIDENCE; do set -- "$@" "--evidence=$source"; done
        set -- "$@" --
        for pattern in $FILES; do set -- "$@" "$pattern"; done
        set +f
        status=0
        tribunal drafts "$@" || status=$?
        for report in "$RESULTS"/*.md; do
          if [ -f "$report" ]; then cat "$report" >> "$GITHUB_STEP_SUMMARY"; fi
        done
        exit "$status"
