//! Look-ups of DOIs, arXiv ids and case citations.

use serde_json::json;
use tribunal_core::evidence::search::ReferenceStatus::{
    self, Found, NotChecked, NotFound, Retracted,
};
use tribunal_sources::Retrieved;

use crate::fake::*;
use crate::replies::{
    ALL, ALL_AND_DOI, arxiv, case, crossref_work, found, handle, looked_up, openalex_work,
};

fn statuses(retrieved: &Retrieved) -> Vec<ReferenceStatus> {
    retrieved
        .references
        .iter()
        .map(|check| check.status)
        .collect()
}

async fn check_doi(openalex: Reply, crossref: Reply) -> Retrieved {
    let fake = Fake::start(move |asked| match asked.path.as_str() {
        "/works/doi:10.1234%2Fotter" => openalex.clone(),
        "/works/10.1234%2Fotter" => crossref.clone(),
        _ => status(500, ""),
    })
    .await;
    let sources = fake.sources("openalex,crossref");
    let check = async move {
        sources
            .check_references("See doi:10.1234/otter.", &options())
            .await
    };
    tokio::spawn(check).await.unwrap()
}

#[tokio::test]
async fn a_text_without_references_causes_no_request() {
    let fake = Fake::start(found).await;
    let text = "In 2021, 12 US states had 1706.03 otters under 16 U.S.C. 1361.";
    let retrieved = fake.sources(ALL).check_references(text, &options()).await;
    assert!(retrieved.references.is_empty() && fake.asked().is_empty());
}

#[tokio::test]
async fn a_found_paper_becomes_evidence() {
    let retrieved = check_doi(ok(openalex_work()), status(404, "")).await;
    assert_eq!(
        retrieved.references[0].note,
        "DOI 10.1234/otter is “On otters” in OpenAlex."
    );
    let text = "DOI 10.1234/otter is the paper “On otters” by A. Lutra, in Kelp, dated 2021.\nOtters hold hands. Both hands.";
    assert_eq!(retrieved.documents[0].text(), text);
}

#[tokio::test]
async fn a_doi_is_missing_only_when_every_index_says_so_and_retracted_when_any_does() {
    let work = || ok(openalex_work());
    let mut flagged = openalex_work();
    flagged["is_retracted"] = json!(true);
    let mut retitled = openalex_work();
    retitled["display_name"] = json!("RETRACTED: On otters");
    let updated = |kind: &str| {
        let mut work = crossref_work();
        work["updated-by"] = json!([{"type": kind}]);
        ok(json!({"message": work}))
    };
    let (missing, down) = (|| status(404, ""), || status(500, ""));
    for (openalex, crossref, expected, words) in [
        (
            ok(flagged),
            down(),
            Retracted,
            "OpenAlex lists as retracted",
        ),
        (
            ok(retitled),
            missing(),
            Retracted,
            "OpenAlex lists as retracted",
        ),
        (
            work(),
            updated("retraction"),
            Retracted,
            "Crossref lists as retracted",
        ),
        (missing(), updated("correction"), Found, "in Crossref."),
        (work(), down(), Found, "a retraction may have been missed"),
        (
            missing(),
            missing(),
            NotFound,
            "was not found in Crossref or OpenAlex.",
        ),
        (missing(), down(), NotChecked, "Crossref failed"),
        (ok("{}"), missing(), NotChecked, "OpenAlex failed"),
    ] {
        let retrieved = check_doi(openalex, crossref).await;
        assert_eq!(statuses(&retrieved), [expected], "{words}");
        assert!(
            retrieved.references[0].note.contains(words),
            "{retrieved:?}"
        );
        let flags = Vec::from_iter(retrieved.documents.iter().map(|d| d.origin.retracted));
        let exists = matches!(expected, Found | Retracted);
        assert_eq!(
            flags,
            Vec::from_iter(exists.then_some(expected == Retracted))
        );
    }
}

