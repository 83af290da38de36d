//! Finds the bibliographies whose keys a LaTeX or Pandoc draft cites.

use std::path::{Path, PathBuf};

use crate::files::{self, has_ending};

const COMMANDS: [&str; 2] = ["\\bibliography{", "\\addbibresource"];
const TEXT_DRAFTS: [&str; 7] = ["tex", "ltx", "md", "markdown", "qmd", "rmd", "txt"];

/// Those that the draft names. One that cites keys and names none takes the `.bib` beside it, if
/// there is just one and `given` holds none. `parts` are the draft and then its chapters.
pub fn of(parts: &[PathBuf], given: &[PathBuf]) -> Vec<PathBuf> {
    let is_text = |draft: &&PathBuf| draft.is_file() && has_ending(draft, &TEXT_DRAFTS);
    let Some(folder) = parts
        .first()
        .filter(is_text)
        .map(|own| files::folder_of(own))
    else {
        return Vec::new();
    };
    let texts = parts.iter().filter_map(|own| files::verbatim(own).ok());
    let source = Vec::from_iter(texts).join("\n");
    let named = named(&source).into_iter().map(|name| folder.join(name));
    let mut all: Vec<PathBuf> = named.filter(|path| path.is_file()).collect();
    let cites_keys = source.contains("cite{") || source.contains("\\cite") || source.contains("[@");
    if all.is_empty() && cites_keys && !given.iter().any(|path| is_bibliography(path)) {
        let beside = folder.read_dir().into_iter().flatten().flatten();
        all.extend(
            beside
                .map(|entry| entry.path())
                .filter(|path| has_ending(path, &["bib"])),
        );
        all.truncate(usize::from(all.len() == 1));
    }
    let real = |path: &PathBuf| path.canonicalize().ok();
    all.retain(|path| given.iter().all(|own| real(own) != real(path)));
    all
}

/// A draft may be a stranger's, so it can name nothing but a bibliography, by a relative path.
fn named(source: &str) -> Vec<PathBuf> {
    let lines = source
        .lines()
        .map(|line| line.split('%').next().unwrap_or_default());
    let code = lines.collect::<Vec<_>>().join(" ");
    let after = COMMANDS
        .iter()
        .flat_map(|command| code.match_indices(command));
    let lists = after.filter_map(|(at, _)| code[at..].split_once('{')?.1.split('}').next());
    let with_ending = |name: &str| match is_bibliography(Path::new(name.trim())) {
        true => name.trim().to_owned(),
        false => format!("{}.bib", name.trim()),
    };
    let in_latex = lists.flat_map(|list| list.split(',')).map(with_ending);

    let mut head = source
        .lines()
        .skip_while(|line| !line.starts_with("bibliography:"));
    let first = head
        .next()
        .and_then(|line| line.strip_prefix("bibliography:"));
    let items = head.map_while(|line| line.trim_start().strip_prefix("- "));
    let in_front_matter = first
        .into_iter()
        .flat_map(|list| list.split(','))
        .chain(items);
    let bare = |name: &str| name.trim_matches([' ', '[', ']', '"', '\'']).to_owned();

    let all = in_latex.chain(in_front_matter.map(bare)).map(PathBuf::from);
    let mut all: Vec<_> = all
        .filter(|path| path.is_relative() && is_bibliography(path))
        .collect();
    all.dedup();
    all
}

fn is_bibliography(path: &Path) -> bool {
    has_ending(path, &["bib", "bibtex", "ris"])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_names_only_bibliographies_by_relative_paths() {
        for (source, expected) in [
            (
                "\\bibliography{a, ../b.bib}\n% \\bibliography{old}",
                "a.bib ../b.bib",
            ),
            (
                "\\bibliographystyle{plain}\\addbibresource[label=x]{a.bib}",
                "a.bib",
            ),
            ("---\nbibliography: \"a.bib\"\n---", "a.bib"),
            ("---\nbibliography: [a.bib, b.ris]\n---", "a.bib b.ris"),
            (
                "---\nbibliography:\n  - a.bib\n  - b.bib\ntitle: T\n---\n- c.bib",
                "a.bib b.bib",
            ),
            ("\\bibliography{/home/x/own}\nbibliography: .env", ""),
        ] {
            let expected: Vec<PathBuf> = expected.split_whitespace().map(PathBuf::from).collect();
            assert_eq!(named(source), expected, "{source}");
        }
    }
}
