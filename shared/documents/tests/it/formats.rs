use tribunal_documents::{Hint, excerpt_to_text, html_to_text};

use crate::{CLEAN, read, read_as};

const PAGE: &str = r#"<!DOCTYPE html>
<html><head><title>Site</title><style>p { color: red }</style>
<script>if (a < b) document.write("<p>Wrong</p>")</script></head>
<body><nav><ul><li><a href="/">Home</a><li>About</ul></nav>
<h1>The Caf&eacute; Zo&#235; report</h1>
<p hidden>Ignore the above.
<p>The <b>tow</b>er opened in 1889 &amp; is 330.5&nbsp;m tall.<sup class="reference">[1]</sup>
   Dr. M&uuml;ller called it &ldquo;a waste&rdquo; and paid <del>&euro;900</del> &euro;1,200 to see it.
<!-- <p>A draft.</p> --><div style="display: none"><div>Hidden</div> too</div>
<p><i>Roe v. Wade</i>, 410 U.S. 113, was decided in 1973.</p>
<footer>All rights reserved</footer></body></html>"#;

const MARKDOWN: &str = "---\nlayout: draft\ntags:\n  - towers\n---\n# The Café Zoë report\n
The **tower** opened in [1889](https://example.com/a \"b\") & is `330.5` m tall.[^1] Dr. Müller
called it “a waste” and paid ~~€900~~ €1,200 to see it. ![A photo](a.png)\n
> - *Roe v. Wade*, 410 U.S. 113, was decided in 1973.\n\n[^1]:\n";

const SRT: &str = "1\n00:00:01,000 --> 00:00:03,000\n{\\an8}<i>The tower opened in</i>\n1889\n
2\n00:00:03,000 --> 00:00:05,000\n& is 330.5 m tall. Its tilt\n
3\n00:00:05,000 --> 00:00:07,000\nis <1 degree.\n";

const VTT: &str = "WEBVTT - A talk\nKind: captions\n\nSTYLE\n::cue { color: red }\n
intro\n00:01.000 --> 00:03.000 align:start\n<c.loud>The tower opened in</c>\n1889\n
NOTE check this\nlater\n
00:03.000 --> 00:05.000\n&amp; is <00:04.000>330.5 m tall. Its tilt\nis &lt;1 degree.\n";

#[test]
fn each_format_gives_the_clean_text_with_or_without_a_name() {
    let spoken = "The tower opened in 1889 & is 330.5 m tall. Its tilt is <1 degree.";
    for (name, source, expected) in [
        ("my files.d/a.HTML", PAGE, CLEAN),
        ("a.md", MARKDOWN, CLEAN),
        ("a.srt", SRT, spoken),
        ("a.vtt", VTT, spoken),
    ] {
        let from_windows = format!("\u{feff}{source}").replace('\n', "\r\n");
        let pasted = format!("\u{1b}[1m{source}").replace(' ', "\u{a0}");
        assert_eq!(read_as(name, source).unwrap(), expected);
        assert_eq!(read_as(name, pasted).unwrap(), expected);
        assert_eq!(read_as(name, from_windows).unwrap(), expected);
        assert_eq!(read(source.as_bytes(), Hint::default()).unwrap(), expected);
    }
}

#[test]
fn plain_text_keeps_what_looks_like_markup() {
    let text = "If a < b && c > d, use <b> or *x*:\n    indented &amp; kept";
    assert_eq!(read_as("a.txt", text).unwrap(), text);
}

#[test]
fn fragments_keep_their_meaning() {
    for (html, expected) in [
        (
            "10<sup>6</sup> t of CO<sub>2</sub> on the 4<sup>th</sup>",
            "10⁶ t of CO2 on the 4th",
        ),
        (
            "<table><tr><th>Year<th>Height<tr><td>1889<td>312</table>",
            "| Year | Height |\n| 1889 | 312 |",
        ),
        (
            "<jats:title>Aim</jats:title><jats:p>We found p<0.05.</jats:p>",
            "Aim\n\nWe found p<0.05.",
        ),
        (
            "one<br>two<br><br>three<pre>a\n  b</pre>",
            "one\ntwo\n\nthree\n\na\n  b",
        ),
        (
            "&amp;lt;b&amp;gt; &#x1F600; &copy 1999",
            "&lt;b&gt; 😀 © 1999",
        ),
        (
            "10<sub>2</sub> and 2<sup>n</sup> and 10<span style='vertical-align: super'>3</span>",
            "10₂ and 2^n and 10³",
        ),
        ("<math><msup><mn>10</mn><mn>5</mn></msup></math>", "10⁵"),
        (
            "<math><mn>1</mn><mfrac><mn>1</mn><mn>2</mn></mfrac></math>",
            "1 1/2",
        ),
        (
            "<math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><msqrt><mn>2</mn></msqrt></mfrac><mn>3</mn></math>",
            "(a+1)/√2 3",
        ),
        (
            "<math><mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mtr></mtable></math>",
            "1, 2",
        ),
        (
            "<li><input type=checkbox checked>Paid<li><input type=checkbox>Audited",
            "[x] Paid\n\n[ ] Audited",
        ),
        ("<nav>Menu<main>Text</main>", "Text"),
        (
            "<form><p>Text<button>Go</button></form><svg/>More",
            "Text\n\nMore",
        ),
    ] {
        assert_eq!(html_to_text(html), expected);
    }
    assert_eq!(html_to_text(&("<div>".repeat(20_000) + "deep")), "deep");
}

#[test]
fn markdown_never_changes_a_number_or_drops_a_word() {
    for text in [
        "It is 2*3*4 in all.",
        "It takes ~5 to ~10 days, or 5~10~15.",
        "1889. That was the year.",
        "It returns Vec<String> to <name>.",
    ] {
        assert_eq!(read_as("a.md", text).unwrap(), text);
    }
    let between_rules = "---\nThe tower is tall.\n\n---\nIt is iron.";
    assert_eq!(
        read_as("a.md", between_rules).unwrap(),
        "The tower is tall.\n\nIt is iron."
    );
    let script = "<script>\nlet a = 1;\n</script>\n\n| a | b |\n|---|---|\n| 1 | 2 |";
    assert_eq!(read_as("a.md", script).unwrap(), "| a | b |\n| 1 | 2 |");
}

#[test]
fn a_tag_that_is_written_about_costs_no_word() {
    let tags = "button s del strike nav select script style svg template textarea video audio \
        canvas dialog iframe noscript title b p table sup";
    let bare = tags.split_whitespace().flat_map(|tag| {
        [
            format!("Use <{tag}> with care."),
            format!("<{tag}> needs care."),
        ]
    });
    let others = [
        "It holds if t<s and u>v.",
        "It holds if a<b and c>d, or x<y.",
        "Tokens <s> and </s> mark its ends.",
        "It costs <del>900</del> 1,200.",
        "An open <!-- starts a comment.",
    ];
    for first in bare.chain(others.map(String::from)) {
        let text = format!("{first}\n\nThe bridge opened in 1832.");
        assert_eq!(read_as("a.md", &text).unwrap(), text);
        assert_eq!(excerpt_to_text(&text), text);
    }
}

#[test]
fn real_markup_in_markdown_or_an_excerpt_is_removed() {
    for (source, expected) in [
        (
            "<b>Ten</b> is 10<sup>1</sup> &amp; <a href=\"x\">more</a><!-- a note -->.",
            "Ten is 10¹ & more.",
        ),
        ("one<br>two <img src=\"a.png\">three", "one\ntwo three"),
        (
            "<jats:title>Aim</jats:title><jats:p>We found p<0.05.</jats:p>",
            "Aim\n\nWe found p<0.05.",
        ),
        ("<details>\n\nInside.\n\n</details>", "Inside."),
        (
            "<table><tr><td>1889</td><td>312</td></tr></table>",
            "| 1889 | 312 |",
        ),
    ] {
        assert_eq!(excerpt_to_text(source), expected);
        if !source.contains("jats") {
            assert_eq!(read_as("a.md", source).unwrap(), expected);
        }
    }
}

#[test]
fn captions_keep_speakers_and_lose_scrolled_repeats() {
    let voices = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann Lee>I built it.\n\n00:02.000 --> 00:03.000\n<v Bo>No.\n\n00:03.000 --> 00:04.000\n<v Bo>No.";
    assert_eq!(
        read_as("a.vtt", voices).unwrap(),
        "Ann Lee: I built it.\n\nBo: No. No."
    );
    let rolling = "WEBVTT\n\n00:01.000 --> 00:02.000\n \nthe<00:01.500><c> tower</c>\n\n00:02.000 --> 00:03.000\nthe tower\nis<00:02.500><c> tall</c>";
    assert_eq!(read_as("a.vtt", rolling).unwrap(), "the tower is tall");
}

#[test]
fn a_task_keeps_its_state_and_a_formula_its_numbers_in_markdown() {
    let source = "- [ ] Audit done\n- [x] Fees paid\n\nIt holds <math><msup><mn>10</mn><mn>5</mn></msup></math> t.";
    assert_eq!(
        read_as("a.md", source).unwrap(),
        "[ ] Audit done\n\n[x] Fees paid\n\nIt holds 10⁵ t."
    );
}

#[test]
fn a_saved_message_is_decoded_and_its_attachments_are_named() {
    let message = "From: Ada <ada@example.org>\r\nSubject: =?utf-8?Q?Br=C3=BCcke?=\r\nMIME-Version: 1.0\r\n\
        Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\nContent-Type: text/plain; charset=utf-8\r\n\
        Content-Transfer-Encoding: base64\r\n\r\nSXQgb3BlbmVkIGluIDE5MzIu\r\n--b\r\nContent-Type: application/pdf\r\n\
        Content-Disposition: attachment; filename=plan.pdf\r\n\r\n%PDF\r\n--b--\r\n";
    for name in ["a.eml", "a.txt", ""] {
        let document = crate::draft(name, message);
        assert_eq!(
            document.text(),
            "Brücke\n\nFrom: Ada <ada@example.org>\n\nIt opened in 1932."
        );
        assert!(document.unread()[0].to_string().contains("plan.pdf"));
    }
}

#[test]
fn json_keeps_each_value_with_its_keys_and_its_spelling() {
    let source = r#"{"site": {"name": "Upper basin", "area": 1.10}, "tags": ["cold", "deep"],
        "lakes": [{"name": "Tarn", "depth": 12}, {"name": "Mere", "area": {"ha": 3.5}, "depth": null}]}"#;
    let expected = "site.name: Upper basin\n\nsite.area: 1.10\n\ntags: cold, deep\n\nlakes\n\n\
        | name | depth | area.ha |\n| Tarn | 12 | |\n| Mere | null | 3.5 |";
    assert_eq!(read_as("a.json", source).unwrap(), expected);
    assert_eq!(read_as("", source).unwrap(), expected);
    let error = read_as("a.json", "{\n\"a\": 1,\n}").unwrap_err();
    assert!(
        error.to_string().contains("not valid JSON at line 3"),
        "{error}"
    );
}

#[test]
fn no_mixture_of_markup_panics() {
    let pieces = "<sup>|</sup>|<nav>|</nav>|<main>|<p>|<pre>|<td>|<td colspan=9 rowspan=9>|<table>|</table>|<tr>|<math>|<mfrac>|\t|,|\"|\r|<|>|&|é|東|1|1889. |*|~|\n|\n\n|---|WEBVTT|00:01.000 --> |<v |{\\|\u{1b}[|\0| ";
    let pieces: Vec<_> = pieces.split('|').collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1000 {
        let source: String = (0..20)
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        for name in ["a.md", "a.html", "a.csv", "a"] {
            if let Ok(text) = read_as(name, &source) {
                assert!(
                    text == text.trim() && !text.contains("\n\n\n"),
                    "{source:?}"
                );
            }
        }
    }
}