#[tokio::test]
async fn arxiv_ids_share_one_request_and_a_withdrawal_is_flagged() {
    for (comment, expected) in [
        ("Extends the withdrawn paper of 2019", Found),
        ("This paper has been withdrawn by the author", Retracted),
    ] {
        let fake = Fake::always(arxiv(comment)).await;
        let text = "arXiv:2106.00001v1 and arXiv:2106.99999";
        let retrieved = fake.sources(ALL).check_references(text, &options()).await;
        assert_eq!(statuses(&retrieved), [expected, NotFound]);
        assert_eq!(fake.asked().len(), 1);
        assert_eq!(
            fake.asked()[0].parameter("id_list"),
            "2106.00001,2106.99999"
        );
    }
}

#[tokio::test]
async fn openalex_can_find_a_preprint_for_arxiv_but_cannot_rule_one_out() {
    let fake = Fake::start(|asked| match asked.path.as_str() {
        "/works/doi:10.48550%2Farxiv.2106.00001" => ok(openalex_work()),
        "/api/query" => status(500, ""),
        _ => status(404, ""),
    })
    .await;
    let text = "arXiv:2106.00001 and arXiv:2106.99999";
    let retrieved = fake.sources(ALL).check_references(text, &options()).await;
    assert_eq!(statuses(&retrieved), [Found, NotChecked]);
}

#[tokio::test]
async fn a_paper_from_after_as_of_is_reported_but_is_not_evidence() {
    let fake = Fake::start(found).await;
    let sources = fake.sources("arxiv");
    let retrieved = sources
        .check_references("arXiv:2106.00001", &as_of("2020-01-01"))
        .await;
    assert!(retrieved.references[0].note.contains("after as_of"));
    assert!(retrieved.documents.is_empty());
}

#[tokio::test]
async fn with_a_token_each_citation_has_its_own_status() {
    let cluster = json!({"case_name": "Otter v. Kelp", "date_filed": "2021-06-01", "absolute_url": "/opinion/1/o/"});
    let fake = Fake::always(ok(json!([
        {"citation": "999 U.S. 12", "status": 200, "clusters": [cluster]},
        {"citation": "999 F.3d 1", "status": 404, "clusters": []},
        {"citation": "999 F.3d 2", "status": 429, "clusters": []},
    ])))
    .await;
    let text = "Private v. Matter, 999 U.S. 12; 999 F.3d 1; 999 F.3d 2; 999 F.3d 3; [2019] UKSC 41";
    let retrieved = fake.sources(ALL).check_references(text, &options()).await;
    assert_eq!(
        statuses(&retrieved),
        [Found, NotFound, NotChecked, NotChecked, NotChecked]
    );
    assert_eq!(
        retrieved.references[0].note,
        "999 U.S. 12 is Otter v. Kelp in CourtListener."
    );
    assert_eq!(
        retrieved.references[1].note,
        "999 F.3d 1 was not found in CourtListener."
    );
    assert!(
        retrieved.documents[0]
            .text()
            .contains("the case Otter v. Kelp, filed on 2021-06-01")
    );
    assert_eq!(fake.asked()[0].path, "/api/rest/v4/citation-lookup/");
    assert!(
        !fake.asked()[0].holds("Private"),
        "only the citations are sent"
    );
}

#[tokio::test]
async fn without_a_token_only_an_exact_citation_counts() {
    let fake = Fake::always(ok(json!({"results": [case()]}))).await;
    let text = "999 U.S. 12 (2021) and 99 U.S. 912 (1879)";
    let retrieved = fake.sources(ALL).check_references(text, &keyless()).await;
    assert_eq!(statuses(&retrieved), [Found, NotFound]);
    assert!(fake.asked().iter().all(|asked| !asked.holds(KEY)));
}

