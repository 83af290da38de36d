//! What Word shows that is not in a paragraph's text, and what it does not show that is.

use crate::office::docx;
use crate::{draft, read, sentences, unread};

const NUMBERING: &str = r#"<numbering>
    <abstractNum abstractNumId="0">
      <lvl ilvl="0"><start val="3"/><numFmt val="decimal"/><lvlText val="Clause %1."/></lvl>
      <lvl ilvl="1"><start val="1"/><numFmt val="decimal"/><pStyle val="Sub"/><lvlText val="%1.%2"/></lvl>
      <lvl ilvl="2"><start val="1"/><numFmt val="lowerLetter"/><lvlText val="(%3)"/></lvl></abstractNum>
    <abstractNum abstractNumId="1"><lvl ilvl="0"><numFmt val="bullet"/><lvlText val="o"/></lvl></abstractNum>
    <abstractNum abstractNumId="2">
      <lvl ilvl="0"><start val="14"/><numFmt val="upperRoman"/><lvlText val="Article %1"/></lvl>
      <lvl ilvl="1"><start val="1"/><numFmt val="decimalZero"/><lvlRestart val="0"/><isLgl/><lvlText val="%1.%2"/></lvl></abstractNum>
    <abstractNum abstractNumId="3"><numStyleLink val="Articles"/></abstractNum>
    <num numId="1"><abstractNumId val="0"/></num><num numId="2"><abstractNumId val="1"/></num>
    <num numId="3"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num>
    <num numId="4"><abstractNumId val="2"/></num><num numId="5"><abstractNumId val="3"/></num></numbering>"#;
const STYLES: &str = r#"<styles>
    <style styleId="Clause"><pPr><numPr><numId val="1"/></numPr></pPr></style>
    <style styleId="Own"><basedOn val="Clause"/></style>
    <style styleId="Sub"><pPr><numPr><numId val="1"/></numPr></pPr></style>
    <style styleId="Articles"><pPr><numPr><numId val="4"/></numPr></pPr></style>
    <style styleId="Ghost"><rPr><color val="FFFFFF"/></rPr></style>
    <style styleId="Banner"><pPr><shd val="clear" fill="1F3864"/></pPr></style>
    <style styleId="Grid"><tblStylePr type="firstRow"><tcPr><shd val="clear" fill="4472C4"/></tcPr></tblStylePr></style></styles>"#;

fn word(body: &str) -> Vec<u8> {
    let own = [("s", "styles", "s.xml"), ("n", "numbering", "n.xml")];
    docx(
        body,
        &own,
        &[("word/s.xml", STYLES), ("word/n.xml", NUMBERING)],
    )
}

fn paragraph(properties: &str, text: &str) -> String {
    format!("<p><pPr>{properties}</pPr><r><t>{text}</t></r></p>")
}

