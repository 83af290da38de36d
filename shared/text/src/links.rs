//! Finds the links and the names of sites in prose.

use linkify::{Link, LinkFinder, LinkKind};

/// Without a scheme, `Node.js/Express` and `notes.md` look like links too.
const FILE_ENDINGS: [&str; 15] = [
    "js", "ts", "py", "rb", "rs", "sh", "md", "gz", "db", "cs", "json", "yaml", "toml", "txt",
    "pdf",
];
/// A bare name is a site when it ends in one of these, or in a country's two letters. Any other
/// ending is more often a missing space, as in `end.Then`.
const SITE_ENDINGS: [&str; 22] = [
    "com", "org", "net", "edu", "gov", "int", "mil", "info", "biz", "app", "dev", "news", "blog",
    "wiki", "online", "site", "xyz", "museum", "press", "media", "science", "example",
];

/// Where the addresses that are surely links stand. A bare name, such as `example.org`, is not one.
pub fn addresses(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    let is_sure = |link: &Link<'_>| {
        let opening = link.as_str().get(..4).unwrap_or_default();
        opening.eq_ignore_ascii_case("http") && link.as_str().contains("://") || opening == "www."
    };
    links(text).filter(is_sure).map(|l| l.start()..l.end())
}

pub fn links(text: &str) -> impl Iterator<Item = Link<'_>> {
    let mut finder = LinkFinder::new();
    finder.kinds(&[LinkKind::Url]).url_must_have_scheme(false);
    finder.links(text).filter(|link| is_address(link.as_str()))
}

/// The site that `link` names, when it names no page.
pub fn bare_site(link: &str) -> Option<String> {
    let is_bare = !link.trim_end_matches('/').contains('/');
    crate::scope::domain_of(link).filter(|_| is_bare)
}

fn is_address(link: &str) -> bool {
    let (host, path) = link.split_at(link.find(['/', ':', '?', '#']).unwrap_or(link.len()));
    let Some((name, ending)) = host.rsplit_once('.') else {
        return path.starts_with("://");
    };
    let lower = ending.to_ascii_lowercase();
    let is_country = ending.len() == 2 && ending == lower && name.len() > 1;
    let is_site = is_country || SITE_ENDINGS.contains(&&*lower) && ending != "NET";
    host.to_ascii_lowercase().starts_with("www.")
        || !FILE_ENDINGS.contains(&&*lower) && (is_site || path.contains('/'))
}
