//! Every work in a list or a note is a row, under its printed number.

use tribunal_core::evidence::search::ReferenceStatus::{Found, NotChecked, NotFound};
use tribunal_references::{Bibliography, Index, Record};

use crate::library::Library;
use crate::{listed, read};

const LEE: &str = "Lee, B. (2020). Tides of the northern lakes. Lake Studies, 12(3), 45–67.";
const WU: &str = "Wu, C. (2019). Ice on small ponds. Cold Water, 3, 1–9.";

fn ids(text: &str) -> Vec<String> {
    listed(text).into_iter().map(|own| own.id).collect()
}

/// For each note, the first word of each work that it cites.
fn noted(notes: &[&str]) -> Vec<String> {
    let calls = (1..=notes.len()).map(|n| format!("It is so.[^{n}]\n\n"));
    let bodies = (1..)
        .zip(notes)
        .map(|(n, note): (u8, _)| format!("[^{n}]: {note}\n\n"));
    let draft = read("a.md", &calls.chain(bodies).collect::<String>());
    let found = Bibliography::of_draft(&draft, &[]);
    let first = |at: usize| {
        let own = &found.references[at];
        let word = own.text.split([' ', ',']).next().unwrap();
        format!("{word}{}", if own.refers_back { "?" } else { "" })
    };
    let sentences = draft.sentences().into_iter().take(notes.len());
    let cited = sentences.map(|own| found.cited_by(draft.text(), &own.bytes, true));
    cited
        .map(|own| Vec::from_iter(own.into_iter().map(first)).join(" "))
        .collect()
}

#[test]
fn an_entry_without_its_last_stop_is_not_joined_to_the_next() {
    for next in [
        "Nemo, A. (2019). Owls at sea. Bird Notes, 4, 77.",
        "Nemo, Anna. \"Owls at sea.\" Bird Notes, vol. 4, no. 2, 2019, pp. 77-91.",
        "Nemo A, Fry B. Owls at sea. Bird Notes. 2019;4:77.",
        "A. Nemo, “Owls at sea,” Bird Notes, vol. 4, p. 77, 2019.",
        "Nemo, A. (in press). Owls at sea. Bird Notes.",
        "nemo, a. (2019) owls at sea. york: ash",
        "———. 2019. Owls at sea. Bird Notes 4: 77.",
    ] {
        // Within a line, only the record can tell words in lower case from the entry before.
        for gap in [" ", "\n", "\n\n"]
            .into_iter()
            .skip(usize::from(next.starts_with('n')))
        {
            let all = [LEE.trim_end_matches('.'), next, WU];
            let found = listed(&format!("References\n\n{}", all.join(gap)));
            assert_eq!(
                Vec::from_iter(found.iter().map(|own| &own.text)),
                all,
                "{gap:?}"
            );
        }
    }
}

#[test]
fn what_the_record_does_not_explain_is_audited_apart() {
    let library = Library::new([Record {
        title: "Tides of the northern lakes".into(),
        authors: vec!["Bo Lee".into()],
        venue: "Lake Studies".into(),
        published: "2020".into(),
        ..Record::default()
    }]);
    for (rest, status) in [
        (
            "Owls at sea in a hard winter, Bird Notes 4 (2011) 77",
            NotChecked,
        ),
        (
            "Anna Nemo. Owls at sea in a hard winter. Bird Notes, 2020.",
            NotFound,
        ),
    ] {
        let cited = listed(&format!(
            "References\n\n[1] {} {rest}",
            LEE.trim_end_matches('.')
        ));
        let finding = library.audit(&cited[0], &[Index::Crossref]);
        let others = finding
            .others
            .iter()
            .map(|own| (&*own.0.text, own.1.status));
        assert_eq!(
            (finding.status, Vec::from_iter(others)),
            (Found, vec![(rest, status)])
        );
    }
}

