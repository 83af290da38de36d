//! What a reader of the typeset document sees is read, or stops a pass.

use tribunal_text::document::{Cites, Document};

use crate::places::as_written;
use crate::{draft, stops};

const WRONG: &str = "The bridge is 999 metres long.";

fn whole(preamble: &str, body: &str) -> String {
    format!(
        "\\documentclass[a4paper]{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\nNot printed."
    )
}

fn typeset(preamble: &str, body: &str) -> Document {
    draft("a.tex", &whole(preamble, body))
}

#[test]
fn a_file_that_is_taken_in_is_named_and_stops_a_pass() {
    for (command, name) in [
        (r"\input{ch1}", "ch1"),
        (r"\input ch1.tex ", "ch1.tex"),
        (r"\include{ch1}", "ch1"),
        (r"\subfile{ch1}", "ch1"),
        (r"\import{parts/}{ch1}", "parts/ch1"),
        (r"\subimport*{parts}{ch1}", "parts/ch1"),
        (r"\includestandalone[width=3cm]{fig}", "fig"),
        (r"\includepdf[pages=-]{b.pdf}", "b.pdf"),
        (r"\InputIfFileExists{ch1}{}{}", "ch1"),
        (r"\lstinputlisting[language=C]{a.c}", "a.c"),
        (r"\inputminted{c}{a.c}", "a.c"),
        (r"\verbatiminput{log}", "log"),
        (r"\csvautotabular{a.csv}", "a.csv"),
        (r"\pgfplotstabletypeset{a.dat}", "a.dat"),
        (
            r"\newcommand{\ch}[1]{\input{parts/#1}}\ch{one}",
            "parts/one",
        ),
    ] {
        for document in [
            typeset("", &format!("It is old. {command}")),
            typeset(command, "It is old."),
        ] {
            let said = stops(&document);
            assert!(
                said.len() == 1 && said[0].contains(&format!("from {name};")),
                "{command}: {said:?}"
            );
            assert_eq!(document.text(), "It is old.");
        }
    }
    let mentioned = typeset(
        r"\includeonly{a} % \input{b}",
        r"\important{Use} \verb|\input{c}|.",
    );
    assert_eq!(
        (mentioned.text(), stops(&mentioned)),
        (r"Use \input{c}.", vec![])
    );
}

#[test]
fn what_the_preamble_prints_is_read_in_its_place() {
    for command in [
        r"\title{@}",
        r"\title[Short]{@}",
        r"\subtitle{@}",
        r"\abstract{@}",
        r"\author{Ann Lee\thanks{@}}",
        r"\date{@}",
        r"\fancyfoot[C]{@}",
        r"\AtBeginDocument{@}",
        r"\begin{abstract}@\end{abstract}",
        r"\renewcommand{\abstractname}{@}",
    ] {
        let source = whole(&command.replace('@', WRONG), r"\maketitle It is old.");
        assert_eq!(
            as_written("a.tex", &source),
            [WRONG, "It is old."],
            "{command}"
        );
    }
    let settings = r"\usepackage[margin=1in, top = 2 cm]{geometry} \usetikzlibrary{a, b, c, d}
        \hypersetup{pdftitle={A study of old bridges}} \titlespacing{\section}{0pt}{12pt plus 4pt minus 2pt}{0pt}
        \author{Ann Lee} \date{3 March 2024} \newtheorem{thm}{Theorem} \fancyfoot[C]{\thepage}
        \newcommand{\unused}{It is 5 metres wide.} \renewcommand{\baselinestretch}{1.5}";
    assert_eq!(typeset(settings, "It is old.").text(), "It is old.");
}

#[test]
fn a_macro_is_expanded_where_it_is_used() {
    for (definitions, usage) in [
        (r"\newcommand{\len}{999}", r"\len{}"),
        (r"\newcommand*\len{999\xspace}", r"\len"),
        (r"\def\len{999}", r"\len"),
        (
            r"\providecommand{\len}{999}\providecommand{\len}{5}",
            r"\len",
        ),
        (r"\newcommand{\len}{5}\renewcommand{\len}{999}", r"\len"),
        (r"\def\a{99}\def\len{\a9}", r"\textbf{\len}"),
        (r"\def\a{999}\let\len\a\def\a{5}", r"\len"),
        (r"\newcommand{\citedlen}{999}", r"\citedlen"),
        (r"\newcommand{\len}[2][9]{#1#2}", r"\len{99}"),
        (r"\def\two#1#2{#1#2}", r"\two{9}{\two{9}{9}}"),
        (r"\NewDocumentCommand{\len}{m}{9#1}", r"\len{99}"),
        (
            r"\def\set#1#2{\expandafter\def\csname v#1\endcsname{#2}}\set{a}{999}\set{b}{5}\def\get#1{\csname v#1\endcsname}",
            r"\get{a}",
        ),
    ] {
        let sentence = WRONG.replace("999", usage);
        let source = whole(definitions, &sentence);
        let document = draft("a.tex", &source);
        assert_eq!(
            (document.text(), stops(&document)),
            (WRONG, vec![]),
            "{definitions}"
        );
        assert_eq!(as_written("a.tex", &source), [sentence]);
    }
    let source = whole(
        r"\title{\len\ metres}\def\len{999}\newenvironment{claim}{It is }{ long.}",
        "\\len\\ fell.\n\n\\begin{claim}5 m\\end{claim}",
    );
    assert_eq!(
        draft("a.tex", &source).text(),
        "999 metres\n\n999 fell.\n\nIt is 5 m long."
    );
    assert_eq!(as_written("a.tex", &source)[1], r"\len\ fell.");
}

