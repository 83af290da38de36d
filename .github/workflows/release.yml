# A tag vVERSION releases its commit to prod. docs/deploy.md lists the variables that this needs.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

concurrency:
  group: release

jobs:
  audit:
    uses: ./.github/workflows/audit.yml

  archive:
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: The tag must name the version
        run: grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: .github/toolchain
      - run: infra/archive
      - uses: actions/upload-artifact@v6
        with:
          name: archive-${{ matrix.os }}
          path: dist/
          if-no-files-found: error

  wheel:
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: .github/toolchain
      - name: Build the wheel
        env:
          # Windows runners have no NASM.
          AWS_LC_SYS_PREBUILT_NASM: "1"
        run: |
          python -m pip install --no-deps -r infra/pins/maturin.txt -r infra/pins/zig.txt
          if [ "$RUNNER_OS" = Linux ]; then set -- --zig --compatibility manylinux_2_28; fi
          python -m maturin build --release --out dist "$@"
      - name: The installed wheel must find the sample's errors
        env:
          TRIBUNAL_MODEL: builtin
          TRIBUNAL_SOURCES: none
        run: |
          python -m pip install --no-index --find-links dist tribunal-check
          python -c "import tribunal, pathlib; \
            draft, source = map(pathlib.Path, ['infra/sample/draft.md', 'infra/sample/footbridge.md']); \
            assert any(own.problems for own in tribunal.verify_document(draft, source).claims); \
            assert tribunal.verify_document(pathlib.Path('tests/files/survey.odt'), source).claims"
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.os }}
          path: dist/
          if-no-files-found: error

  deploy:
    needs: [audit, archive, wheel]
    runs-on: ubuntu-24.04
    timeout-minutes: 170
    environment: prod
    permissions:
      contents: read
      id-token: write
    env:
      TRIBUNAL_AWS_ACCOUNT: ${{ vars.AWS_ACCOUNT }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: .github/toolchain
      - uses: aws-actions/configure-aws-credentials@v6
        with:
          role-to-assume: ${{ vars.AWS_ROLE_ARN }}
          aws-region: ${{ vars.AWS_REGION }}
          # The checks and the build come before the deployment, and can outlast an hour.
          role-duration-seconds: 10800
      - name: Check, build, deploy and smoke
        run: |
          receipt=$(infra/release deploy --env prod)
          mkdir -p dist
          # The whole receipt names the account and the parameters, so it stays in the ledger.
          jq '{commit, at, outcome, checks, build, functions,
               smoke: [.smoke.assertions[] | {name, outcome}]}' "$receipt" > dist/receipt.json
          cp .releases/prod/status.html dist/
      - uses: actions/upload-artifact@v6
        with:
          name: receipt
          path: dist/
          if-no-files-found: error

  github:
    needs: deploy
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
          path: dist
      - name: Publish the GitHub Release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          test "$(jq -r .commit dist/receipt.json)" = "$GITHUB_SHA"
          # The tag could have been moved since this run began.
          test "$(gh api "repos/$GH_REPO/commits/$GITHUB_REF_NAME" --jq .sha)" = "$GITHUB_SHA"
          (cd dist && sha256sum --check ./*.sha256)
          gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes

  pypi:
    needs: github
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: wheel-*
          merge-multiple: true
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1

  registry:
    needs: github
    # Listing makes the address public, so it is the operator's choice.
    if: vars.MCP_URL != ''
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
      id-token: write
    env:
      MCP_URL: ${{ vars.MCP_URL }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: The listed address must serve this commit
        run: |
          test "$(curl --fail --silent --show-error "${MCP_URL%/mcp}/health" | jq -r .source_sha)" = "$GITHUB_SHA"
      - name: Publish to the MCP Registry
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          infra/devtools/launch listing "$GITHUB_REPOSITORY" "$MCP_URL" > server.json
          gh release download --repo modelcontextprotocol/registry \
            --pattern mcp-publisher_linux_amd64.tar.gz --output - | tar xz mcp-publisher
          ./mcp-publisher login github-oidc
          ./mcp-publisher publish
