//! Indexes as they are: down, patchy, or wrong about a work.

use tribunal_core::claim::case::Extent;
use tribunal_core::evidence::search::ReferenceStatus::{
    self, Differs, Found, NotChecked, NotFound, Retracted,
};
use tribunal_references::Index::{
    self, Arxiv, CourtListener, Crossref, Dblp, EuropePmc, OpenAlex, OpenLibrary, Registry,
};
use tribunal_references::{Answers, Audited, Inquiry, Page, Record, Reply, Subject};
use tribunal_text::document::{Document, Form};

use crate::library::{Library, settle};
use crate::listed;

const USUAL: [Index; 7] = [
    Crossref,
    Registry,
    EuropePmc,
    OpenAlex,
    Arxiv,
    OpenLibrary,
    CourtListener,
];
const PAPER: &str = "Lee, B. (2017). Attention is all that eels need. Lake Studies, 12, 45.";
const AT_MEETING: &str = "Lee, B. (2017). Attention is all that eels need. In NeurIPS.";
const BOOK: &str = "Lee, Bo. Attention Is All That Eels Need. Leeds: Mill Press, 2017.";

fn record(venue: &str, year: &str) -> Record {
    Record {
        title: "Attention is all that eels need".into(),
        authors: vec!["Bo Lee".into()],
        venue: venue.into(),
        published: year.into(),
        ..Record::default()
    }
}

fn audit(entry: &str, held: &[(Index, Record)], down: &[Index]) -> Audited {
    settle(
        &listed(&format!("References\n\n1. {entry}"))[0],
        &USUAL,
        |question| {
            let own = held.iter().filter(|own| own.0 == question.index);
            match down.contains(&question.index) {
                true => Err("HTTP 503".into()),
                false => Library::new(own.map(|own| own.1.clone())).answer(question, |_| true),
            }
        },
    )
}

fn status(entry: &str, held: &[(Index, Record)]) -> ReferenceStatus {
    audit(entry, held, &[]).status
}

#[test]
fn one_index_that_is_down_weakens_a_finding_and_all_of_them_void_it() {
    for down in [Crossref, OpenAlex, Arxiv] {
        let finding = audit(PAPER, &[], &[down]);
        assert_eq!((finding.status, finding.is_outage), (NotFound, false));
        assert!(finding.note.contains(&format!("{down} failed")));
    }
    let with_doi = format!("{PAPER} doi:10.5555/other");
    for (entry, down) in [
        (PAPER, &[Crossref, OpenAlex][..]),
        (AT_MEETING, &[OpenAlex]),
        (BOOK, &[OpenLibrary]),
        (&with_doi, &[Registry]),
    ] {
        let finding = audit(entry, &[], down);
        assert_eq!(
            (finding.status, finding.is_outage),
            (NotChecked, true),
            "{entry}"
        );
    }
}

#[test]
fn no_other_index_is_searched_for_what_crossref_has() {
    let library = Library::new([record("Lake Studies", "2017")]);
    let finding = settle(&listed(PAPER)[0], &USUAL, |question| {
        assert_eq!(
            (question.index, &question.subject),
            (Crossref, &Subject::Entry(PAPER.into()))
        );
        library.answer(question, |_| true)
    });
    assert_eq!(finding.status, Found);
}

#[test]
fn a_kind_that_no_index_covers_is_not_checked_and_says_why() {
    for (entry, why) in [
        (
            "Lee, B. (2017). Eels of the north [Unpublished doctoral dissertation]. Leeds.",
            "unpublished",
        ),
        (
            "B. Lee, Eels of the north, PhD thesis, University of Leeds, 2017.",
            "a thesis",
        ),
        (
            "ISO. (2015). Quality of eel traps: Requirements (ISO Standard No. 9901:2015).",
            "a standard",
        ),
        (
            "Lee, B. (2017, May 3). Eels return to the Aire. The Guardian, p. 4.",
            "a news story",
        ),
        (
            "Department for Rivers. (2017). The state of our eels. London: HMSO.",
            "a report",
        ),
        (
            "B. Lee, “Eel trap,” U.S. Patent 5 123 456, May 3, 2017.",
            "a patent",
        ),
        (
            "Eel Project. (2017). Eelware user guide (Version 4.2) [Computer software].",
            "software",
        ),
        (
            "Lee, B. (in press). Eels of the north. Lake Studies.",
            "unpublished",
        ),
        (
            "Lee, B. (2017). Eels. In C. Wu (Ed.), Cold water (pp. 1–9). Leeds: Mill.",
            "a chapter",
        ),
        (
            "Regulation (EU) 2016/679 of the European Parliament, OJ L 119, 4.5.2016.",
            "legislation",
        ),
        ("Civil Rights Act, 42 U.S.C. § 1983 (2018).", "govinfo"),
    ] {
        let finding = audit(entry, &[], &[]);
        assert!(
            finding.status == NotChecked && finding.note.contains(why),
            "{entry}: {finding:?}"
        );
        assert!(!finding.is_outage && !finding.may_be_invented);
    }
    let typed = "@techreport{k, author={Bo Lee}, title={Eels of the north}, year=2017}";
    assert_eq!(
        Library::new([]).audit(&listed(typed)[0], &USUAL).status,
        NotChecked
    );
}