#[test]
fn a_macro_keeps_its_citations_and_its_notes() {
    let document = typeset(
        r"\newcommand{\see}[2]{\cite{#1}\footnote{It has #2 arches.}}",
        r"It is old\see{lee}{3}.",
    );
    assert_eq!(document.text(), "It is old.\n\nIt has 3 arches.");
    let cited = document.citations().iter().map(|own| own.cites.clone());
    assert_eq!(
        Vec::from_iter(cited),
        [Cites::Key("lee".into()), Cites::Footnote("1".into())]
    );
}

#[test]
fn a_macro_that_cannot_be_expanded_stops_a_pass() {
    let doubling: String = ('a'..='y')
        .zip('b'..='z')
        .map(|(a, b)| format!(r"\def\x{a}{{\x{b}\x{b}}}"))
        .collect();
    let nested = r"\len{".repeat(5_000) + &"}".repeat(5_000);
    for (definitions, usage) in [
        (r"\def\len{9\len}", r"\len"),
        (r"\def\len{\footnote{\len}}", r"\len"),
        (r"\def\len(#1){999 #1}", r"\len(m)"),
        (r"\NewDocumentCommand{\len}{o}{999}", r"\len"),
        (r"\iffinal\def\len{999}\else\def\len{5}\fi", r"\len"),
        (r"\def\len{999}", r"{\def\len{5}}\len"),
        (&(doubling + r"\def\xz{}"), r"\xa"),
        (r"\def\len{999}", r"\footnote{\len}\def\len{5}"),
        (r"\def\a{999}\edef\len{\a}\def\a{5}", r"\len"),
        (r"\def\len#1{#1}", &nested),
        ("", r"\begin{comment} It is 999 metres long."),
    ] {
        let said = stops(&typeset(definitions, &format!("It is {usage} long.")));
        assert!(
            said.len() == 1 && said[0].contains("cannot be worked out"),
            "{definitions}: {said:?}"
        );
    }
    assert_eq!(
        typeset("", r"It is \len{} long.").text(),
        r"It is \len long."
    );
}

#[test]
fn no_construct_swallows_printed_words() {
    for body in [
        "% \\end{document}\n@",
        r"\iffalse\end{document}\fi @",
        r"A\footnote{B.\footnote{@}}",
        r"\begin{theorem}[@] A \end{theorem}",
        r"A \cite[@]{lee}",
        r"\author{A\thanks{@}}",
        r"\label{a @",
        r"\begin{quote}[ @",
        "\\begin{verbatim}\n5% off. @\n\\end{verbatim}",
    ] {
        let document = typeset("", &body.replace('@', WRONG));
        assert!(
            document.text().contains(WRONG),
            "{body}: {}",
            document.text()
        );
    }
    assert_eq!(
        typeset("", r"It is \frac{1}{2} of \range{3}{4}.").text(),
        "It is 1/2 of 3 4."
    );
    let drawing = typeset(
        "",
        r"It is old. \begin{tikzpicture}\node{999 m};\end{tikzpicture}",
    );
    assert!(stops(&drawing)[0].contains("a diagram"));
}

#[test]
fn no_mixture_of_commands_panics_or_hangs() {
    let pieces = r"\def\a|\newcommand|\renewcommand{\b}|\let|\a|\b|\csname|\endcsname|[1]|[|]|{|}|{|}|#1|#|%|\|\'|\verb|\input|\footnote|\title|\begin{document}|\end{document}|\documentclass|\begin{comment}|\cite|é|東| |=|1";
    let pieces: Vec<_> = pieces.split('|').chain(["\n"]).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5_000 {
        let mixture: String = (0..20)
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        let source = format!("\\title{{Mill}}\n{mixture}");
        assert!(as_written("a.tex", &source).len() < 100, "{source}");
    }
}

#[test]
fn the_workings_of_a_definition_are_not_text() {
    let preamble = r"\def\@cite#1#2{{#1\if@tempswa , #2\fi}}
\newenvironment{refs}[1]{\ifodd #1 \setlength{\leftmargin}{1em}\fi}{}";
    let read = typeset(preamble, r"\begin{refs}{1} The mill is old. \end{refs}");
    assert_eq!(read.text(), "The mill is old.");
}
