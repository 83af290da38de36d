name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: .github/toolchain
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cargo/registry
            .tools
            target
          key: test-${{ hashFiles('Cargo.lock', 'infra/pins/*', 'infra/devtools/tools.py') }}
      - run: tests/run
        env:
          CARGO_INCREMENTAL: "0"

  audit:
    uses: ./.github/workflows/audit.yml
