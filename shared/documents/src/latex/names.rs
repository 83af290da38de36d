//! What kind of thing each command and environment is.

pub(super) use tribunal_text::wording::among;

pub(super) const HEADINGS: &str = "title chapter section subsection subsubsection paragraph";
/// Each has a paragraph as its argument, and is shown even when it stands in the preamble.
pub(super) const PARAGRAPHS: &str = "caption subtitle abstract";
/// Mostly names and dates, which state nothing.
pub(super) const BYLINES: &str = "author date";
pub(super) const ACCENTS: &str = "'`^\"~=.cvuHkrdb";
pub(super) const LETTERS: &str = "ss o O l L ae AE oe OE aa AA i";
/// They only change how what follows looks.
pub(super) const SWITCHES: &str = "em it bf sc tt rm small large Large footnotesize centering \
    noindent maketitle par hline toprule midrule bottomrule appendix printbibliography \
    tableofcontents newpage clearpage relax protect left right xspace expandafter makeatletter \
    makeatother bfseries itshape scshape normalfont ignorespaces unskip thepage endinput";
pub(super) const VERBATIM: &str = "verbatim verbatim* Verbatim lstlisting minted";
pub(super) const DRAWINGS: &str = "tikzpicture pspicture";
pub(super) const UNPRINTED: &str = "comment filecontents filecontents* CCSXML";
/// A file restyles these, and they still mean what they did.
const STRUCTURE: &str = "begin end item bibitem footnote thanks url doi href input include \
    includegraphics maketitle cite citep citet thebibliography endthebibliography";
/// Their one argument is no part of the text.
const SILENT: &str = "label ref eqref cref Cref autoref pageref bibliography bibliographystyle \
    addbibresource nocite vspace hspace documentclass usepackage textcolor color index urlprefix \
    bibinfo bibfield natexlab includeonly inputencoding hypersetup hyphenation typeout \
    hypertarget";
/// Nor are these commands' two.
const MEASURES: &str = "setlength addtolength rule";

/// How many arguments of a command are no part of the text.
pub(super) fn silent_arguments(name: &str) -> usize {
    usize::from(among(SILENT, name)) + 2 * usize::from(among(MEASURES, name))
}

pub(super) fn is_structure(name: &str) -> bool {
    [STRUCTURE, HEADINGS].iter().any(|own| among(own, name))
}

/// Packages have many commands for this, and name them alike.
pub(super) fn takes_in_file(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let has = |part: &&str| name.contains(part);
    let opens = |part: &&str| name.starts_with(part);
    ["input", "include", "subfile"].iter().any(has)
        || name.ends_with("import")
        || [
            "csv",
            "pgfplotstabletypeset",
            "pgfplotstableread",
            "dtlload",
            "dtlread",
            "catchfile",
            "executemetadata",
            "loadglsentries",
            "tikzfig",
        ]
        .iter()
        .any(opens)
}
