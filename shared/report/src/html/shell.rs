//! What surrounds a report's body: its head, its style, and the policy that allows nothing else.

use aws_lc_rs::digest::{SHA256, digest};
use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::safe::line;

pub(crate) const STYLE: &str = include_str!("../../assets/report.css");

/// A whole page. Its policy allows its own style and `script`, by digest, and nothing else.
pub(crate) fn page(title: &str, body: &Markup, script: Option<&str>) -> String {
    let mut policy = "default-src 'none'; base-uri 'none'; form-action 'none'".to_owned();
    let mut allowed = |kind: &str, source: &str| {
        policy += &format!("; {kind}-src {}", allowance(source));
        PreEscaped(source.to_owned())
    };
    let style = allowed("style", STYLE);
    let script = script.map(|script| allowed("script", script));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(policy);
                meta http-equiv="x-dns-prefetch-control" content="off";
                meta name="referrer" content="no-referrer";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (line(title)) }
                style { (style) }
            }
            body {
                (body)
                @if let Some(script) = script { script { (script) } }
            }
        }
    };
    page.into_string() + "\n"
}

/// How a Content Security Policy names one inline style or script.
pub fn allowance(source: &str) -> String {
    // A browser drops carriage returns before it takes the digest.
    let hash = digest(&SHA256, source.replace('\r', "").as_bytes());
    format!("'sha256-{}'", BASE64_STANDARD.encode(hash))
}
