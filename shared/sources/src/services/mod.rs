//! One module for each service: its facts, its requests, and how its replies are read.

pub(crate) mod arxiv;
mod brave;
pub(crate) mod courtlistener;
pub(crate) mod crossref;
pub(crate) mod dblp;
pub(crate) mod doi;
pub(crate) mod ecfr;
pub(crate) mod europepmc;
mod factcheck;
pub(crate) mod govinfo;
pub(crate) mod legislation;
pub(crate) mod openalex;
pub(crate) mod openlibrary;
pub(crate) mod paper;
mod searxng;
mod tavily;
pub(crate) mod wayback;
mod wikipedia;

use futures::future::BoxFuture;
use tribunal_core::evidence::search::Query;

use crate::call::Call;
use crate::error::SourceError;
use crate::hit::Answer;
use crate::service::Service;

type Search = for<'a> fn(&'a Call<'a>, &'a Query) -> BoxFuture<'a, Result<Answer, SourceError>>;

/// In the default order of fallback.
static ALL: &[(&Service, Search)] = &[
    (&tavily::SERVICE, |call, query| {
        Box::pin(tavily::search(call, query))
    }),
    (&brave::SERVICE, |call, query| {
        Box::pin(brave::search(call, query))
    }),
    (&searxng::SERVICE, |call, query| {
        Box::pin(searxng::search(call, query))
    }),
    (&wikipedia::SERVICE, |call, query| {
        Box::pin(wikipedia::search(call, query))
    }),
    (&factcheck::SERVICE, |call, query| {
        Box::pin(factcheck::search(call, query))
    }),
    (&ecfr::SERVICE, |call, query| {
        Box::pin(ecfr::search(call, query))
    }),
    (&govinfo::SERVICE, |call, query| {
        Box::pin(govinfo::search(call, query))
    }),
    (&legislation::SERVICE, |call, query| {
        Box::pin(legislation::search(call, query))
    }),
    (&courtlistener::SERVICE, |call, query| {
        Box::pin(courtlistener::search(call, query))
    }),
    (&openalex::SERVICE, |call, query| {
        Box::pin(openalex::search(call, query))
    }),
    (&europepmc::SERVICE, |call, query| {
        Box::pin(europepmc::search(call, query))
    }),
    (&crossref::SERVICE, |call, query| {
        Box::pin(crossref::search(call, query))
    }),
    (&arxiv::SERVICE, |call, query| {
        Box::pin(arxiv::search(call, query))
    }),
    (&doi::SERVICE, |call, query| {
        Box::pin(doi::search(call, query))
    }),
    (&openlibrary::SERVICE, |call, query| {
        Box::pin(openlibrary::search(call, query))
    }),
    (&dblp::SERVICE, |call, query| {
        Box::pin(dblp::search(call, query))
    }),
    (&wayback::SERVICE, |call, query| {
        Box::pin(wayback::search(call, query))
    }),
];

pub(crate) fn all() -> impl Iterator<Item = &'static Service> {
    ALL.iter().map(|(service, _)| *service)
}

pub(crate) async fn search(call: &Call<'_>, query: &Query) -> Result<Answer, SourceError> {
    let listed = ALL
        .iter()
        .find(|(service, _)| service.name == call.source.service.name);
    let (_, search) = listed.ok_or(SourceError::Other("the service cannot be searched"))?;
    search(call, query).await
}
