- id: tribunal
  name: Check drafts against their sources
  description: Needs `tribunal` on PATH. Give its options as args, such as --evidence=sources.
  entry: infra/check-drafts
  language: script
  types: [markdown]
  require_serial: true
  args: [--max-claims=100, "--fail-on=contradicted,misquoted,miscited,inconsistent"]
