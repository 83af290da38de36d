//! The records that reference managers embed in a Word file.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tribunal_text::document::Cites;

use crate::draft;
use crate::office::docx;

const CSL: &str = r#"{"citationItems":[{"itemData":{"type":"article-journal","title":"Tides","author":[{"family":"Lee","given":"Bo"}],"container-title":"Lakes","issued":{"date-parts":[["2020",5]]},"volume":12,"issue":"3","page":"45-67","DOI":"10.5555/t"}}]}"#;
const ENDNOTE: &str = r#"<EndNote><Cite><record><ref-type name="Journal Article">17</ref-type><contributors><authors><author>Lee, Bo</author></authors></contributors><titles><title><style>Tides</style></title><secondary-title>Lakes</secondary-title></titles><pages>45-67</pages><volume>12</volume><number>3</number><dates><year>2020</year></dates><electronic-resource-num>10.5555/t</electronic-resource-num></record></Cite></EndNote>"#;
const SOURCES: &str = "<Sources><Source><Tag>Lee20</Tag><SourceType>JournalArticle</SourceType><Author><Author><NameList><Person><Last>Lee</Last><First>Bo</First></Person></NameList></Author></Author><Title>Tides</Title><JournalName>Lakes</JournalName><Year>2020</Year><Pages>45-67</Pages><Volume>12</Volume><Issue>3</Issue><DOI>10.5555/t</DOI></Source></Sources>";
const SHOWN: &str = "<r><t>(Lee, 2020)</t></r>";

fn field(data: &str, instruction: &str, inner: &str) -> String {
    let mark = |kind: &str, data: &str| {
        format!(r#"<r><fldChar fldCharType="{kind}">{data}</fldChar></r>"#)
    };
    let instruction = format!(
        "<r><instrText> {} </instrText></r>",
        instruction.replace('<', "&lt;")
    );
    [
        mark("begin", data),
        instruction,
        inner.to_owned(),
        mark("end", ""),
    ]
    .concat()
}

#[test]
fn each_manager_gives_the_same_record() {
    let result = format!(r#"<r><fldChar fldCharType="separate"/></r>{SHOWN}"#);
    let data = format!(
        "<fldData>{}</fldData>",
        BASE64_STANDARD.encode(format!("{ENDNOTE}\0"))
    );
    let tag = format!("MENDELEY_CITATION_v3_{}", BASE64_STANDARD.encode(CSL));
    for citation in [
        field(
            "",
            &format!("ADDIN ZOTERO_ITEM CSL_CITATION {CSL} RNDa1"),
            &result,
        ),
        field("", &format!("ADDIN CSL_CITATION {CSL}"), &result),
        format!(r#"<sdt><sdtPr><tag val="{tag}"/></sdtPr><sdtContent>{SHOWN}</sdtContent></sdt>"#),
        field("", &format!("ADDIN EN.CITE {ENDNOTE}"), &result),
        field(
            "",
            "ADDIN EN.CITE",
            &(field(&data, "ADDIN EN.CITE.DATA", "") + &result),
        ),
        field("", r"CITATION Lee20 \l 2057", &result),
        format!(r#"<fldSimple instr=" CITATION Lee20 \l 2057 ">{SHOWN}</fldSimple>"#),
    ] {
        let body = format!("<p><r><t>Lakes move</t></r>{citation}</p>");
        let linked = [("c", "customXml", "../customXml/item1.xml")];
        let document = draft(&docx(&body, &linked, &[("customXml/item1.xml", SOURCES)]));
        assert_eq!(document.text(), "Lakes move(Lee, 2020)");
        let Cites::Works(works, shown) = &document.citations()[0].cites else {
            panic!("{citation}");
        };
        let entry = "Lee, Bo. Tides. Lakes 12(3), 45-67. 2020. doi:10.5555/t";
        assert_eq!((&*works[0].entry(), *shown), (entry, 11), "{citation}");
    }
}
