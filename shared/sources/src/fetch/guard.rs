//! Which URLs and addresses the fetcher may touch.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::Ipv4Net;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use tribunal_text::scope::is_excluded;
use url::{Host, Url};

use super::{FetchError, FetchRules};

/// IANA's special-purpose ranges, multicast and the reserved block.
const SPECIAL_V4: [Ipv4Net; 15] = [
    Ipv4Net::new_assert(Ipv4Addr::new(0, 0, 0, 0), 8),
    Ipv4Net::new_assert(Ipv4Addr::new(10, 0, 0, 0), 8),
    Ipv4Net::new_assert(Ipv4Addr::new(100, 64, 0, 0), 10),
    Ipv4Net::new_assert(Ipv4Addr::new(127, 0, 0, 0), 8),
    // Azure's host endpoint has a public-looking address.
    Ipv4Net::new_assert(Ipv4Addr::new(168, 63, 129, 16), 32),
    Ipv4Net::new_assert(Ipv4Addr::new(169, 254, 0, 0), 16),
    Ipv4Net::new_assert(Ipv4Addr::new(172, 16, 0, 0), 12),
    Ipv4Net::new_assert(Ipv4Addr::new(192, 0, 0, 0), 24),
    Ipv4Net::new_assert(Ipv4Addr::new(192, 0, 2, 0), 24),
    Ipv4Net::new_assert(Ipv4Addr::new(192, 88, 99, 0), 24),
    Ipv4Net::new_assert(Ipv4Addr::new(192, 168, 0, 0), 16),
    Ipv4Net::new_assert(Ipv4Addr::new(198, 18, 0, 0), 15),
    Ipv4Net::new_assert(Ipv4Addr::new(198, 51, 100, 0), 24),
    Ipv4Net::new_assert(Ipv4Addr::new(203, 0, 113, 0), 24),
    Ipv4Net::new_assert(Ipv4Addr::new(224, 0, 0, 0), 3),
];

/// Refuses a name with any address that is not public. The connection is made to the very
/// addresses that were checked, so a name cannot change its answer in between.
pub(super) struct PublicOnly<R>(pub R);

pub(super) struct SystemResolver;

/// Everything that can be decided without resolving. Literal addresses never reach a resolver.
pub(super) fn check_url(url: &Url, rules: &FetchRules) -> Result<(), FetchError> {
    let (Some(host), "http" | "https") = (url.host(), url.scheme()) else {
        return Err(FetchError::InvalidUrl);
    };
    if rules.https_only && url.scheme() != "https" {
        return Err(FetchError::NotHttps);
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err(FetchError::HasCredentials);
    }
    let name = host.to_string();
    let name = name.trim_end_matches('.');
    if let Some(allowed) = &rules.allowed_hosts
        && !allowed.iter().any(|host| host.eq_ignore_ascii_case(name))
    {
        return Err(FetchError::HostNotAllowed);
    }
    if is_excluded(url.as_str(), &rules.excluded_domains) {
        return Err(FetchError::Excluded);
    }
    let may_be_public = match host {
        Host::Ipv4(address) => is_public_v4(address),
        Host::Ipv6(address) => is_public_v6(address),
        Host::Domain(_) => name.rsplit('.').next() != Some("localhost"),
    };
    may_be_public.then_some(()).ok_or(FetchError::NotPublic)
}

impl<R: Resolve> Resolve for PublicOnly<R> {
    fn resolve(&self, name: Name) -> Resolving {
        let resolving = self.0.resolve(name);
        Box::pin(async move {
            let addresses: Vec<_> = resolving.await?.collect();
            if !addresses.iter().all(|address| is_public(address.ip())) {
                return Err(FetchError::NotPublic.into());
            }
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

impl Resolve for SystemResolver {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let ending = name.as_str().trim_end_matches('.').rsplit('.').next();
            if matches!(ending, Some("invalid" | "example" | "test")) {
                return Err(FetchError::ReservedName.into());
            }
            let found = tokio::net::lookup_host((name.as_str().to_owned(), 0)).await;
            // The resolver's own failures carry no error number, and a shortage of files does.
            let addresses = found.map_err(|error| match error.raw_os_error() {
                Some(_) => Box::<dyn std::error::Error + Send + Sync>::from(error),
                None => FetchError::NoSuchHost.into(),
            })?;
            Ok(Box::new(addresses) as Addrs)
        })
    }
}

fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    !SPECIAL_V4.iter().any(|range| range.contains(&address))
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        // NAT64 is how an IPv6-only network reaches IPv4, so the embedded address decides.
        [0x64, 0xff9b, 0, 0, 0, 0, high, low] => {
            is_public_v4(Ipv4Addr::from_bits(u32::from(high) << 16 | u32::from(low)))
        }
        // Teredo and other protocol assignments, documentation, and 6to4.
        [0x2001, ..0x200 | 0xdb8, ..] | [0x3fff, ..0x1000, ..] | [0x2002, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}