#[tokio::test]
async fn what_is_not_looked_up_is_reported() {
    let fake = Fake::always(status(404, "")).await;
    let text = "10.1234/a, arXiv:2106.00001, 999 U.S. 12";
    let retrieved = fake
        .sources("wikipedia")
        .check_references(text, &options())
        .await;
    assert_eq!(statuses(&retrieved), [NotChecked; 3]);

    let text: String = (0..32).map(|n| format!("10.1234/{n} ")).collect();
    let retrieved = fake
        .sources("openalex")
        .check_references(&text, &options())
        .await;
    assert_eq!(
        statuses(&retrieved),
        [&[NotFound; 5][..], &[NotChecked; 25]].concat()
    );
    assert_eq!(
        Vec::from_iter(retrieved.warnings.iter().map(ToString::to_string)),
        ["2 further references were not looked up."]
    );
    assert_eq!(fake.asked().len(), 5);
}

#[tokio::test]
async fn a_page_inside_another_case_is_not_that_case() {
    let fake = Fake::start(|asked| looked_up(asked, "999 U.S. 12")).await;
    let retrieved = fake
        .sources(ALL)
        .check_references("999 U.S. 12; 999 U.S. 19", &options())
        .await;
    assert_eq!(
        (statuses(&retrieved), retrieved.documents.len()),
        (vec![Found, NotFound], 1)
    );
    assert!(
        retrieved.references[1]
            .note
            .contains("inside Otter v. Kelp, 999 U.S. 12, so it is at most a pin cite")
    );
}

#[tokio::test]
async fn an_unpublished_case_is_found_without_a_token() {
    let fake = Fake::start(|asked| {
        let mut unpublished = case();
        (unpublished["citation"], unpublished["status"]) =
            (json!(["99 F. App'x 12"]), json!("Unpublished"));
        let is_wanted = asked.parameter("stat_Unpublished") == "on";
        ok(json!({"results": Vec::from_iter(is_wanted.then_some(unpublished))}))
    })
    .await;
    let retrieved = fake
        .sources(ALL)
        .check_references("99 F. App'x 12", &keyless())
        .await;
    assert_eq!(statuses(&retrieved), [Found]);
    let searched = ask(&fake.sources("courtlistener"), "otters", keyless()).await;
    assert!(
        searched.documents[0]
            .origin
            .title
            .ends_with(", unpublished")
    );
}

#[tokio::test]
async fn the_registry_settles_a_doi_that_no_index_holds() {
    for (registry, indexes, expected, words) in [
        (
            handle(true),
            404,
            Found,
            "registered at doi.org, but no index",
        ),
        (handle(true), 500, Found, "OpenAlex failed"),
        (
            handle(false),
            500,
            NotFound,
            "is not registered at doi.org.",
        ),
        (status(500, ""), 404, NotChecked, "doi.org failed"),
        (
            status(404, "No such page"),
            404,
            NotChecked,
            "doi.org failed",
        ),
    ] {
        let fake = Fake::start(move |asked| match asked.path.as_str() {
            "/api/handles/10.5281%2Fzenodo.1" => registry.clone(),
            _ => status(indexes, ""),
        })
        .await;
        let retrieved = fake
            .sources(ALL_AND_DOI)
            .check_references("10.5281/zenodo.1", &options())
            .await;
        assert_eq!(statuses(&retrieved), [expected]);
        assert!(
            retrieved.references[0].note.contains(words) && retrieved.documents.is_empty(),
            "{retrieved:?}"
        );
    }
}

#[tokio::test]
async fn look_ups_go_on_when_the_allowance_for_searches_is_spent() {
    let fake = Fake::start(|asked| match asked.path.as_str() {
        "/works" | "/api/rest/v4/search/" => status(429, "").header("retry-after", "20000"),
        "/api/rest/v4/citation-lookup/" => looked_up(asked, "999 U.S. 12"),
        _ => ok(openalex_work()),
    })
    .await;
    for (name, reference) in [
        ("openalex", "10.1234/otter"),
        ("courtlistener", "999 U.S. 12"),
    ] {
        let sources = fake.sources(name);
        assert!(cause(&ask(&sources, "otters", options()).await).contains("limiting"));
        assert_eq!(
            statuses(&sources.check_references(reference, &options()).await),
            [Found]
        );
    }
}
