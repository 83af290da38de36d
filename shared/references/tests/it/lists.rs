//! Reference lists and bibliographies, as styles and programs write them.

use tribunal_core::result::Field::{Authors, Title, Venue, Year};
use tribunal_references::{Index, Record};

use crate::library::Library;
use crate::listed;

const TITLE: &str = "Tides of the northern lakes";

fn assert_is_found(entry: &str, authors: &[&str]) {
    let library = Library::new([Record {
        title: TITLE.into(),
        authors: authors.iter().map(|own| own.to_string()).collect(),
        venue: "Lake Studies".into(),
        published: "2020".into(),
        ..Record::default()
    }]);
    let all = listed(entry);
    assert_eq!(all.len(), 1, "{entry}: {all:?}");
    // One of them is sent the entry, and the other a guess at its title.
    for index in [Index::Crossref, Index::OpenAlex] {
        let finding = library.audit(&all[0], &[index]);
        assert_eq!(
            (&finding.compared[..], &finding.differences[..]),
            (&[Title, Authors, Year, Venue][..], &[][..]),
            "{entry}"
        );
    }
}

#[test]
fn each_style_gives_its_authors_title_year_and_venue() {
    for entry in [
        "Lee, B., & Müller, C. J. (2020). Tides of the northern lakes. Lake Studies, 12(3), 45–67.",
        "[1] B. Lee and C. J. Müller, “Tides of the northern lakes,” Lake Studies, vol. 12, no. 3, pp. 45–67, 2020.",
        "1. Lee B, Müller CJ. Tides of the northern lakes. Lake Studies. 2020;12(3):45-67.",
        "Lee, Bo, and Carl J. Müller. 2020. “Tides of the northern lakes.” Lake Studies 12 (3): 45–67.",
        "Lee, Bo, and Carl J. Müller. \"Tides of the northern lakes.\" Lake Studies, vol. 12, no. 3, 2020, pp. 45-67.",
        "Lee, B. and Müller, C.J. (2020) ‘Tides of the northern lakes’, Lake Studies, 12(3), pp. 45–67.",
        "1. Lee, B. & Müller, C. J. Tides of the northern lakes. Lake Studies 12, 45–67 (2020).",
        "[1] Bo Lee and Carl J. Müller. 2020. Tides of the northern lakes. Lake Studies 12, 3 (2020), 45–67.",
        "Lee, Bo J., and Carl Müller. Tides of the northern lakes. Lake Studies 12 (2020): 45–67.",
        "Lee B, Müller CJ: Tides of the northern lakes. Lake Studies 2020, 12:45-67.",
        "Lee, B., Müller, C., Tides of the northern lakes. Lake Studies 2020, 12, 45-67.",
        "B. Lee and others, Tides of the northern lakes, Lake Studies 12 (2020) 45.",
        "Bo Lee and Carl Müller, ‘Tides of the northern lakes’ (2020) 12 Lake Studies 45.",
        "Bo Lee & Carl Müller, Tides of the Northern Lakes, 12 Lake Stud. 45 (2020).",
        "@article{k, author = {Bo Lee and others}, title = {Tides of the \\mkbibquote{northern} lakes}, journal = {Lake Studies}, year = 2020}",
        "@article{k, author = {Lee, Bo and M{\\\"u}ller, Carl J.}, title = {Tides of the {northern} lakes},\n journal = \"Lake Studies\", year = 2020}",
        "@string{ls = {Lake Studies}}\n@ARTICLE{k,\n AUTHOR = {Bo Lee and Carl M\\\"{u}ller},\n TITLE = {Tides of the northern lakes}, JOURNAL = ls, date = {2020-05}}",
        "TY  - JOUR\r\nAU  - Lee, Bo\r\nAU  - Müller, Carl\r\nTI  - Tides of the\r\n northern lakes\r\nJO  - Lake Studies\r\nPY  - 2020///\r\nZZ  - x\r\nER  - \r\n",
        "TY  – JOUR\nAU  - Lee, Bo\nAU  – Müller, Carl\nTI  — Tides of the northern lakes\nJO  – Lake Studies\nPY  - 2020\nER  –\n",
    ] {
        assert_is_found(entry, &["Bo Lee", "Carl J. Müller"]);
    }
}

