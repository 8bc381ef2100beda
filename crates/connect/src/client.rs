//! HTTP, with the token for its own site alone, and with patience for a site that is busy.

use std::io::Read;
use std::time::Duration;

use puzzledrop_core::budget::Budget;
use puzzledrop_core::text::{excerpt, printable};
use puzzledrop_core::version::VERSION;
use puzzledrop_files::sha256;
use serde::de::DeserializeOwned;
use ureq::Agent;
use ureq::http::{HeaderMap, Method};
use ureq::tls::{RootCerts, TlsConfig};

use crate::account::{SiteUrl, is_loopback, secure};
use crate::site::{Result, SiteError};

const TRIES: u32 = 5;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const MOST_REDIRECTS: usize = 5;
const MOST_REPLY_BYTES: u64 = 256 << 20;
/// Until a reply begins, and until it is whole.
const TIMEOUTS: [Duration; 2] = [Duration::from_secs(60), Duration::from_secs(600)];

pub struct Client {
    pub site: SiteUrl,
    token: String,
    agent: Agent,
}

/// How a request carries the token, if it goes to the token's own site.
#[derive(Clone, Copy)]
pub enum Proof {
    None,
    Bearer,
    InQuery(&'static str),
    InForm(&'static str),
}

pub type Form = Vec<(String, String)>;

#[derive(Clone)]
pub struct Request<'r> {
    pub method: Method,
    pub url: String,
    pub proof: Proof,
    pub form: Form,
    /// The field's name, the file's name and its content.
    pub file: Option<(&'r str, &'r str, &'r [u8])>,
    /// Whether it does no harm twice, and so may be sent again when its reply is lost.
    pub is_repeatable: bool,
    pub most_bytes: u64,
}

pub struct Reply {
    pub status: u16,
    headers: HeaderMap,
    pub body: Vec<u8>,
}

pub fn form<const N: usize>(fields: [(&str, &dyn ToString); N]) -> Form {
    fields.map(|(name, value)| (name.to_owned(), value.to_string())).into()
}

pub fn encoded(form: &[(String, String)]) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(form).finish()
}

impl Request<'_> {
    pub fn new(method: Method, url: String, proof: Proof, form: Form) -> Self {
        Self { method, url, proof, form, file: None, is_repeatable: true, most_bytes: MOST_REPLY_BYTES }
    }
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The request was turned away unread.
    fn is_throttled(&self) -> bool {
        self.status == 429
            || (self.status == 403 && String::from_utf8_lossy(&self.body).contains("Rate Limit Exceeded"))
    }
}

impl Client {
    pub fn new(site: SiteUrl, token: String) -> Self {
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        #[cfg(target_os = "linux")]
        #[allow(deprecated, reason = "the other provider takes minutes to compile, and adds only post-quantum ciphers")]
        let tls = tls.unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
        #[cfg(not(target_os = "linux"))]
        let tls = tls.provider(ureq::tls::TlsProvider::NativeTls);
        // A proxy could read what goes by plain HTTP.
        let proxy = ureq::Proxy::try_from_env().filter(|_| !secure(&site.0).is_some_and(|uri| is_loopback(&uri)));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(proxy)
            .max_redirects(0)
            .http_status_as_error(false)
            .user_agent(format!("puzzledrop/{VERSION}"))
            .timeout_connect(Some(TIMEOUTS[0]))
            .timeout_recv_response(Some(TIMEOUTS[0]))
            .timeout_global(Some(TIMEOUTS[1]));
        Self { site, token, agent: config.build().into() }
    }

    /// Every error is made here, since a site's own words may repeat the token.
    pub fn error(&self, why: impl AsRef<str>) -> SiteError {
        SiteError(format!("{}: {}", self.site.0, printable(&why.as_ref().replace(&self.token, "…"))))
    }

    /// Redirects are followed, and what is not a success is returned too.
    pub fn send(&self, mut request: Request, budget: &Budget) -> Result<Reply> {
        for _ in 0..MOST_REDIRECTS {
            let reply = self.patiently(&request, budget)?;
            let is_fetch = request.method == Method::GET;
            let Some(location) = reply.header("location").filter(|_| is_fetch && (300..400).contains(&reply.status))
            else {
                return Ok(reply);
            };
            let origin = secure(&request.url).and_then(|uri| Some(format!("{}://{}", uri.scheme()?, uri.authority()?)));
            request.url = origin.filter(|_| location.starts_with('/')).unwrap_or_default() + location;
        }
        Err(self.error("it redirects without end"))
    }

