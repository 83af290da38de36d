# Save this as .pre-commit-config.yaml, with this repository's address and a commit of it.
repos:
  - repo: ADDRESS
    rev: COMMIT
    hooks:
      - id: tribunal
        files: ^drafts/
        args: [--evidence=sources, --no-search, --max-claims=100, "--fail-on=contradicted,misquoted,miscited,inconsistent"]