#[test]
fn entries_keep_their_printed_numbers() {
    let header = "Lake Studies 14 (2021)\n\n";
    let text = format!(
        "# References\n\n[1] {LEE}\n\n# Lee et al.\n\n[2] {WU}\n\n[4] {LEE}\n\n{header}[5] {WU}"
    );
    let mut found = ids(&text);
    found.retain(|id| id != "unnumbered");
    assert_eq!(found, ["1", "2", "4", "5"]);
    assert_eq!(
        ids(&format!("References\n\n[Lee20] {LEE}\n[Wu19] {WU}")),
        ["Lee20", "Wu19"]
    );
    assert_eq!(
        ids(&format!("References\n\n1 {LEE}\n2 a) {WU}; b) {LEE}")),
        ["1", "2a", "2b"]
    );
}

#[test]
fn a_list_may_be_a_table_or_have_parts() {
    for text in [
        format!("# References\n\n| [1] | {LEE} |\n|---|---|\n| [2] | {WU} |"),
        format!("# References\n\n| No. | Work |\n|---|---|\n| 1. | {LEE} |\n| 2. | {WU} |"),
        format!("# Bibliography\n\n## Books\n\n{LEE}\n\n## Articles\n\n{WU}"),
        format!(
            "# Lesetipps\n\n{LEE}\n\n{WU}\n\n# Appendix\n\n{}",
            "It is old.\n\n".repeat(40)
        ),
    ] {
        let found = Bibliography::of_draft(&read("a.md", &text), &[]).references;
        let found = Vec::from_iter(found.iter().map(|own| (&*own.id, &*own.text)));
        assert_eq!(found, [("1", LEE), ("2", WU)], "{text}");
    }
}

#[test]
fn each_chapter_cites_its_own_list() {
    let text = format!(
        "Lakes move [1, 2].\n\n# References\n\n[1] {LEE}\n\n# Ponds\n\nPonds freeze [1].\n\n# References\n\n[1] {WU}\n\n[2] {LEE}"
    );
    let draft = read("a.md", &text);
    let found = Bibliography::of_draft(&draft, &[]);
    let cited = |words: &str| {
        let at = draft.text().find(words).unwrap();
        let all = found.cited_by(draft.text(), &(at..at + words.len()), true);
        Vec::from_iter(all.into_iter().map(|at| &found.references[at].text[..3]))
    };
    assert_eq!(cited("Lakes move [1, 2]."), ["Lee", "[2]"]);
    assert_eq!(cited("Ponds freeze [1]."), ["Wu,"]);
}

#[test]
fn a_note_gives_each_work_that_it_cites() {
    for (note, works) in [
        ("Anna Nemo, ‘Owls at Sea’ (2019) 4 Bird Notes 77.", "Anna"),
        ("Anna Nemo, Owls at Sea (OUP 2019) 12.", "Anna"),
        (
            "Anna Nemo, Owls Are Not What They Seem, 104 Yale L.J. 77, 80 (2019) (arguing that owls swim).",
            "Anna",
        ),
        (
            "Bo Lee, Tides (Leeds: Mill, 2020), 12; Anna Nemo, “Owls,” Bird Notes 4 (2019): 77.",
            "Bo Anna",
        ),
        (
            "Bo Lee, Tides (Leeds: Mill, 2020), 12. See also Anna Nemo, Owls (York: Ash, 2019).",
            "Bo Anna",
        ),
        (
            "This is disputed. For another view, see Anna Nemo, Owls at Sea (OUP 2019).",
            "Anna",
        ),
        (
            "The point was first made by Anna Nemo, “Owls,” Bird Notes 4 (2019): 77.",
            "Anna",
        ),
        (
            "Lee, B.; Wu, C. Tides. Lake Studies 2020, 12, 45; Nemo, A. Owls. Bird Notes 2019, 4, 77.",
            "Lee Nemo",
        ),
        (
            "Roe v. Wade, 410 U.S. 113 (1973); 42 U.S.C. § 1983.",
            "Roe 42",
        ),
        ("The mill opened in 1832, and it is 999 metres long.", ""),
        ("See supra Part II.", ""),
        ("ANNA NEMO, BO LEE & CARL WU, OWLS ARE BACK (2016).", "ANNA"),
        (
            "As Anna Nemo has shown in Owls at Sea (York: Ash, 2019), they swim.",
            "As",
        ),
        (
            "Bo Lee, Tides (Leeds: Mill, 2020) and Anna Nemo, Owls (York: Ash, 2019).",
            "Bo Anna",
        ),
        ("Bo Lee, Tides (1978; repr., Leeds: Mill, 2020), 4.", "Bo"),
    ] {
        assert_eq!(noted(&[note]), [works], "{note}");
    }
}

