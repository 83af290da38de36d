//! What counts as the same work, and as a difference.

use std::sync::Arc;

use tribunal_core::evidence::search::ReferenceStatus::{
    self, Differs, Found, NotChecked, NotFound, Retracted,
};
use tribunal_core::result::Field::{self, Authors, CaseName, Doi, Title, Venue, Year};
use tribunal_references::{
    Answer, Answers, Audited, Index, Inquiry, Question, Record, Reply, Subject,
};

use crate::listed;

const SOUND: &str = "Müller, J., van der Berg, A., & Núñez, C. (2020). Modelling tides: A study of northern lakes. Journal of Physical Oceanography, 12, 45.";
const INDEXES: [Index; 4] = [
    Index::Crossref,
    Index::Registry,
    Index::Dblp,
    Index::CourtListener,
];

fn record() -> Record {
    Record {
        title: "Modelling tides: a study of northern lakes".into(),
        authors: ["Jörg Müller", "Anna van der Berg", "Carlos Núñez"]
            .map(Into::into)
            .into(),
        venue: "Journal of Physical Oceanography".into(),
        published: "2020-02-01".into(),
        doi: "10.5555/tide".into(),
        ..Record::default()
    }
}

fn holding(record: &Record) -> impl Fn(&Question) -> Answer {
    |question| {
        Ok(match &question.subject {
            Subject::IsRegistered(doi) => Reply::Registered(*doi == record.doi),
            Subject::Doi(doi) if *doi != record.doi => Reply::Records(Vec::new()),
            _ => Reply::Records(vec![record.clone()]),
        })
    }
}

fn settle(entry: &str, answer: impl Fn(&Question) -> Answer) -> Audited {
    let (cited, mut answers) = (&listed(entry)[0], Answers::new());
    loop {
        let inquiry = Inquiry {
            cited,
            wants_text: false,
            indexes: &INDEXES,
            answers: &answers,
        };
        match inquiry.settle() {
            Ok(finding) => return finding,
            Err(due) => answers.extend(
                due.into_iter()
                    .map(|own| (own.clone(), Arc::new(answer(&own)))),
            ),
        }
    }
}

fn outcome(entry: &str, record: &Record) -> (ReferenceStatus, Vec<Field>) {
    let finding = settle(entry, holding(record));
    (
        finding.status,
        finding.differences.iter().map(|one| one.field).collect(),
    )
}

#[test]
fn how_people_write_a_reference_is_no_difference() {
    for (old, new) in [
        ("Müller", "Mueller"),
        ("Núñez", "NUNEZ"),
        (", van der Berg, A., & Núñez, C.", ", et al."),
        ("van der Berg, A.", "Berg, A. van der"),
        (": A study of northern lakes", ""),
        ("Modelling", "Modeling"),
        ("Journal of Physical Oceanography", "J. Phys. Oceanogr"),
        ("2020", "2019"),
        ("45.", "45. https://doi.org/10.5555/TIDE"),
        (
            "45.",
            "45. https://journal.example/doi/10.5555/tide/full/html",
        ),
        (
            "45.",
            "45. https://journal.example/article/doi/10.5555/tide/6543210",
        ),
    ] {
        assert_eq!(
            outcome(&SOUND.replace(old, new), &record()),
            (Found, vec![]),
            "{new}"
        );
    }
}

#[test]
fn each_wrong_detail_is_named() {
    for (old, new, status, field) in [
        ("northern", "southern", Differs, Title),
        ("Núñez, C.", "Smith, C.", Differs, Authors),
        ("Müller, J.", "Müller, K.", Differs, Authors),
        (", van der Berg, A., &", ", &", Differs, Authors),
        ("2020", "2015", Differs, Year),
        (
            "Physical Oceanography",
            "Geophysical Research",
            Differs,
            Venue,
        ),
        ("45.", "45. doi:10.5555/invented", NotFound, Doi),
        ("45.", "45. doi:10.48550/arXiv.9999.99999", NotFound, Doi),
    ] {
        assert_eq!(
            outcome(&SOUND.replace(old, new), &record()),
            (status, vec![field]),
            "{new}"
        );
    }
    let finding = settle(&SOUND.replace("2020", "2015"), holding(&record()));
    assert_eq!(
        [&finding.differences[0].cited, &finding.differences[0].found],
        ["2015", "2020"]
    );
}

#[test]
fn a_title_without_a_match_is_never_said_not_to_exist() {
    let finding = settle(
        "Fry, A. (2020). Owls at sea in winter. Bird Notes.",
        holding(&record()),
    );
    assert!(
        finding.status == NotFound && finding.note.contains("no match"),
        "{finding:?}"
    );
}

#[test]
fn a_preprint_is_told_from_its_published_version() {
    let preprint = Record {
        venue: "CoRR".into(),
        ..record()
    };
    assert_eq!(outcome(SOUND, &preprint), (Differs, vec![Venue]));
    let finding = settle(
        &SOUND.replace("Journal of Physical Oceanography, 12, 45", "arXiv"),
        holding(&record()),
    );
    assert!(
        finding.status == Found && finding.note.contains("was published in Journal"),
        "{finding:?}"
    );
}

#[test]
fn retractions_and_concerns_are_reported_without_an_identifier() {
    assert_eq!(
        outcome(
            SOUND,
            &Record {
                retracted: true,
                ..record()
            }
        )
        .0,
        Retracted
    );
    assert!(
        settle(
            SOUND,
            holding(&Record {
                has_concern: true,
                ..record()
            })
        )
        .has_concern
    );
}

#[test]
fn a_case_is_compared_by_its_parties() {
    let case = Record {
        title: "Brown v. Board of Education of Topeka".into(),
        ..Record::default()
    };
    assert_eq!(
        outcome("See Brown v. Bd. of Educ., 347 U.S. 483 (1954).", &case),
        (Found, vec![])
    );
    assert_eq!(
        outcome("See Varga v. Coastal Airlines, 347 U.S. 483 (1954).", &case),
        (Differs, vec![CaseName])
    );
}

#[test]
fn a_failure_of_any_index_that_could_have_had_it_is_not_checked() {
    for entry in [SOUND.to_owned(), format!("{SOUND} doi:10.5555/other")] {
        for down in [&INDEXES[..], &[Index::Dblp, Index::Registry]] {
            let nothing = Record::default();
            let answer = |own: &Question| {
                if down.contains(&own.index) {
                    Err("HTTP 503".into())
                } else {
                    holding(&nothing)(own)
                }
            };
            let finding = settle(&entry, answer);
            assert!(
                finding.status == NotChecked && finding.is_outage,
                "{finding:?}"
            );
        }
    }
}
