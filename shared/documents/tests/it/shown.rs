//! What a reader of the finished Markdown or HTML sees is read, or stops a pass.

use crate::places::as_written;
use crate::{draft, read_as, stops};

const WRONG: &str = "The bridge is 999 metres long.";

#[test]
fn front_matter_that_is_shown_is_read_in_its_place() {
    for matter in [
        "---\ntitle: @\n---",
        "---\ntitle: \"@\" # as agreed\nlayout: post\n...",
        "---\nsubtitle: '@'\n---",
        "---\nabstract: |\n  @\n\ndraft: false\n---",
        "---\ndescription: >-\n  @\n---",
        "---\nsummary:\n  @\n---",
        "---\nkicker: @\n---",
        "---\nhighlights:\n  - @\n  - b\n---",
        "---\nhighlights:\n- text: @\n  icon: b\n---",
        "---\nauthor:\n  - name: Ann Lee\n    note: @\n---",
        "+++\ntitle = \"@\"\ndate = 2024-03-01\n+++",
        "+++\n[extra]\nlead = \"\"\"\n@\n\"\"\"\n+++",
        "+++\npoints = [\n  \"@\",\n  \"b\",\n]\n+++",
    ] {
        let source = format!("{}\n\nIt is old.", matter.replace('@', WRONG));
        assert_eq!(
            as_written("a.md", &source),
            [WRONG, "It is old."],
            "{matter}"
        );
        assert_eq!(
            read_as("a.md", &source).unwrap(),
            format!("{WRONG}\n\nIt is old.")
        );
    }
}

#[test]
fn settings_are_not_read_unless_the_text_shows_them() {
    let source = "---\ntitle: Mill\nauthor: Ann van der Lee\ndate: 3 March 2024\nfontsize: 11pt\n\
        tags: [old, stone, road, bridges]\nbibliography: refs2.bib\ntoc: true # a list of the parts\n\
        url: https://example.org/a\ntitlepage-color: FFFFFF\nspan: 999\nupdate: 9 million\nabstract: It is\n  very old.\n---\n{{ page.span }}";
    assert_eq!(
        draft("a.md", source).text(),
        "Mill\n\nspan: 999\n\nupdate: 9 million\n\nIt is very old.\n\n{{ page.span }}"
    );
}

#[test]
fn a_figures_caption_is_read_and_splits_no_sentence() {
    for figure in [
        "![@](a.png)",
        "![](a.png \"@\")",
        "![@](a.png \"@\")",
        "[![@](a.png)](b)",
    ] {
        let source = format!("It is {} old.", figure.replace('@', WRONG));
        assert_eq!(
            draft("a.md", &source).text(),
            format!("It is old.\n\n{WRONG}")
        );
        let alone = figure.replace('@', WRONG);
        assert!(as_written("a.md", &alone)[0].ends_with(WRONG), "{figure}");
        assert_eq!(read_as("a.md", &alone).unwrap(), WRONG);
    }
}

#[test]
fn all_that_a_page_shows_is_read_in_a_draft() {
    for part in [
        "<footer>@</footer>",
        "<header role=banner>@</header>",
        "<div role=contentinfo>@</div>",
        "<nav>@</nav>",
        "<div role=navigation>@</div>",
        "<aside>@</aside>",
        "<details><summary>@</summary></details>",
        "<figure><figcaption>@</figcaption></figure>",
        "<dialog open>@</dialog>",
        "<button>@</button>",
        "<textarea>@</textarea>",
        "<input value=\"@\">",
        "<img src=a.png title=\"@\">",
        "<select><option>Other<option selected>@</select>",
        "<select><option>@</option><option>Other</option></select>",
        "<svg><title>Icon</title><text x=1>@</text></svg>",
        "<svg><foreignObject><p>@</p></foreignObject></svg>",
        "<template shadowrootmode=open>@</template>",
        "<title>@</title>",
    ] {
        let source = format!(
            "<!doctype html><p>It is old.</p>{}",
            part.replace('@', WRONG)
        );
        assert_eq!(
            as_written("a.html", &source),
            ["It is old.", WRONG],
            "{part}"
        );
    }
    let labels = "<svg><text>1</text><text><tspan x=0>2</tspan><tspan x=0><![CDATA[3]]></tspan></text></svg>";
    assert_eq!(draft("a.html", labels).text(), "1\n\n2 3");
}

#[test]
fn a_source_keeps_the_prose_of_its_footer_and_loses_its_links() {
    for (opening, end) in [("footer", "footer"), ("div role=banner", "div")] {
        let page = format!(
            "<nav>Go to the first page</nav><{opening}><ul><li>Home<li>About us</ul>{WRONG}</{end}>Mill"
        );
        assert_eq!(read_as("a.html", page).unwrap(), format!("{WRONG}\n\nMill"));
    }
}

#[test]
fn what_a_draft_takes_in_from_elsewhere_stops_a_pass() {
    for (name, part, cause) in [
        ("a.html", "<iframe src=b.html></iframe>", "b.html"),
        (
            "a.html",
            "<iframe srcdoc='Text'></iframe>",
            "embedded object",
        ),
        ("a.html", "<object data=b.pdf>No viewer.</object>", "b.pdf"),
        ("a.html", "<embed src=b.svg>", "b.svg"),
        ("a.html", "<canvas></canvas>", "a chart"),
        (
            "a.md",
            "See <iframe allowfullscreen src=\"b.html\"></iframe> too.",
            "b.html",
        ),
        ("a.md", "<object data=\"b.pdf\"></object>", "b.pdf"),
        ("a.md", "{% include_relative b.md %}", "from b.md;"),
        ("a.md", "{{< include b.qmd >}}", "from b.qmd;"),
        ("a.md", "![[Costs]]", "from Costs;"),
    ] {
        let said = stops(&draft(name, &format!("It is old.\n\n{part}")));
        assert!(
            said.len() == 1 && said[0].contains(cause),
            "{part}: {said:?}"
        );
    }
    let pictures = "<p>It is old.<object data=a.PNG></object><svg><path/></svg>";
    assert_eq!(stops(&draft("a.html", pictures)), [""; 0]);
}