#[test]
fn a_short_form_cites_its_work_or_is_a_row_of_its_own() {
    let first =
        "Bo Lee, Tides of the Lakes (Leeds: Mill, 2020), 12; Carl Wu, Ice (York: Ash, 2019).";
    for (note, works) in [
        ("Id. at 107.", "Carl"),
        ("Lee, op. cit., p. 4.", "Bo"),
        ("Lee, supra note 1, at 4.", "Bo"),
        ("See supra note 1.", "Bo Carl"),
        ("Lee (n 1) 4; Wu (n 1) 9.", "Bo Carl"),
        ("Lee, Tides, 14.", "Bo"),
        ("Lee 2020, 14.", "Bo"),
        ("Ibid., 3. Anna Nemo, Owls at Sea (OUP 2019).", "Carl Anna"),
        ("Lee, Owls, 14.", "Lee?"),
        ("Nemo, supra note 1, at 4.", "Nemo?"),
    ] {
        assert_eq!(noted(&[first, note])[1], works, "{note}");
    }
}

#[test]
fn id_after_a_case_cites_it_for_the_sentence_before() {
    let draft = read(
        "a.md",
        "See Roe v. Wade, 410 U.S. 113 (1973). The law was void. Id. at 107.",
    );
    let found = Bibliography::of_draft(&draft, &[]);
    let all = draft.sentences();
    assert_eq!(found.cited_by(draft.text(), &all[1].bytes, false), [0]);
    assert!(found.is_entry(&all[2].bytes));
}

#[test]
fn an_authors_mark_finds_any_spelling_of_the_name_and_a_cell_or_an_imprint_is_none() {
    let text = "It is so (de Barra, 2020; WHO, 2019; García Márquez, 2018). Van Dijk (2017) agrees.\n\n\
        Lake Reports (2021) 10:123\n\n| Country | Eels |\n|---|---|\n| Germany (2016) | 4 |\n\n# References\n\n\
        de Barra, M. (2020). Tides. Lakes, 1, 2.\n\nWorld Health Organization. (2019). Eels and health. Geneva.\n\n\
        García Márquez, G. (2018). Ice. Ponds, 3, 4.\n\nEva van Dijk and Bo Lee. 2017. Reeds. Marsh 7, 22.";
    let found = Bibliography::of_draft(&read("a.md", text), &[]).references;
    assert_eq!(
        Vec::from_iter(found.iter().map(|own| &own.id)),
        ["1", "2", "3", "4"]
    );
}

#[test]
fn a_title_that_is_a_sentence_or_a_citation_outside_any_list_is_still_a_row() {
    for (text, expected) in [
        (
            "References\n\nIto, Noor. 2015. Eels are back in the lakes. Mill Press.",
            "Ito, Noor.",
        ),
        (
            "References\n\n[1] It was measured again in 2015 by Noor Ito.",
            "It was",
        ),
        (
            "The lakes rose.\n\n7Noor Ito, ‘Eels’ (2015) 3 Lake Studies 317.\n\nThey fell.",
            "Noor Ito",
        ),
        (
            "The lakes rose. See Noor Ito, Eels, 3 Lake Stud. 317 (2015). They then fell.",
            "Noor Ito",
        ),
    ] {
        let all = listed(text);
        assert!(
            all.len() == 1 && all[0].text.starts_with(expected),
            "{text}: {all:?}"
        );
    }
}