#[test]
fn a_book_goes_to_the_catalogue_and_is_not_taken_for_its_review() {
    let review = Record {
        authors: vec!["Ida Holm".into(), "Bo Lee".into()],
        ..record("Marsh Notes", "2019")
    };
    let book = |first: &str, other_years| Record {
        form: Form::Book,
        other_years,
        ..record("", first)
    };
    let with = |book| status(BOOK, &[(Crossref, review.clone()), (OpenLibrary, book)]);
    assert_eq!(with(book("1990", vec![2017])), Found);
    assert_eq!(with(book("1990", vec![])), NotChecked);
    assert_eq!(with(book("2021", vec![])), Differs);
    assert_eq!(status(BOOK, &[(Crossref, review.clone())]), NotFound);
    let without_catalogue = Library::new([review]).audit(&listed(BOOK)[0], &[Crossref, OpenAlex]);
    assert_eq!(without_catalogue.status, NotChecked);

    let numbered = &listed(&format!("{BOOK} ISBN 978-0-306-40615-7."))[0];
    let finding = settle(numbered, &USUAL, |question| {
        assert_eq!(question.subject, Subject::Isbn("9780306406157".into()));
        Ok(Reply::Records(vec![book("2017", vec![])]))
    });
    assert_eq!(finding.status, Found);
}

#[test]
fn one_index_alone_does_not_fault_a_well_known_works_year_or_venue() {
    let mirror = (OpenAlex, record("", "2025"));
    assert_eq!(
        status(AT_MEETING, std::slice::from_ref(&mirror)),
        NotChecked
    );
    let famous = |index| {
        let own = record("Cold Water", "2011");
        (
            index,
            Record {
                citations: 9_000,
                ..own
            },
        )
    };
    assert_eq!(status(PAPER, &[famous(Crossref)]), NotChecked);
    assert_eq!(
        status(PAPER, &[famous(Crossref), famous(EuropePmc)]),
        Differs
    );
    assert_eq!(
        status(
            PAPER,
            &[famous(Crossref), (OpenAlex, record("Lake Studies", "2017"))]
        ),
        Found
    );
    assert_eq!(
        status(PAPER, &[(Crossref, record("Cold Water", "2011"))]),
        Differs
    );

    let preprint = |venues: &[&str]| {
        let other_venues = venues.iter().map(|own| own.to_string()).collect();
        (
            Arxiv,
            Record {
                other_venues,
                ..record("arXiv", "2017")
            },
        )
    };
    assert_eq!(
        status(AT_MEETING, &[mirror.clone(), preprint(&["NIPS 2017"])]),
        Found
    );
    assert_eq!(status(AT_MEETING, &[mirror, preprint(&[])]), NotChecked);
    assert_eq!(status(PAPER, &[preprint(&[])]), Differs);
    let computing = [Dblp, Crossref];
    let library = Library::new([preprint(&[]).1]);
    assert_eq!(
        library.audit(&listed(AT_MEETING)[0], &computing).status,
        Differs
    );
}

#[test]
fn a_record_that_lacks_the_pages_does_not_excuse_wrong_ones() {
    let bare = record("Lake Studies", "2017");
    let paged = Record {
        pages: "101-119".into(),
        ..bare.clone()
    };
    assert_eq!(
        status(PAPER, &[(Crossref, paged), (OpenAlex, bare)]),
        Differs
    );
}

#[test]
fn a_withdrawn_twin_does_not_retract_a_sound_paper() {
    let sound = (Crossref, record("Lake Studies", "2017"));
    let mut twin = sound.clone();
    twin.1.title.insert_str(0, "WITHDRAWN: ");
    assert_eq!(status(PAPER, &[twin.clone(), sound]), Found);
    assert_eq!(status(PAPER, &[twin]), Retracted);
}

#[test]
fn a_case_whose_citation_is_lacking_is_sought_by_its_name() {
    let case = |report: &str| {
        let own = Record {
            title: "Lane v. Franks".into(),
            reports: vec![report.into()],
            published: "2014-06-19".into(),
            ..Record::default()
        };
        [(CourtListener, own)]
    };
    let entry = "Lane v. Franks, 573 U.S. 228 (2014).";
    assert_eq!(status(entry, &case("134 S. Ct. 2369")), NotChecked);
    let finding = audit(entry, &case("573 U.S. 282"), &[]);
    assert_eq!(
        finding.corrected.unwrap().entry,
        entry.replace("228", "282")
    );
    assert_eq!(status(entry, &[]), NotFound);
    assert_eq!(
        status("Lane v. Franks, 2014 WL 2765285 (2014).", &[]),
        NotChecked
    );
}

#[test]
fn a_bot_wall_is_not_the_page_and_a_paywall_is_not_all_of_it() {
    let cited = &listed("https://a.example/eels")[0];
    let outcome = |wall: &str| {
        let page = Page {
            url: cited.text.clone(),
            document: Document::plain(&format!("{wall} {}", "Eels swim far. ".repeat(60))).into(),
            is_cut: false,
        };
        let asked = Index::Web.ask(Subject::Page {
            url: cited.text.clone(),
            wants_text: true,
        });
        let answers = Answers::from([(asked, Ok(Reply::Page(page)).into())]);
        let inquiry = Inquiry {
            cited,
            wants_text: true,
            indexes: &[],
            answers: &answers,
        };
        let finding = inquiry.settle().unwrap();
        (finding.status, finding.extent(cited))
    };
    assert_eq!(outcome(""), (Found, Extent::Whole));
    assert_eq!(
        outcome("Making sure you're not a bot!"),
        (NotChecked, Extent::Nothing)
    );
    assert_eq!(
        outcome("Subscribe to continue reading."),
        (Found, Extent::Part)
    );
}
