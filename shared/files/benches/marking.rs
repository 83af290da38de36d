//! Times the writing of a Word file of 2,000 sentences, each with a correction and a comment.

use std::error::Error;
use std::io::{self, Cursor, Write};
use std::time::Instant;

use tribunal_core::result::{Edit, Remark};
use tribunal_documents::{Hint, Marking, Reading};
use zip::write::SimpleFileOptions;

const SENTENCES: usize = 2_000;
const OPENING: &str = "The bridge has ";
const MAIN: &str = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
const LINKS: &str = r#"<Relationships><Relationship Id="a" Type="/officeDocument" Target="word/document.xml"/></Relationships>"#;

fn main() -> Result<(), Box<dyn Error>> {
    let (mut body, mut remarks, mut start) = (String::new(), Vec::new(), 0);
    for count in 0..SENTENCES {
        let old = count.to_string();
        let passage =
            format!("{OPENING}{old} lamps, by the count that the council made last winter.");
        body += &format!("<w:p><w:r><w:rPr><w:i/></w:rPr><w:t>{passage}</w:t></w:r></w:p>");
        let (at, length) = (start + OPENING.len(), passage.len());
        remarks.push(Remark {
            id: old.clone(),
            lines: vec![passage.clone(); 3],
            passage,
            start: Some(start),
            edit: Some(Edit {
                start: at,
                end: at + old.len(),
                old,
                new: "many".to_owned(),
            }),
            ..Remark::default()
        });
        start += length + 2;
    }
    let document = format!(r#"<w:document xmlns:w="{MAIN}"><w:body>{body}</w:body></w:document>"#);
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in [
        ("[Content_Types].xml", "<Types/>"),
        ("_rels/.rels", LINKS),
        ("word/document.xml", &document),
    ] {
        archive.start_file(name, SimpleFileOptions::default())?;
        archive.write_all(xml.as_bytes())?;
    }
    let marking = Marking {
        reading: Reading::draft(Hint::default()),
        sha256: None,
        remarks,
        at: String::new(),
    };
    let (file, began) = (archive.finish()?.into_inner(), Instant::now());
    let made = tribunal_files::mark(&file, &marking)?.made;
    let seconds = began.elapsed().as_secs_f64();
    writeln!(
        io::stdout(),
        "{made} of {SENTENCES} corrections tracked in {seconds:.2} s"
    )?;
    match made == SENTENCES && seconds <= 1.0 {
        true => Ok(()),
        false => Err("the target is all of them, within a second".into()),
    }
}
