//! Finds a draft's references, and settles which of them each claim is judged against.

use tribunal_references::Bibliography;
use tribunal_text::document::Document;

use crate::open_run::OpenRun;
use crate::slot::Extracted;

pub(super) fn bibliography(run: &OpenRun, draft: &Document) -> Bibliography {
    let evidence = run.evidence();
    if run.input.request.only_references {
        Bibliography::of_list(draft, &evidence)
    } else if run.input.request.counts_documents() {
        Bibliography::of_answer(draft, &evidence)
    } else {
        Bibliography::of_draft(draft, &evidence)
    }
}

pub(super) fn settle(extracted: &mut Extracted, bibliography: Bibliography, looks_up: bool) {
    let is_readable = |position: &usize| {
        let cited = &bibliography.references[*position];
        cited.supplied.is_some() || looks_up && cited.can_be_looked_up()
    };
    for claim in &mut extracted.claims {
        claim.cites.sort_by_key(|position| !is_readable(position));
        claim.readable = claim.cites.iter().filter(|own| is_readable(own)).count();
    }
    extracted.bibliography = bibliography;
}
