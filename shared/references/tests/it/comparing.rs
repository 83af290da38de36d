//! What counts as the same work, and as a difference.

use tribunal_core::evidence::search::ReferenceStatus::{self, Differs, Found, NotFound, Retracted};
use tribunal_core::result::Field::{
    self, Authors, CaseName, Doi, Issue, Pages, Title, Venue, Volume, Year,
};
use tribunal_references::{Answer, Audited, Index, Question, Record, Reply, Subject};

use crate::{library, listed};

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
    library::settle(&listed(entry)[0], &INDEXES, answer)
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
fn a_wrong_subtitle_is_seen_however_it_is_set() {
    for entry in [
        "J. Müller et al., “Modelling tides: 3 studies of northern lakes,” in J. Phys. Oceanogr., 2020.",
        "Müller J, et al. Modelling tides? A study of southern lakes. In: J Phys Oceanogr. 2020.",
        "Müller J, et al. Modelling tides. A study of southern lakes. 2020.",
        "Müller, J., et al. (2020). Against all odds. Modelling tides. doi:10.5555/tide",
    ] {
        assert_eq!(
            outcome(&format!("[1] {entry}"), &record()),
            (Differs, vec![Title]),
            "{entry}"
        );
    }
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
fn volume_issue_and_pages_are_compared_and_corrected_in_place() {
    let placed = Record {
        volume: "12".into(),
        issue: "3".into(),
        pages: "101-119".into(),
        ..record()
    };
    let with = |place: &str| SOUND.replace("12, 45", place);
    for place in [
        "12(3), 101–119",
        "vol. 12, no. 3, pp. 101-19",
        "12, 3 (2020), 101",
        "2020 Mar 4;12(3):101-19",
    ] {
        let finding = settle(&with(place), holding(&placed));
        let all = vec![Title, Authors, Year, Venue, Volume, Issue, Pages];
        assert_eq!((finding.status, finding.compared), (Found, all), "{place}");
    }
    for (place, field) in [
        ("13(3), 101–119", Volume),
        ("12(4), 101–119", Issue),
        ("12(3), 104–119", Pages),
        ("12(3), 101–131", Pages),
    ] {
        assert_eq!(
            outcome(&with(place), &placed),
            (Differs, vec![field]),
            "{place}"
        );
    }
    let wrong = with("99(1), 900–950").replace("2020", "2021");
    assert_eq!(
        outcome(&wrong, &placed),
        (Differs, vec![Year, Volume, Issue, Pages])
    );
    for wrong in [
        wrong,
        with("12(3), 101–119")
            .replace("Núñez, C.", "Smith, D.")
            .replace("northern", "southern")
            .replace("A study", "a study"),
    ] {
        let corrected = settle(&wrong, holding(&placed)).corrected.unwrap().entry;
        assert_eq!(
            corrected.to_lowercase(),
            with("12(3), 101–119").to_lowercase()
        );
    }
}

#[test]
fn a_lawyer_puts_the_volume_first_and_a_pin_last() {
    let paper = Record {
        volume: "4".into(),
        pages: "193-220".into(),
        ..record()
    };
    let entry = "Jörg Müller et al., Modelling Tides, 4 J. Phys. Oceanogr. 193, 195 (2020).";
    assert_eq!(outcome(entry, &paper), (Found, vec![]));
    assert_eq!(
        outcome(&entry.replace("4 J", "7 J"), &paper),
        (Differs, vec![Volume])
    );
    assert_eq!(
        outcome(&entry.replace("193", "139"), &paper),
        (Differs, vec![Pages])
    );
    assert_eq!(
        outcome(&entry.replace("Jörg", "Jana"), &paper),
        (Differs, vec![Authors])
    );
}

#[test]
fn a_paper_without_a_title_is_known_by_its_volume_and_page() {
    let paper = Record {
        authors: vec!["Mara Quill".into(), "Ida Tarn".into()],
        venue: "Physical Review B".into(),
        volume: "81".into(),
        pages: "361".into(),
        published: "2014".into(),
        ..record()
    };
    let entry = "M. Quill and I. Tarn, Phys. Rev. B 81, 361 (2014).";
    assert_eq!(outcome(entry, &paper), (Found, vec![]));
    let chemical = Record {
        venue: "The Journal of Chemical Physics".into(),
        ..paper.clone()
    };
    assert_eq!(
        outcome(
            "Quill, M.; Tarn, I. J. Chem. Phys. 2014, 81, 361.",
            &chemical
        ),
        (Found, vec![])
    );
    assert_eq!(
        outcome("Quill M., Tarn I., 2014, PhRvB, 81, 361", &paper),
        (Found, vec![])
    );
    assert_eq!(
        outcome(&entry.replace("361", "316"), &paper),
        (Differs, vec![Pages])
    );
    assert_eq!(
        outcome(&entry.replace("81, 361", "18, 316"), &paper).0,
        NotFound
    );
}

#[test]
fn a_broken_or_unregistered_doi_of_a_real_work_is_no_fault() {
    let paper = Record {
        doi: "10.1234/tide-2020.17".into(),
        ..record()
    };
    for doi in [
        "doi:10.1234/\ntide-2020.17",
        "https://doi.org/10.1234/tide-\n2020.17",
        "https://doi.org/10.1234/ti-\nde-2020.17",
        "doi:10.1234/tide‐2020.17",
        "doi:10.1234/ti\nde-2020.17",
        "https://dl.acm.org/doi/10.5555/3295222.3295349",
    ] {
        assert_eq!(
            outcome(&format!("{SOUND} {doi}"), &paper),
            (Found, vec![]),
            "{doi}"
        );
    }
    let cited = &listed("https://www.biorxiv.org/content/10.64898/2026.01.30.9v1.full")[0];
    assert_eq!(cited.identifiers[0].id, "10.64898/2026.01.30.9");
}

#[test]
fn a_venue_of_common_words_is_itself_and_a_longer_name_is_another() {
    for (cited, venue, status) in [
        ("Proceedings of the IEEE", "Proceedings of the IEEE", Found),
        ("Proc. IEEE", "Proceedings of the IEEE", Found),
        ("Nat. Neurosci.", "Nature", Differs),
        ("Phys. Rev. Lett.", "Physical Review", Differs),
        ("Phys. Rev. A", "Physical Review B", Differs),
        ("Phys. Rev. B", "Physical Review Letters", Differs),
        ("BMJ Open", "BMJ", Differs),
        ("Arch Intern Med", "Annals of Internal Medicine", Differs),
        (
            "U. Pa. L. Rev.",
            "University of Pennsylvania Law Review",
            Found,
        ),
        ("ApJ", "The Astrophysical Journal", Found),
    ] {
        let entry = SOUND.replace("Journal of Physical Oceanography", cited);
        let venue = venue.into();
        assert_eq!(
            outcome(
                &entry,
                &Record {
                    venue,
                    volume: "12".into(),
                    pages: "45".into(),
                    ..record()
                }
            )
            .0,
            status,
            "{cited}"
        );
    }
}

#[test]
fn a_doi_of_another_paper_is_a_wrong_detail_only_if_the_work_exists() {
    let other = Record {
        title: "Silt in river mouths".into(),
        doi: "10.5555/silt".into(),
        ..record()
    };
    let cited = &listed(&format!("{SOUND} doi:10.5555/silt"))[0];
    let real = library::Library::new([other.clone(), record()]).audit(cited, &INDEXES);
    assert_eq!(
        real.corrected.as_ref().unwrap().entry,
        format!("{SOUND} doi:10.5555/tide")
    );
    let invented = library::Library::new([other]).audit(cited, &INDEXES);
    let said = [real, invented].map(|own| (own.status, own.may_be_invented));
    assert_eq!(said, [(Differs, false), (Differs, true)]);
}
