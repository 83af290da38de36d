//! Tracked changes, wherever Word happens to have cut its runs.

use std::io::{Cursor, Read};

use fastrand::Rng;
use tribunal_core::result::{Edit, Remark};
use tribunal_documents::{Hint, Marking, ReadError, Reading};

use crate::draft;
use crate::office::docx;

const WORDS: [&str; 8] = ["lamps", "4.1", "R&D", "<5%", "naïve", "橋", "a", "it’s"];
const TYPES: (&str, &str) = ("[Content_Types].xml", "<Types/>");

fn words(rng: &mut Rng, count: usize) -> String {
    Vec::from_iter((0..count).map(|_| WORDS[rng.usize(..WORDS.len())])).join(" ")
}

fn runs(rng: &mut Rng, text: &str) -> String {
    let mut xml = "<r><t>".to_owned();
    for own in text.chars() {
        xml += match rng.u8(..20) {
            0 => "</t></r><r><rPr><b/></rPr><t>",
            1 => "</t></r><proofErr/><r><t>",
            2 => "</t><lastRenderedPageBreak/><t>",
            _ => "",
        };
        xml += &quick_xml::escape::escape(own.to_string());
    }
    xml + "</t></r>"
}

fn marking(remarks: Vec<Remark>) -> Marking {
    Marking {
        reading: Reading::draft(Hint::default()),
        sha256: None,
        remarks,
        at: "2026-01-05T09:00:00Z".to_owned(),
    }
}

fn rejected(file: &[u8]) -> String {
    let (mut archive, mut xml) = (
        zip::ZipArchive::new(Cursor::new(file)).unwrap(),
        String::new(),
    );
    let mut part = archive.by_name("word/document.xml").unwrap();
    part.read_to_string(&mut xml).unwrap();
    let swapped = xml
        .replace("w:delText", "w:t")
        .replace("w:del", "w:was")
        .replace("w:ins", "w:del");
    let body = swapped
        .split_once("<body>")
        .unwrap()
        .1
        .split_once("</body>")
        .unwrap()
        .0;
    draft(&docx(body, &[], &[])).into_text()
}

#[test]
fn accepting_gives_the_corrected_text_and_rejecting_the_original() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let lines = Vec::from_iter((0..3).map(|_| words(rng, 8)));
        let body = String::from_iter(lines.iter().map(|own| format!("<p>{}</p>", runs(rng, own))));
        let (file, text) = (docx(&body, &[], &[TYPES]), lines.join("\n\n"));
        let mut remarks = Vec::new();
        let mut start = 0;
        for line in &lines {
            let all = Vec::from_iter(line.split(' '));
            let (from, count) = (rng.usize(..5), rng.usize(1..4));
            let old = all[from..from + count].join(" ");
            let at = start
                + all[..from]
                    .iter()
                    .map(|own| own.chars().count() + 1)
                    .sum::<usize>();
            let count = rng.usize(1..5);
            remarks.push(Remark {
                id: start.to_string(),
                passage: line.clone(),
                start: Some(start),
                edit: Some(Edit {
                    start: at,
                    end: at + old.chars().count(),
                    old,
                    new: words(rng, count),
                }),
                ..Remark::default()
            });
            start += line.chars().count() + 2;
        }
        let corrected = Edit::apply(remarks.iter().flat_map(|own| &own.edit), &text).text;
        let marked = tribunal_files::mark(&file, &marking(remarks)).unwrap();
        assert_eq!((marked.made, &*marked.left), (3, &[][..]), "{seed}");
        assert_eq!(draft(&marked.bytes).text(), corrected, "{seed}");
        assert_eq!(rejected(&marked.bytes), text, "{seed}");
    }
}

#[test]
fn only_the_file_that_was_checked_is_marked() {
    let other = Marking {
        sha256: Some("0".repeat(64)),
        ..marking(Vec::new())
    };
    let file = docx("<p><r><t>Words.</t></r></p>", &[], &[TYPES]);
    assert_eq!(
        tribunal_files::mark(&file, &other),
        Err(ReadError::OtherFile)
    );
    assert_eq!(
        tribunal_files::mark(b"Words.", &marking(Vec::new())),
        Err(ReadError::NotMarkable)
    );
}

#[test]
fn a_text_that_a_comment_parts_is_read_whole_and_never_cut() {
    let file = docx(
        "<p><r><t>It is 700 <!--x-->metres long.</t></r></p>",
        &[],
        &[TYPES],
    );
    let (old, new) = ("700".to_owned(), "500".to_owned());
    let remark = Remark {
        edit: Some(Edit {
            start: 6,
            end: 9,
            old,
            new,
        }),
        ..Remark::default()
    };
    let marked = tribunal_files::mark(&file, &marking(vec![remark])).unwrap();
    assert_eq!(
        (draft(&marked.bytes).text(), marked.left.len()),
        ("It is 700 metres long.", 1)
    );
}
