//! The examples under each command's help.

pub const EXAMPLES: &str = "\
Examples:
  tribunal verify \"The Eiffel Tower opened in 1889.\"
  tribunal review PetCam \"A camera that tells owners how their dog feels.\"
  tribunal serve

Set a provider's key, such as OPENAI_API_KEY, or run Ollama. With neither, a small built-in judge
verifies claims on this machine. `tribunal doctor` shows what is in use.";

pub const VERIFY_EXAMPLES: &str = "\
Examples:
  tribunal verify \"The Eiffel Tower opened in 1889.\"
  tribunal verify \"Sales doubled in May.\" --evidence report.pdf
  tribunal verify --document draft.docx --evidence sources/ --look-up
  tribunal verify --document draft.md --output draft.html --fail-on contradicted,misquoted
  tribunal verify --document draft.md --evidence sources/ -o last.json -o fixes.patch
  tribunal verify --document draft.md --evidence sources/ --since last.json --fail-on new
  tribunal verify --document answer.txt --evidence source.md --strict
  echo \"Aspirin prevents strokes.\" | tribunal verify --strategy research --json

Exit codes: 0 a complete result, 1 bad input or settings, 2 incomplete or failed,
3 --fail-on or --strict.";

pub const DRAFTS_EXAMPLES: &str = "\
Examples:
  tribunal drafts \"docs/**/*.md\" --evidence sources/ --fail-on contradicted,misquoted
  tribunal drafts a.md b.docx --evidence sources/ --results now --since main --fail-on new

Exit codes are as for verify. A draft that could not be checked outweighs one that did not pass.";

pub const REFERENCES_EXAMPLES: &str = "\
Examples:
  tribunal references refs.bib
  tribunal references paper.pdf --output references.html
  tribunal references paper.tex --fail-on not_found,retracted

Exit codes: 0 a complete result, 1 bad input or settings, 2 a look-up failed,
3 --fail-on or --strict.";

pub const BATCH_EXAMPLES: &str = "\
A row has claim or text, documents, and perhaps id and question. Ragas's and DeepEval's names for
these serve too. Each row's result is printed as one line of JSON, in order.

Examples:
  tribunal batch answers.jsonl --min-pass 0.9 --results done.jsonl > results.jsonl
  tribunal batch ragas.csv --fail-on contradicted --output junit.xml

Exit codes: 0 every row was checked, 1 bad input or settings, 2 some rows could not be checked,
3 --min-pass, --fail-on or --strict. Under any of those three, a bad row is one that failed.";

pub const REVIEW_EXAMPLES: &str = "\
Examples:
  tribunal review PetCam \"A camera that tells owners how their dog feels.\"
  tribunal review \"Payments API\" --template security-api-review --fail-on revise --document design.md

Exit codes: 0 a complete result, 1 bad input or settings, 2 incomplete or failed, 3 --fail-on.";
