//! Which request answers which question.

use tribunal_references::{Index, Question, Record, Reply, Subject};

use crate::Sources;
use crate::call::Call;
use crate::error::SourceError;
use crate::service::Service;
use crate::services::{
    arxiv, courtlistener, crossref, dblp, doi, ecfr, europepmc, govinfo, legislation, openalex,
    openlibrary, wayback,
};

/// arXiv's address must stay short, and CourtListener counts 60 citations a minute.
const IDS_A_REQUEST: usize = 50;

pub(crate) const SERVICES: [(Index, &Service); 12] = [
    (Index::Crossref, &crossref::SERVICE),
    (Index::OpenAlex, &openalex::SERVICE),
    (Index::Registry, &doi::SERVICE),
    (Index::Dblp, &dblp::SERVICE),
    (Index::Arxiv, &arxiv::SERVICE),
    (Index::EuropePmc, &europepmc::SERVICE),
    (Index::CourtListener, &courtlistener::SERVICE),
    (Index::OpenLibrary, &openlibrary::SERVICE),
    (Index::Govinfo, &govinfo::SERVICE),
    (Index::Ecfr, &ecfr::SERVICE),
    (Index::Legislation, &legislation::SERVICE),
    (Index::Wayback, &wayback::SERVICE),
];

/// How many questions like this one a request can hold.
pub(super) fn batch_size(question: &Question, call: &Call<'_>) -> usize {
    match question.subject {
        Subject::Arxiv(_) => IDS_A_REQUEST,
        Subject::Case(_) if call.key().is_some() => IDS_A_REQUEST,
        _ => 1,
    }
}

impl Sources {
    /// One outcome for each question. They are of one kind, and no more than [`batch_size`].
    pub(super) async fn ask(
        &self,
        questions: &[Question],
        call: &Call<'_>,
    ) -> Vec<Result<Reply, SourceError>> {
        let ids = questions
            .iter()
            .filter_map(|question| match &question.subject {
                Subject::Arxiv(id) | Subject::Case(id) => Some(id.as_str()),
                _ => None,
            });
        let ids: Vec<&str> = ids.collect();
        match questions.first() {
            Some(first) if ids.is_empty() => vec![self.ask_one(first, call).await],
            Some(first) if first.index == Index::Arxiv => match arxiv::look_up(call, &ids).await {
                Ok(papers) => papers.into_iter().map(|own| Ok(records(own))).collect(),
                Err(error) => vec![Err(error); ids.len()],
            },
            _ => {
                let cases = courtlistener::look_up(call, &ids).await.into_iter();
                cases.map(|cases| cases.map(Reply::Records)).collect()
            }
        }
    }

    async fn ask_one(&self, question: &Question, call: &Call<'_>) -> Result<Reply, SourceError> {
        use Index::{
            Arxiv, Crossref, Dblp, Ecfr, EuropePmc, Govinfo, OpenAlex, OpenLibrary, Registry,
        };
        Ok(match (question.index, &question.subject) {
            (OpenAlex, Subject::Doi(id)) => records(openalex::look_up(call, "doi", id).await?),
            (OpenAlex, Subject::Pmid(id)) => records(openalex::look_up(call, "pmid", id).await?),
            (Crossref, Subject::Doi(id)) => records(crossref::look_up(call, id).await?),
            (Registry, Subject::Doi(id)) => records(doi::describe(call, &self.fetcher, id).await?),
            (Registry, Subject::IsRegistered(id)) => {
                Reply::Registered(doi::is_registered(call, id).await?)
            }
            (EuropePmc, Subject::Doi(id)) => records(europepmc::look_up(call, "DOI", id).await?),
            (EuropePmc, Subject::Pmid(id)) => {
                records(europepmc::look_up(call, "EXT_ID", id).await?)
            }
            (OpenAlex, Subject::Title(words)) => records(openalex::titled(call, words).await?),
            (Crossref, Subject::Entry(entry)) => records(crossref::matching(call, entry).await?),
            (OpenLibrary, Subject::Title(words)) => {
                records(openlibrary::books(call, "q", words).await?)
            }
            (OpenLibrary, Subject::Isbn(isbn)) => {
                records(openlibrary::books(call, "isbn", isbn).await?)
            }
            (_, Subject::Parties(words)) => records(courtlistener::named(call, words).await?),
            (Govinfo, Subject::Provision(own)) => records(govinfo::look_up(call, own).await?),
            (Ecfr, Subject::Provision(own)) => records(ecfr::look_up(call, own).await?),
            (_, Subject::Provision(own)) => records(legislation::look_up(call, own).await?),
            (Dblp, Subject::Title(words)) => records(dblp::titled(call, words).await?),
            (EuropePmc, Subject::Title(words)) => {
                records(europepmc::look_up(call, "TITLE", words).await?)
            }
            (Arxiv, Subject::Title(words)) => records(arxiv::titled(call, words).await?),
            (index, Subject::FullText(id)) => self.full_text(index, id, call).await?,
            (_, Subject::Page { url, wants_text }) => self.archived(url, *wants_text, call).await?,
            _ => return Err(SourceError::Other("the service cannot be asked that")),
        })
    }
}

pub(super) fn records(found: impl IntoIterator<Item = Record>) -> Reply {
    Reply::Records(found.into_iter().collect())
}
