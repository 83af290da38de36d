//! `tribunal serve` and `tribunal stdio`.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use tokio::net::TcpListener;
use tribunal_core::settings::Settings;
use tribunal_server::{Parts, Placement, Server};

use crate::args::Route;
use crate::builtin::Audience;
use crate::error::{CliError, Exit};
use crate::evidence::Shelf;
use crate::signals::told_to_stop;
use crate::terminal;
use crate::wiring::{self, Wired};

pub async fn http(listen: &str, opens_page: bool, settings: Settings) -> Result<Exit, CliError> {
    let listener = TcpListener::bind(listen).await.map_err(|error| {
        CliError::invalid(format!(
            "Cannot listen on {listen}: {error}. Give --listen a free address, such as 127.0.0.1:8081."
        ))
    })?;
    let address = listener.local_addr().map_err(CliError::failed)?;
    let audience = match tribunal_server::is_private(&settings, address) {
        true => Audience::Owner,
        false => Audience::Public,
    };
    let server = Server::new(
        parts(settings, audience).await?,
        Placement::Listening(address),
    )?;
    terminal::note(&format!(
        "Serving MCP at http://{address}/mcp (to connect a client, open /setup; to check a draft, /check)"
    ));
    if opens_page {
        open_page(address);
    }
    let served = server.serve(listener, told_to_stop()).await;
    served.map(|()| Exit::Done).map_err(CliError::failed)
}

fn open_page(mut address: SocketAddr) {
    // No browser can visit "every address".
    match address.ip() {
        IpAddr::V4(ip) if ip.is_unspecified() => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(ip) if ip.is_unspecified() => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    let page = format!("http://{address}/check");
    if let Err(error) = open::that_detached(&page) {
        terminal::note(&format!(
            "No browser could be opened: {error}. Visit {page}"
        ));
    }
}

pub async fn stdio(route: &Route, mut settings: Settings) -> Result<Exit, CliError> {
    route.apply(&mut settings)?;
    let served = tribunal_server::stdio(parts(settings, Audience::Owner).await?).await;
    served.map(|()| Exit::Done).map_err(CliError::failed)
}

/// Refuses the settings that `serve` would refuse, without listening.
pub async fn check(settings: &Settings) -> Result<(), CliError> {
    let placement = Placement::Listening(([127, 0, 0, 1], 8080).into());
    Ok(Server::new(parts(settings.clone(), Audience::Owner).await?, placement).map(drop)?)
}

async fn parts(settings: Settings, audience: Audience) -> Result<Parts, CliError> {
    let Wired { services, .. } = Wired::new(&settings, audience).await?;
    let anonymous = settings.get("TRIBUNAL_ANONYMOUS").unwrap_or_default();
    if audience == Audience::Public
        && anonymous.eq_ignore_ascii_case("hosted")
        && !services.operator_models().builtin_judges().is_empty()
    {
        return Err(CliError::invalid(
            "TRIBUNAL_ANONYMOUS=hosted would let any stranger keep this machine's processors busy \
             with the built-in judge. Unset it and give out access keys, or name a chat model.",
        ));
    }
    let stores = wiring::stores(&settings)?;
    Ok(Parts {
        routes: services.operator_models().report(),
        runs: wiring::runs(services, Some(&stores)),
        reader: wiring::reader(),
        disk: Some(Arc::new(Shelf(wiring::reader()))),
        stores,
        settings,
        uploads: None,
    })
}