    pub fn succeed(&self, request: Request, budget: &Budget) -> Result<Reply> {
        let reply = self.send(request, budget)?;
        match reply.status {
            200..=299 => Ok(reply),
            300..=399 => Err(self.error("it redirects elsewhere; give its present address in config.toml")),
            401 => Err(self.error("it does not accept the token (401)")),
            status => Err(self.error(format!("it answered with the status {status}"))),
        }
    }

    pub fn parse<T: DeserializeOwned>(&self, reply: &Reply) -> Result<T> {
        serde_json::from_slice(&reply.body).map_err(|why| {
            self.error(format!("its reply is not as expected: {}", excerpt(&why.to_string().replace(&self.token, "…"))))
        })
    }

    pub fn download(&self, url: &str, proof: Proof, size: u64, budget: &Budget) -> Result<Vec<u8>> {
        let request = Request { most_bytes: size + 1, ..Request::new(Method::GET, url.to_owned(), proof, Form::new()) };
        let body = self.succeed(request, budget)?.body;
        if body.len() as u64 == size { Ok(body) } else { Err(self.error("it sent something else in place of a file")) }
    }

    fn patiently(&self, request: &Request, budget: &Budget) -> Result<Reply> {
        let is_own = self.site.rest_of(&request.url).is_some();
        if secure(&request.url).is_none() || (!is_own && request.url.contains(&self.token)) {
            return Err(self.error("it links to an address that is not safe"));
        }
        let mut tried = 0;
        loop {
            budget.check().map_err(|_| self.error("the request was interrupted"))?;
            let reply = self.once(request, if is_own { request.proof } else { Proof::None });
            let may_pass = match &reply {
                Ok(reply) => reply.is_throttled() || (request.is_repeatable && reply.status >= 500),
                Err(_) => request.is_repeatable,
            };
            tried += 1;
            if !may_pass || tried == TRIES {
                return reply.map_err(|why| self.error(format!("no whole reply came: {why}")));
            }
            let asked = reply.ok().and_then(|reply| reply.header("retry-after")?.parse().ok()).map(Duration::from_secs);
            let pause = asked.unwrap_or_default().max(FIRST_PAUSE * (1 << tried)).min(LONGEST_PAUSE);
            (0..pause.div_duration_f64(FIRST_PAUSE) as u32)
                .take_while(|_| budget.check().is_ok())
                .for_each(|_| std::thread::sleep(FIRST_PAUSE));
        }
    }

    fn once(&self, request: &Request, proof: Proof) -> std::result::Result<Reply, ureq::Error> {
        let (mut url, mut form) = (request.url.clone(), request.form.clone());
        let mut head = ureq::http::Request::builder().method(request.method.clone());
        match proof {
            Proof::None => {}
            Proof::Bearer => head = head.header("Authorization", format!("Bearer {}", self.token)),
            Proof::InQuery(name) => {
                url += &format!(
                    "{}{}",
                    if url.contains('?') { '&' } else { '?' },
                    encoded(&[(name.to_owned(), self.token.clone())])
                )
            }
            Proof::InForm(name) => form.push((name.to_owned(), self.token.clone())),
        }
        let (media, body) = request.file.map_or_else(
            || ("application/x-www-form-urlencoded".to_owned(), encoded(&form).into()),
            |file| multipart(&form, file),
        );
        let response = match request.method {
            Method::GET => self.agent.run(head.uri(url).body(())?)?,
            _ => self.agent.run(head.uri(url).header("Content-Type", media).body(body)?)?,
        };
        let (parts, content) = response.into_parts();
        let (most_bytes, mut body) =
            (if parts.status.is_success() { request.most_bytes } else { MOST_REPLY_BYTES }, Vec::new());
        content.into_reader().take(most_bytes).read_to_end(&mut body)?;
        Ok(Reply { status: parts.status.as_u16(), headers: parts.headers, body })
    }
}

/// The media type and the body. The file comes last, as Canvas's store demands.
fn multipart(form: &Form, (field, name, content): (&str, &str, &[u8])) -> (String, Vec<u8>) {
    let boundary = sha256(content);
    let start = |field: &str| format!("--{boundary}\r\nContent-Disposition: form-data; name=\"{field}\"");
    let fields: String = form.iter().map(|(field, value)| format!("{}\r\n\r\n{value}\r\n", start(field))).collect();
    let head = format!("{fields}{}; filename=\"{}\"\r\n\r\n", start(field), name.replace(['"', '\r', '\n'], "_"));
    (
        format!("multipart/form-data; boundary={boundary}"),
        [head.as_bytes(), content, format!("\r\n--{boundary}--\r\n").as_bytes()].concat(),
    )
}