fn listed(list: u8, level: u8) -> String {
    format!(r#"<numPr><ilvl val="{level}"/><numId val="{list}"/></numPr>"#)
}

fn styled(name: &str) -> String {
    format!(r#"<pStyle val="{name}"/>"#)
}

#[test]
fn automatic_numbers_are_shown_as_word_counts_them() {
    let all = [
        (listed(1, 0), "Clause 3. x"),
        (styled("Sub"), "3.1 x"),
        (listed(1, 2), "(a) x"),
        (listed(2, 0), "x"),
        (listed(1, 2), "(b) x"),
        (styled("Own"), "Clause 4. x"),
        (styled("Clause") + &listed(0, 0), "x"),
        (listed(1, 1), "4.1 x"),
        (listed(1, 2), "(a) x"),
        (listed(3, 0), "Clause 1. x"),
        (listed(3, 0), "Clause 2. x"),
        (listed(4, 0), "Article XIV x"),
        (listed(4, 1), "14.1 x"),
        (listed(5, 0), "Article XV x"),
        (listed(4, 1), "15.2 x"),
        (listed(9, 0), "x"),
    ];
    let body = String::from_iter(all.iter().map(|own| paragraph(&own.0, "x")));
    let text = read("a", &word(&body)).unwrap().into_text();
    assert_eq!(Vec::from_iter(text.split("\n\n")), all.map(|own| own.1));
}

#[test]
fn a_deleted_clause_takes_no_number_and_a_struck_one_keeps_its_own() {
    let clause = styled("Clause");
    let body = format!(
        "<p><pPr>{clause}<rPr><del/></rPr></pPr><del><r><delText>Gone</delText></r></del></p>{}\
         <p><pPr>{clause}</pPr><r><rPr><strike/></rPr><t>Void</t></r></p>{}",
        paragraph(&clause, "Rent"),
        paragraph(&clause, "Term")
    );
    assert_eq!(
        read("a", &word(&body)).unwrap().text(),
        "Clause 3. Rent\n\nClause 5. Term"
    );
}

#[test]
fn a_drafts_bare_count_is_a_label_and_a_worded_one_is_checked() {
    let document = draft(&word(
        &(paragraph(&listed(1, 0), "Rent") + &paragraph(&listed(1, 1), "It is due.")),
    ));
    assert_eq!(document.text(), "Clause 3. Rent\n\nIt is due.");
    assert_eq!(document.label_of(1).unwrap().name, "3.1");
}

#[test]
fn white_text_is_no_evidence_unless_its_ground_is_dark() {
    let run = |properties: &str| format!("<r><rPr>{properties}</rPr><t>It is 999.</t></r>");
    let (white, dark) = (
        r#"<color val="FFFFFF"/>"#,
        r#"<shd val="clear" fill="000080"/>"#,
    );
    let plain = format!("<p>{}</p>", run(white));
    let row = |properties: &str, content: &str| {
        format!("<tr><tc><tcPr>{properties}</tcPr>{content}</tc><tc><p/></tc></tr>")
    };
    let table = |rows: String| format!(r#"<tbl><tblPr><tblStyle val="Grid"/></tblPr>{rows}</tbl>"#);
    let boxed = |fill: &str| {
        format!(
            "<p><r><drawing><wsp><spPr>{fill}</spPr><txbx><txbxContent>{plain}</txbxContent></txbx></wsp></drawing></r></p>"
        )
    };
    for (body, is_seen) in [
        (plain.clone(), false),
        (format!("<p>{}</p>", run(r#"<color val="fefefe"/>"#)), false),
        (format!("<p>{}</p>", run(r#"<rStyle val="Ghost"/>"#)), false),
        (format!("<p>{}</p>", run(r#"<color val="auto"/>"#)), true),
        (format!("<p>{}</p>", run(&format!("{white}{dark}"))), true),
        (
            format!(
                "<p>{}</p>",
                run(&format!(r#"{white}<highlight val="black"/>"#))
            ),
            true,
        ),
        (
            format!("<p><pPr>{}</pPr>{}</p>", styled("Banner"), run(white)),
            true,
        ),
        (
            format!(
                r#"<p><pPr><shd val="clear" fill="F2F2F2"/></pPr>{}</p>"#,
                run(white)
            ),
            false,
        ),
        (table(row("", &plain) + &row("", "<p/>")), true),
        (table(row("", "<p/>") + &row("", &plain)), false),
        (table(row("", "<p/>") + &row(dark, &plain)), true),
        (
            table(row(r#"<shd val="clear" fill="FFFFFF"/>"#, &plain)),
            false,
        ),
        (
            boxed(r#"<solidFill><schemeClr val="accent1"/></solidFill>"#),
            true,
        ),
        (boxed("<noFill/>"), false),
    ] {
        let file = word(&(paragraph("", "It is old.") + &body));
        let source = read("a", &file).unwrap();
        assert_eq!(source.text().contains("999"), is_seen, "{body}");
        assert_eq!(
            unread(&source),
            Vec::from_iter((!is_seen).then_some("hidden text"))
        );
        assert!(sentences(&draft(&file)).concat().contains("It is 999."));
    }
}
