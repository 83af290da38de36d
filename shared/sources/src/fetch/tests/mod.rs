//! The guard is tested as a function. Only this file's own loopback server is ever asked for.

mod rules;

use std::net::SocketAddr;
use std::sync::Mutex;
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Redirect};
use reqwest::dns::{Addrs, Name, Resolving};
use tribunal_documents::{ReadError, Reader, Reading, TextOnly};
use tribunal_text::document::Document;

use super::*;
use crate::hit::Hit;
use crate::{SearchOptions, pages, read_address};

/// Gives every name the same addresses.
struct Fixed(Vec<&'static str>);

/// Every name leads to the test's server. Those under `public.test` play the public internet,
/// and the rest meet the real guard.
struct Internet;

struct Site {
    port: u16,
    asked: Arc<Mutex<Vec<String>>>,
}

impl Resolve for Fixed {
    fn resolve(&self, _: Name) -> Resolving {
        let address = |text: &&str| SocketAddr::new(text.parse().unwrap(), 0);
        let addresses: Vec<_> = self.0.iter().map(address).collect();
        Box::pin(async { Ok(Box::new(addresses.into_iter()) as Addrs) })
    }
}

impl Resolve for Internet {
    fn resolve(&self, name: Name) -> Resolving {
        let loopback = Fixed(vec!["127.0.0.1"]);
        if name.as_str().ends_with("public.test") {
            return loopback.resolve(name);
        }
        PublicOnly(loopback).resolve(name)
    }
}

impl Site {
    async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = listener.local_addr().unwrap().port();
        let asked = Arc::<Mutex<Vec<String>>>::default();
        let log = Arc::clone(&asked);
        let answer = async move |request: Request| {
            let path = request.uri().path().to_owned();
            log.lock().unwrap().push(path.clone());
            if let Some(host) = path.strip_prefix("/to/") {
                return Redirect::temporary(&format!("http://{host}:{port}/page")).into_response();
            }
            match path.as_str() {
                "/page" => Html("<nav>Menu</nav><p>The whole page.</p>").into_response(),
                "/lakes.csv" => "Lake,Area,Depth\nTarn,,12\n".into_response(),
                "/paper" => b"%PDF-1.4\n".as_slice().into_response(),
                "/loop" => Redirect::permanent("/loop").into_response(),
                "/image" => b"\x89PNG\r\n\x1a\n\0\0\0\0".as_slice().into_response(),
                "/hang" => std::future::pending().await,
                _ => StatusCode::NOT_FOUND.into_response(),
            }
        };
        tokio::spawn(async { axum::serve(listener, Router::new().fallback(answer)).await });
        Self { port, asked }
    }

    fn url(&self, host: &str, path: &str) -> String {
        format!("http://{host}:{}{path}", self.port)
    }

    async fn fetch(&self, path: &str, rules: &FetchRules) -> Result<Fetched, FetchError> {
        fetcher().fetch(&self.url("public.test", path), rules).await
    }

    fn served_the_page(&self) -> bool {
        self.asked.lock().unwrap().contains(&"/page".to_owned())
    }
}

fn fetcher() -> Fetcher {
    Fetcher {
        resolver: Arc::new(Internet),
        client: OnceLock::new(),
    }
}

fn open() -> FetchRules {
    FetchRules::new(1000, Instant::now() + Duration::from_secs(120))
}

#[tokio::test]
async fn a_page_is_fetched_through_a_redirect() {
    let site = Site::start().await;
    let page = site.fetch("/to/www.public.test", &open()).await.unwrap();
    assert_eq!(page.url.as_str(), site.url("www.public.test", "/page"));
    assert_eq!(page.content_type.unwrap(), "text/html; charset=utf-8");
    assert!(page.body.ends_with(b"The whole page.</p>"));
}

#[tokio::test]
async fn the_products_fetcher_refuses_our_own_loopback_server() {
    let site = Site::start().await;
    for host in ["127.0.0.1", "localhost", "2130706433", "0x7f.1"] {
        let result = Fetcher::new()
            .fetch(&site.url(host, "/page"), &open())
            .await;
        assert_eq!(result.unwrap_err(), FetchError::NotPublic, "{host}");
    }
    assert!(!site.served_the_page());
}

#[tokio::test]
async fn the_products_resolver_is_guarded() {
    let resolver = Fetcher::new().resolver;
    let error = resolver.resolve("localhost".parse().unwrap()).await.err();
    assert_eq!(error.unwrap().downcast_ref(), Some(&FetchError::NotPublic));
}