#[test]
fn a_list_is_cut_into_its_entries_however_it_is_wrapped() {
    let apa = [
        "Lee, B. (2020). Tides of the northern lakes. Lake Studies, 12, 45.",
        "Wu, C., & Ito, D. (2019). Ice on small ponds. Cold Water, 3, 1–9.",
        "Roy, E. (2018). Reeds as shelter. Marsh Notes, 7, 22.",
    ];
    let numbered = |form: &str, gap: &str| {
        let entries = (1..)
            .zip(apa)
            .map(|(n, entry): (u8, _)| form.replace('n', &n.to_string()) + entry);
        entries.collect::<Vec<_>>().join(gap)
    };
    for text in [
        apa.join("\n"),
        apa.join("\r\n\r\n\r\n"),
        format!("REFERENCES\n{}", apa.join("\n").replace("). ", ").\n    ")),
        format!(
            "# Paper\n\nSome words.\n\n## Works cited\n\n{}\n\n## Appendix\n\nMore words.",
            numbered("- ", "\n")
        ),
        numbered("[n] ", "\n"),
        numbered("[n] ", " "),
        numbered("n. ", "\n"),
        numbered("n) ", "\n\n"),
    ] {
        let found: Vec<_> = listed(&text)
            .into_iter()
            .map(|own| (own.id, own.text))
            .collect();
        let expected: Vec<_> = (1..)
            .zip(apa)
            .map(|(n, entry): (u8, _)| (n.to_string(), entry.to_owned()))
            .collect();
        assert_eq!(found, expected, "{text}");
    }
}

#[test]
fn a_name_may_have_a_particle_or_begin_in_lower_case() {
    let text = "Lee, B. (2020). Tides of the northern lakes. Lake Studies, 12, 45.\n\n\
        d’Amore, F. (2019). Ice on small ponds. Cold Water, 3, 1–9.\n\n\
        van Dijk, E. (2018). Reeds as shelter. Marsh Notes, 7, 22.";
    assert_eq!(listed(text).len(), 3);
    let entry = "1. Berg A van der, d&apos;Amore F, Silva BC da. Tides of the northern lakes. Lake Studies. 2020.";
    assert_is_found(
        entry,
        &["Anna van der Berg", "Flo d’Amore", "Bea C. da Silva"],
    );
}

#[test]
fn a_broken_entry_is_listed_and_costs_only_itself() {
    let text = "@article{a, title = {One of them}}\n@article{b, title = {Never closed,\n year = 2020\n@book{c, title = {The last}}";
    let found: Vec<_> = listed(text)
        .into_iter()
        .map(|own| (own.can_be_looked_up(), own.id))
        .collect();
    assert_eq!(
        found,
        [(true, "a".into()), (false, "b".into()), (true, "c".into())]
    );
}

#[test]
fn several_dashes_may_stand_before_an_entry() {
    let all = listed(
        "References\n\n-- -- Lee, B. (2020). Tides of the northern lakes. Lake Studies, 12, 45.",
    );
    assert_eq!(all[0].work.title, TITLE);
}

#[test]
fn no_text_makes_it_panic() {
    let pieces = [
        "[1] ",
        "[2–4]",
        "Lee, B. ",
        "(2020). ",
        "“",
        "”",
        "é",
        "²",
        "\n",
        "\n\n",
        "References\n",
        "1. ",
        "et al. ",
        "10.1234/x ",
        "https://a.example/",
        "[^a]",
        "[^a]: ",
        "\\cite{",
        "}",
        "[@k]",
        " v. ",
        "410 U.S. 113 ",
        ", ",
        "; ",
        "& ",
        "@article{k,",
        "title={",
        "\\begin{document}",
        "\\'",
        "TY  - JOUR\n",
        "- ",
        "…",
        "J. ",
        "(",
        ")",
    ];
    let mut dice = fastrand::Rng::with_seed(1);
    for _ in 0..3_000 {
        let text: String = (0..dice.usize(1..25))
            .map(|_| pieces[dice.usize(..pieces.len())])
            .collect();
        let name = ["", "a.md", "a.tex", "a.bib"][dice.usize(..4)];
        let reading =
            tribunal_documents::Reading::draft(tribunal_documents::Hint::from_file_name(name));
        if let Ok(document) = tribunal_documents::read(text.as_bytes(), &reading) {
            let found = tribunal_references::Bibliography::of_list(&document, &[]);
            for sentence in document.sentences() {
                let citing = found.cited_by(document.text(), &sentence.bytes, false);
                assert!(
                    citing.iter().all(|at| *at < found.references.len()),
                    "{text}"
                );
            }
        }
    }
}
