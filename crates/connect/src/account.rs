//! Which site an address belongs to, and so where a token may go.

use std::path::PathBuf;
use std::sync::Arc;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::text::to_string;
use serde::Deserialize;
use ureq::http::Uri;

use crate::canvas::Canvas;
use crate::client::Client;
use crate::moodle::Moodle;
use crate::site::{Result, Site, SiteError};

/// One of `[[sites]]`.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Account {
    pub url: SiteUrl,
    pub token_file: PathBuf,
}

/// With no slash at its end.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct SiteUrl(pub(crate) String);

/// An assignment's page on a site that has an account.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Link {
    pub account: Account,
    place: Place,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Place {
    Moodle { module: u64 },
    Canvas { course: u64, assignment: u64 },
}

pub(crate) fn is_loopback(uri: &Uri) -> bool {
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: std::net::IpAddr| address.is_loopback())
}

/// `None` unless it is HTTPS, or HTTP to this computer, with no user name before its host.
pub(crate) fn secure(url: &str) -> Option<Uri> {
    let uri: Uri = url.split('#').next()?.parse().ok()?;
    let is_private = uri.scheme_str() == Some("https") || (uri.scheme_str() == Some("http") && is_loopback(&uri));
    (is_private && !uri.authority()?.as_str().contains('@')).then_some(uri)
}

impl TryFrom<String> for SiteUrl {
    type Error = &'static str;

    fn try_from(url: String) -> std::result::Result<Self, Self::Error> {
        let is_sound = secure(url.trim()).is_some_and(|uri| uri.query().is_none());
        is_sound
            .then(|| Self(url.trim().trim_end_matches('/').to_owned()))
            .ok_or("expected the site's address, beginning with https://")
    }
}

impl SiteUrl {
    /// The rest of the address, from its slash on. `None` if it is not on this site.
    pub(crate) fn rest_of(&self, url: &str) -> Option<String> {
        let (own, other) = (secure(&self.0)?, secure(url)?);
        let origin = |uri: &Uri| {
            let is_https = uri.scheme_str() == Some("https");
            (is_https, uri.host().map(str::to_lowercase), uri.port_u16().unwrap_or(if is_https { 443 } else { 80 }))
        };
        let climbs = other.path().to_lowercase().replace("%2e", ".").split('/').any(|name| name == "..");
        let rest = other.path_and_query()?.as_str().strip_prefix(own.path().trim_end_matches('/'))?;
        (origin(&own) == origin(&other) && !climbs && rest.starts_with('/')).then(|| rest.to_owned())
    }
}

impl Link {
    /// It makes no request.
    pub fn find(page: &str, accounts: &[Account]) -> std::result::Result<Self, &'static str> {
        let on_site = accounts.iter().filter_map(|account| Some((account, account.url.rest_of(page.trim())?)));
        let (account, rest) =
            on_site.min_by_key(|(_, rest)| rest.len()).ok_or("no `[[sites]]` in config.toml has this address")?;
        let (path, query) = rest.split_once('?').unwrap_or((&rest, ""));
        let place = match path.split('/').collect::<Vec<_>>()[..] {
            ["", "mod", "assign", "view.php"] => query
                .split('&')
                .find_map(|pair| pair.strip_prefix("id=")?.parse().ok())
                .map(|module| Place::Moodle { module }),
            ["", "courses", course, "assignments", assignment, ..] => course
                .parse()
                .ok()
                .zip(assignment.parse().ok())
                .map(|(course, assignment)| Place::Canvas { course, assignment }),
            _ => None,
        };
        Ok(Self {
            account: account.clone(),
            place: place.ok_or("this is not the page of an assignment on Moodle or Canvas")?,
        })
    }

    pub fn open(&self, budget: &Budget) -> Result<Arc<dyn Site>> {
        let file = self.account.token_file.display();
        let token =
            std::fs::read(&self.account.token_file).map_err(|why| SiteError(format!("cannot read {file}: {why}")))?;
        let token = to_string(token).trim().to_owned();
        if token.is_empty() || !token.chars().all(|c| c.is_ascii_graphic()) {
            return Err(SiteError(format!("{file} must hold the token and nothing else")));
        }
        let client = Client::new(self.account.url.clone(), token);
        Ok(match self.place {
            Place::Moodle { module } => Arc::new(Moodle::open(client, module, budget)?),
            Place::Canvas { course, assignment } => Arc::new(Canvas::new(client, course, assignment)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_sites_own_addresses_are_its_own() {
        let site = SiteUrl::try_from("https://example.edu/moodle/".to_owned()).unwrap();
        assert_eq!(site.rest_of("https://EXAMPLE.edu:443/moodle/a?b#c").as_deref(), Some("/a?b"));
        for host_and_path in [
            "example.edu/moodle2/a",
            "example.edu/moodle/%2e./a",
            "example.edu:8/moodle/a",
            "example.edu.test/moodle/a",
            "example.edu@other.test/moodle/a",
        ] {
            assert_eq!(site.rest_of(&format!("https://{host_and_path}")), None, "{host_and_path}");
        }
        assert!(
            site.rest_of("http://example.edu/moodle/a").is_none()
                && SiteUrl::try_from("http://example.edu".to_owned()).is_err()
        );
    }
}
