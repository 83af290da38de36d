# Save this as .pre-commit-config.yaml. pre-commit installs the package by itself.
repos:
  - repo: local
    hooks:
      - id: tribunal
        name: Check drafts against their sources
        language: python
        additional_dependencies: [tribunal-check==0.1.0]
        entry: tribunal drafts
        args: [--evidence=sources, --no-search, "--fail-on=contradicted,misquoted,miscited,inconsistent"]
        files: ^drafts/.*\.md$
        require_serial: true
