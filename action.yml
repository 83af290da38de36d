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
    description: The folder for each draft's .json, .sarif and .md.
    default: tribunal-results
runs:
  using: composite
  steps:
    - name: Build Tribunal, unless it is on PATH
      shell: bash
      run: |
        if ! command -v tribunal >/dev/null; then
          toolchain=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")
          rustup toolchain install "$toolchain" --profile minimal --no-self-update
          cargo "+$toolchain" install --locked --path "$GITHUB_ACTION_PATH/cli" --root "$RUNNER_TEMP/tribunal"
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
        DRAFTS_SINCE: ${{ inputs.since }}
        DRAFTS_RESULTS: ${{ inputs.results }}
      run: |
        shopt -s globstar nullglob
        words=()
        if [ -n "$MAX_CLAIMS" ]; then words+=("--max-claims=$MAX_CLAIMS"); fi
        if [ "$SEARCH" = true ]; then words+=(--search); else words+=(--no-search); fi
        if [ -n "$FAIL_ON" ]; then words+=("--fail-on=$FAIL_ON"); fi
        while IFS= read -r source; do
          if [ -n "$source" ]; then words+=("--evidence=$source"); fi
        done <<< "$EVIDENCE"
        drafts=()
        while IFS= read -r pattern; do
          if [ -z "$pattern" ]; then continue; fi
          mapfile -t found < <(compgen -G "./$pattern" | sort)
          if [ "${#found[@]}" -eq 0 ]; then
            echo "No file matches $pattern" >&2
            exit 1
          fi
          drafts+=("${found[@]}")
        done <<< "$FILES"
        if [ "${#drafts[@]}" -eq 0 ]; then
          echo "files names no draft" >&2
          exit 1
        fi
        status=0
        "$GITHUB_ACTION_PATH/infra/check-drafts" "${words[@]}" "${drafts[@]}" || status=$?
        for report in "$DRAFTS_RESULTS"/*.md; do cat "$report" >> "$GITHUB_STEP_SUMMARY"; done
        exit "$status"
