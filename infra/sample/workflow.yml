# Checks the drafts of a pull request, and marks their problems on its lines.
# In another repository, name this one in place of ./ as OWNER/REPOSITORY@COMMIT.
name: Check the drafts
on: pull_request
permissions:
  # A private repository refuses the upload without it.
  actions: read
  contents: read
  security-events: write
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: ./
        with:
          files: infra/sample/draft.md
          evidence: infra/sample/footbridge.md
        env:
          # Without it, the built-in judge is used.
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() }}
        with:
          sarif_file: tribunal-results/tribunal.sarif
