//! A LaTeX draft is read with the files that it takes in.

use tribunal_documents::{Hint, Reading};
use tribunal_text::document::{Document, Unread};

use crate::stops;

/// Supplies what the reader asks for, as the command does.
fn thesis(main: &str, files: &[(&str, &str)]) -> Document {
    let mut reading = Reading::draft(Hint::from_file_name("main.tex"));
    loop {
        let document = tribunal_documents::read(main.as_bytes(), &reading).unwrap();
        let Some(Unread::Included(names)) = document.unread().last() else {
            return document;
        };
        let Some(name) = names.iter().find(|own| !reading.chapters.was_sought(own)) else {
            return document;
        };
        let found = files.iter().find(|own| own.0 == name);
        let found = found.map(|own| (format!("{name}.tex"), own.1.to_owned()));
        reading.chapters.add(name.clone(), found);
    }
}

fn located(document: &Document) -> Vec<String> {
    let line = |own: tribunal_text::document::Sentence| {
        let place = document.locate(own.bytes.start, None).unwrap();
        format!(
            "{} {}",
            place.within("t/main.tex"),
            &document.text()[own.bytes]
        )
    };
    document.sentences().into_iter().map(line).collect()
}

#[test]
fn chapters_are_read_in_their_places_with_their_own_lines() {
    let main = "\\documentclass{book}\n\\input{macros}\n\\begin{document}\nIt is old.\n\\ch{one}\n\\subfile{b/two}\n\n\\import{c/}{three}\n% \\input{old}\nIt stands.\n\\end{document}\nNot printed. % é\r";
    let document = thesis(
        main,
        &[
            (
                "macros",
                "\\newcommand{\\len}{999}\\newcommand{\\ch}[1]{\\include{#1}} % no line end",
            ),
            (
                "one",
                "% é\r\n\r\nIt is \\len{} m long.\\footnote{It has 3 arches.}\r\n",
            ),
            (
                "b/two",
                "\\documentclass[../main]{subfiles}\n\\graphicspath{{x/}}\n\\begin{document}\n\\input{near}\n\\input{top}\n\\end{document}\nNot printed.",
            ),
            ("b/near", "It is near."),
            ("near", "It is the wrong file."),
            ("top", "It is on top."),
            ("c/three", "\\subimport{d/}{four}"),
            ("c/d/four", "\nIt is deep.\n"),
            ("old", "It is not printed."),
        ],
    );
    assert_eq!(
        located(&document),
        [
            "t/main.tex:4 It is old.",
            "t/one.tex:3 It is 999 m long.",
            "t/b/near.tex:1 It is near.",
            "t/top.tex:1 It is on top.",
            "t/c/d/four.tex:2 It is deep.",
            "t/main.tex:10 It stands.",
            "t/one.tex:3 It has 3 arches.",
        ]
    );
    assert_eq!(stops(&document), [""; 0]);
    assert_eq!(document.written()[1].words, r"It is \len{} m long.");
}

#[test]
fn no_range_names_other_words_of_the_main_file() {
    let main =
        "It is \\input{n} m long. It ends \\input{end}\n\\input{n} eels live there. It is old.";
    let document = thesis(main, &[("n", "999"), ("end", "here. It is wet.")]);
    assert_eq!(
        document.text(),
        "It is 999 m long. It ends here. It is wet. 999 eels live there. It is old."
    );
    let tied = document.written().iter();
    let tied = tied.map(|own| {
        (
            &*own.words,
            main.get(own.characters.clone()),
            own.characters.start > main.len(),
        )
    });
    assert_eq!(
        Vec::from_iter(tied),
        [
            (
                r"It is \input{n} m long.",
                Some(r"It is \input{n} m long."),
                false
            ),
            ("It ends", Some("It ends"), false),
            ("It is wet.", None, true),
            ("999", None, true),
            ("It is old.", Some("It is old."), false),
        ]
    );
}

#[test]
fn a_cycle_a_missing_file_and_a_listing_stay_unread() {
    let files = [
        ("a", "It is wet. \\input{b}"),
        ("b", "It is cold. \\input{a} \\input{gone}"),
        ("c", "x"),
    ];
    let document = thesis("It is old. \\input{a} \\verbatiminput{c}", &files);
    assert_eq!(document.text(), "It is old. It is wet. It is cold.");
    assert_eq!(
        document.unread(),
        [Unread::Included(
            ["a", "c", "gone"].map(String::from).into()
        )]
    );
}

#[test]
fn chapters_that_multiply_each_other_stop_a_pass() {
    let files = (0..40).map(|at| {
        (
            at.to_string(),
            format!("\\input{{{0}}}\\input{{{0}}}%{1:999}", at + 1, ""),
        )
    });
    let files = Vec::from_iter(files.chain([("40".to_owned(), String::new())]));
    let files = Vec::from_iter(files.iter().map(|own| (&*own.0, &*own.1)));
    assert_eq!(stops(&thesis("It is old. \\input{0}", &files)).len(), 1);
}
