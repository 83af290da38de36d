//! Which addresses count: web addresses, and `exclude_domains`.

use url::Url;

/// An http or https URL. One with a user name is refused, since that can pose as the host.
pub fn web_address(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| {
        matches!(url.scheme(), "http" | "https")
            && url.username().is_empty()
            && url.password().is_none()
    })
}

/// The host that `text` names, be it a domain or a whole URL: lower case, in ASCII, without `www.`.
pub fn domain_of(text: &str) -> Option<String> {
    let text = text.trim().trim_start_matches("*.");
    let url = if text.contains("://") {
        Url::parse(text)
    } else {
        Url::parse(&format!("https://{text}"))
    };
    let url = url.ok()?;
    let host = url.host_str()?.trim_matches('.').to_ascii_lowercase();
    let host = host.strip_prefix("www.").unwrap_or(&host);
    let is_host_character = |c: char| c.is_ascii_alphanumeric() || "-._[]:".contains(c);
    (!host.is_empty() && host.chars().all(is_host_character)).then(|| host.to_owned())
}

/// Whether `url` is on one of `domains` or on a subdomain of one.
pub fn is_excluded(url: &str, domains: &[String]) -> bool {
    if domains.is_empty() {
        return false;
    }
    let Some(host) = domain_of(url) else {
        return false;
    };
    domains.iter().any(|domain| {
        let rest = host.strip_suffix(domain.strip_prefix("www.").unwrap_or(domain));
        rest.is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_domain_covers_its_subdomains_and_nothing_else() {
        let domains = [domain_of("https://WWW.Example.com/page").unwrap()];
        assert!(is_excluded("http://example.com./a", &domains));
        assert!(is_excluded("https://news.example.com:8443/a", &domains));
        assert!(!is_excluded("https://notexample.com/", &domains));
        assert!(!is_excluded("https://example.com@other.org/", &domains));
        assert_eq!(domain_of("not a domain"), None);
        assert_eq!(domain_of("a.com,b.com"), None);
    }
}
