//! Which reference each sentence cites.

use tribunal_core::files::File;
use tribunal_references::Bibliography;
use tribunal_text::document::{Builder, Cites, Kind, Prose, Work};

use crate::{file, read};

const LIST: &str = "\n\n# References\n\n1. Lee, B. (2020). Tides of the lakes. Lake Studies, 12, 45.\n2. Wu, C., & Ito, D. (2019a). Ice on small ponds. Cold Water, 3, 1.\n3. Roy, E., Ash, F., & Oak, G. (2018). Reeds as shelter. Marsh Notes, 7, 22.\n";
const BIB: &str = "@article{lee, title={Tides of the lakes}}\n@article{wu:19, title={Ice}}\n@book{unused, title={Reeds}}";

/// The ids that each sentence cites. A mark without an entry ends in `?`.
fn cited(name: &str, text: &str, evidence: &[File]) -> Vec<String> {
    let draft = read(name, text);
    let found = Bibliography::of_draft(&draft, evidence);
    let own = draft
        .sentences()
        .into_iter()
        .filter(|own| !found.is_entry(&own.bytes));
    let own = own.filter(|own| &draft.text()[own.bytes.clone()] != "References");
    own.map(|sentence| {
        let is_first = draft.blocks()[sentence.block].bytes().start == sentence.bytes.start;
        let citing = found
            .cited_by(draft.text(), &sentence.bytes, is_first)
            .into_iter();
        let ids = citing.map(|at| &found.references[at]);
        let ids = ids.map(|own| own.id.clone() + if own.is_unmatched { "?" } else { "" });
        ids.collect::<Vec<_>>().join(" ")
    })
    .collect()
}

#[test]
fn each_kind_of_mark_finds_its_entry() {
    for (text, expected) in [
        ("Lakes move [1]. Ponds freeze [2, 3].", ["1", "2 3"]),
        ("Lakes move [1–3]. Ponds freeze [7].", ["1 2 3", "7?"]),
        ("Lakes move.[1] Ponds freeze.[2]", ["1", "2"]),
        ("Lakes move. [1] Ponds freeze.", ["1", ""]),
        ("Lakes move.¹ Ponds of 4 m² freeze.", ["1", ""]),
        (
            "Lakes move (Lee, 2020; Roy et al., 2018). Wu and Ito (2019a) saw ice.",
            ["1 3", "2"],
        ),
        (
            "Lakes move (Fry et al., 2001). They did so (March 2020).",
            ["Fry 2001?", ""],
        ),
        ("Take row[2] of it. It lies in [0, 1].", ["", ""]),
    ] {
        assert_eq!(
            cited("a.md", &format!("{text}{LIST}"), &[]),
            expected,
            "{text}"
        );
    }
}

#[test]
fn notes_links_and_identifiers_are_references() {
    for (text, expected) in [
        (
            "Lakes move.[^a] Ponds freeze.[^b]\n\n[^a]: https://a.example/x\n\n[^b]: Ibid.",
            ["a", "a"],
        ),
        (
            "Lakes [move](https://doi.org/10.5555/a). Ponds freeze.[^z]",
            ["10.5555/a", "z?"],
        ),
        (
            "Lakes move (arXiv:2106.00001). Ponds freeze, PMID: 12345678.",
            ["2106.00001", "12345678"],
        ),
        (
            "It held so in Roe v. Wade, 410 U.S. 113 (1973). See https://a.example/x.",
            ["410 U.S. 113", "https://a.example/x"],
        ),
    ] {
        assert_eq!(cited("a.md", text, &[]), expected, "{text}");
    }
}

#[test]
fn keys_are_found_in_the_bibliography_that_comes_with_the_draft() {
    let bib = [file("refs.bib", BIB)];
    for (name, text) in [
        (
            "a.md",
            "Lakes move [@lee, p. 3; @wu:19]. Ponds freeze [@nobody], says @someone.",
        ),
        (
            "a.tex",
            "\\begin{document}\nLakes move~\\citep[p.~3]{lee, wu:19}. % \\cite{unused}\nPonds freeze \\cite{nobody}.\n\\end{document}",
        ),
    ] {
        assert_eq!(cited(name, text, &bib), ["lee wu:19", "nobody?"], "{text}");
        assert_eq!(
            Bibliography::of_draft(&read(name, text), &bib)
                .references
                .len(),
            3
        );
    }
}

#[test]
fn a_reference_names_a_supplied_file_by_its_name_its_title_or_its_doi() {
    let files = [
        file("minutes.txt", "The board met."),
        file(
            "x1.txt",
            "Tides of the northern lakes\n\ndoi:10.5555/t\n\nThey move.",
        ),
    ];
    for (note, expected) in [
        ("See minutes.txt, p. 2.", Some(0)),
        ("[The record](docs/minutes.txt)", Some(0)),
        (
            "Lee, B. (2020). Tides of the northern lakes. Lake Studies.",
            Some(1),
        ),
        ("https://doi.org/10.5555/T", Some(1)),
        (
            "Wu, C. (2019). Minutes of daylight in winter. Cold Water.",
            None,
        ),
    ] {
        let found = Bibliography::of_draft(
            &read("a.md", &format!("It is so.[^1]\n\n[^1]: {note}")),
            &files,
        );
        assert_eq!(
            found.references[0].supplied.as_ref().map(|own| own.0),
            expected,
            "{note}"
        );
    }
}

#[test]
fn an_embedded_record_finds_its_entry_or_stands_for_it() {
    let work = |title: &str, author: &str| Work {
        title: title.into(),
        authors: vec![author.into()],
        year: Some(2020),
        doi: format!("10.5555/{}", &author[..2]),
        ..Work::default()
    };
    let mut builder = Builder::new(usize::MAX);
    for own in [
        work("Tides of the lakes", "Lee, Bo"),
        work("Ice on ponds", "Wu, Carl"),
    ] {
        let mut prose = Prose::from("It is so (Someone Else, 2020)");
        prose.cite(Cites::Works(vec![own], 20));
        builder.block(Kind::Paragraph, prose);
    }
    builder.block(Kind::Heading(1), Prose::from("References"));
    builder.block(
        Kind::Paragraph,
        Prose::from("Lee, B. (2020). Tides of the lakes. Lakes, 1, 2."),
    );
    let draft = builder.finish().unwrap();
    let found = Bibliography::of_draft(&draft, &[]);
    let all = found.references.iter();
    let all = Vec::from_iter(all.map(|own| (&*own.id, &*own.identifiers[0].id)));
    assert_eq!(all, [("1", "10.5555/Le"), ("Wu 2020", "10.5555/Wu")]);
    for (at, sentence) in draft.sentences().iter().take(2).enumerate() {
        assert_eq!(found.cited_by(draft.text(), &sentence.bytes, true), [at]);
    }
}
