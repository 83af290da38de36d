- id: tribunal
  name: Check drafts against their sources
  description: Needs `tribunal` on PATH, as from `pipx install tribunal-check`. Give its options as args, such as --evidence=sources.
  entry: tribunal drafts
  language: system
  types: [markdown]
  require_serial: true
  args: [--max-claims=100, "--fail-on=contradicted,misquoted,miscited,inconsistent"]