#[tokio::test]
async fn every_rule_holds_after_a_redirect() {
    let site = Site::start().await;
    let listed = FetchRules {
        allowed_hosts: Some(vec!["public.test".into()]),
        ..open()
    };
    let excluding = FetchRules {
        excluded_domains: vec!["b.public.test".into()],
        ..open()
    };
    for (host, rules, error) in [
        ("127.0.0.1", open(), FetchError::NotPublic),
        ("intranet.test", open(), FetchError::NotPublic),
        ("me:pw@public.test", open(), FetchError::HasCredentials),
        ("b.public.test", listed, FetchError::HostNotAllowed),
        ("a.b.public.test", excluding, FetchError::Excluded),
    ] {
        let result = site.fetch(&format!("/to/{host}"), &rules).await;
        assert_eq!(result.unwrap_err(), error, "{host}");
    }
    assert_eq!(site.asked.lock().unwrap().len(), 5);
    assert!(!site.served_the_page());
}

#[tokio::test]
async fn size_time_and_redirects_are_capped() {
    let site = Site::start().await;
    let small = FetchRules::new(10, open().deadline);
    let hurried = FetchRules::new(1000, Instant::now() + Duration::from_millis(100));
    for (path, rules, error) in [
        ("/hang", hurried, FetchError::Timeout),
        ("/page", small, FetchError::TooLarge(10)),
        ("/loop", open(), FetchError::TooManyRedirects),
        ("/gone", open(), FetchError::Status(404)),
    ] {
        assert_eq!(site.fetch(path, &rules).await.unwrap_err(), error);
    }
}

#[tokio::test]
async fn deep_reading_adds_pages_and_says_which_it_could_not_read() {
    let site = Site::start().await;
    let hit = |path| Hit::new("Title", &site.url("public.test", path), "An excerpt.").excerpt();
    let paths = ["/page", "/image", "/to/excluded.public.test", "/gone"];
    let mut hits = Vec::from(paths.map(hit));
    let options = SearchOptions {
        keyless_only: false,
        as_of: "2020-01-01".parse().ok(),
        exclude_domains: vec!["excluded.public.test".into()],
        read_pages: true,
        deadline: open().deadline,
    };
    let warnings = pages::read_top(&fetcher(), &TextOnly, &mut hits, &options).await;
    let texts: Vec<_> = hits.iter().map(|hit| hit.text.as_str()).collect();
    assert_eq!(
        texts,
        ["An excerpt.\nThe whole page.", "An excerpt.", "An excerpt."]
    );
    assert!(
        warnings[0]
            .to_string()
            .starts_with("2 of 4 pages could not be read")
    );
    assert!(warnings[1].to_string().contains("edited since 2020-01-01"));
}

#[tokio::test]
async fn an_address_is_read_by_its_type_and_name_or_refused_with_the_cause() {
    let site = Site::start().await;
    let read = async |host, path| {
        let reading = |hint| Reading::evidence(hint, 1_000);
        read_address(
            &fetcher(),
            &TextOnly,
            (&site.url(host, path), 1_000),
            reading,
        )
        .await
    };
    let table = read("public.test", "/lakes.csv").await.unwrap();
    assert_eq!(table.name.as_deref(), Some("lakes.csv"));
    assert_eq!(
        table.document.text(),
        "| Lake | Area | Depth |\n| Tarn | | 12 |"
    );
    let page = read("public.test", "/page").await.unwrap();
    assert_eq!(
        (page.document.text(), page.document.locate(0, None)),
        ("The whole page.", None)
    );
    for (host, path, cause) in [
        ("public.test", "/gone", "404"),
        ("public.test", "/image", "PNG"),
        ("public.test", "/to/inner.test", "not a public address"),
    ] {
        let message = read(host, path).await.unwrap_err().message;
        assert!(
            message.contains(cause) && message.contains(path),
            "{message}"
        );
    }
}

#[tokio::test]
async fn deep_reading_hands_a_pdf_to_the_reader() {
    struct Echo;

    #[async_trait::async_trait]
    impl Reader for Echo {
        async fn read(&self, bytes: Vec<u8>, _: &Reading) -> Result<Document, ReadError> {
            Ok(Document::plain(&format!(
                "# Heading\n\nIt began {}",
                String::from_utf8_lossy(&bytes)
            )))
        }
    }
    let site = Site::start().await;
    let mut hits =
        vec![Hit::new("Title", &site.url("public.test", "/paper"), "An excerpt.").excerpt()];
    let options = SearchOptions {
        keyless_only: false,
        as_of: None,
        exclude_domains: Vec::new(),
        read_pages: true,
        deadline: open().deadline,
    };
    assert_eq!(
        pages::read_top(&fetcher(), &Echo, &mut hits, &options).await,
        []
    );
    assert_eq!(
        hits.remove(0).into_exhibit().text(),
        "Heading\n\nIt began %PDF-1.4\n\nAn excerpt."
    );
}
