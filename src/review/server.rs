//! Serving the review page to its own user, and to nobody else.

use std::collections::HashMap;
use std::io::{Cursor, Read};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use askama::Template;
use parking_lot::Mutex;
use puzzledrop_core::version::VERSION;
use puzzledrop_files::sha256;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tiny_http::{Header, Method, Request, Response};

use super::desk::Desk;
use super::{view, work};
use crate::pages::Feedback;

/// So that the next student is shown while the class is being graded again.
const THREADS: usize = 4;
const MOST_BODY_BYTES: u64 = 4 << 20;
/// A tab that has not asked for so long has no student open any more.
const PRESENCE: Duration = Duration::from_secs(10);
const HTML: &str = "text/html; charset=utf-8";
const PAGE_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; img-src 'self' data:; connect-src 'self'; \
    frame-src 'self'; form-action 'none'; frame-ancestors 'none'";
/// For all that holds a student's text: it runs nothing, loads nothing, and has no origin.
const INERT_POLICY: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:";
/// A browser's own viewer does not work in a sandbox.
const PDF_POLICY: &str = "frame-ancestors 'self'";

const SCRIPT: &str = concat!(
    include_str!("page/common.js"),
    include_str!("page/work.js"),
    include_str!("page/marking.js"),
    include_str!("page/main.js")
);

type Reply = Response<Cursor<Vec<u8>>>;
type Query = HashMap<String, String>;

#[derive(Template)]
#[template(path = "review.html")]
struct Page<'p> {
    secret: &'p str,
}

pub struct Server {
    http: Arc<tiny_http::Server>,
    port: u16,
    secret: String,
    desk: Desk,
    /// By tab, the student that it has open.
    tabs: Mutex<HashMap<String, (String, Instant)>>,
}

impl Server {
    pub fn bind(desk: Desk, port: u16) -> Result<Self> {
        let listener = std::net::TcpListener::bind(("127.0.0.1", port))?;
        let (port, mut secret) = (listener.local_addr()?.port(), [0; 16]);
        getrandom::fill(&mut secret).map_err(|why| anyhow!("{why}"))?;
        let http = Arc::new(tiny_http::Server::from_listener(listener, None).map_err(|why| anyhow!(why))?);
        Ok(Self { http, port, secret: hex::encode(secret), desk, tabs: Mutex::default() })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?key={}", self.port, self.secret)
    }

    pub fn serve_until_stopped(&self) -> Result<()> {
        let http = self.http.clone();
        puzzledrop_files::platform::on_stop_signal(move || (0..THREADS).for_each(|_| http.unblock()))
            .context("cannot listen for Ctrl-C")?;
        let serve = || {
            for mut request in self.http.incoming_requests() {
                let reply = puzzledrop_core::job::contained(|| self.answer(&mut request))
                    .unwrap_or_else(|fault| refusal(500, &fault));
                // A browser that has gone needs no answer.
                _ = request.respond(reply);
            }
        };
        std::thread::scope(|scope| (0..THREADS).for_each(|_| _ = scope.spawn(serve)));
        Ok(())
    }

    fn answer(&self, request: &mut Request) -> Reply {
        let url = request.url().to_owned();
        let (path, query) = url.split_once('?').unwrap_or((&url, ""));
        let query: Query = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
        // Another host's name means that a foreign page has had its name pointed at this computer.
        let host =
            request.headers().iter().find(|header| header.field.equiv("Host")).map(|header| header.value.as_str());
        let is_our_host = ["127.0.0.1", "localhost"].iter().any(|name| host == Some(&format!("{name}:{}", self.port)));
        // Hashes are compared, so that the time taken tells nothing of the secret.
        let has_secret = query.get("key").is_some_and(|key| sha256(key.as_bytes()) == sha256(self.secret.as_bytes()));
        if !is_our_host || !has_secret {
            return refusal(403, "Open the address that `puzzledrop review` printed.");
        }
        let reply = if *request.method() == Method::Post { self.post(path, request) } else { self.get(path, &query) };
        reply.unwrap_or_else(|why| refusal(409, &format!("{why:#}")))
    }

    fn get(&self, path: &str, query: &Query) -> Result<Reply> {
        let (grading, field) = (self.desk.latest(), |name: &str| query.get(name).map(String::as_str));
        let student = || grading.position_of(field("student").unwrap_or_default());
        Ok(match path {
            "/" => reply(Page { secret: &self.secret }.render()?, HTML, PAGE_POLICY),
            "/review.js" => reply(SCRIPT, "text/javascript", PAGE_POLICY),
            "/class" => {
                let grading = self.desk.current()?;
                let is_news = field("since") != Some(&grading.revision.to_string());
                let taken =
                    self.taken_by_others(field("tab").unwrap_or_default(), field("student").unwrap_or_default());
                as_json(&json!({ "class": is_news.then(|| view::class(&grading, &self.desk.grader)), "taken": taken }))
            }
            "/work" => as_json(&work::work(&grading, student()?, grading.part_named(field("part"))?)),
            "/feedback" => {
                let cache = self.desk.opened.outbox.grading_cache(&self.desk.opened.place());
                reply(
                    Feedback::new(&grading.book.assignment, &grading.book.students[student()?]).page(&cache).0,
                    HTML,
                    INERT_POLICY,
                )
            }
            "/file" => {
                // The path only chooses among the student's files, and never reaches the disk.
                let files = work::files_of(&grading.course.class.submissions[student()?]);
                let file = files
                    .iter()
                    .find(|file| Some(&*file.item.path.to_string()) == field("path"))
                    .context("There is no such file.")?;
                let media = work::media_type(&file.name).unwrap_or("application/octet-stream");
                let policy = if media.ends_with("/pdf") { PDF_POLICY } else { INERT_POLICY };
                reply(file.item.read().ok().context("The file cannot be read.")?, media, policy)
            }
            _ => refusal(404, "There is no such page."),
        })
    }

    fn post(&self, path: &str, request: &mut Request) -> Result<Reply> {
        Ok(as_json(&match path {
            "/decide" => json!(self.desk.decide(&body(request)?)?),
            "/rubric" => json!(self.desk.save_item(&body(request)?)?),
            "/undo" => json!(self.desk.undo()?),
            _ => bail!("There is no such action."),
        }))
    }

    fn taken_by_others(&self, tab: &str, student: &str) -> Vec<String> {
        let mut tabs = self.tabs.lock();
        tabs.retain(|other, (_, when)| other != tab && when.elapsed() < PRESENCE);
        let taken = tabs.values().map(|(student, _)| student.clone()).collect();
        tabs.insert(tab.to_owned(), (student.to_owned(), Instant::now()));
        taken
    }
}

fn body<T: DeserializeOwned>(request: &mut Request) -> Result<T> {
    let mut bytes = Vec::new();
    request.as_reader().take(MOST_BODY_BYTES).read_to_end(&mut bytes)?;
    Ok(serde_json::from_slice(&bytes)?)
}

fn reply(body: impl Into<Vec<u8>>, media: &str, policy: &str) -> Reply {
    let headers = [
        ("Content-Type", media),
        ("Content-Security-Policy", policy),
        ("X-Content-Type-Options", "nosniff"),
        ("Referrer-Policy", "no-referrer"),
        ("Cache-Control", "no-store"),
    ];
    let headers = headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok());
    headers.fold(Response::from_data(body), Response::with_header)
}

fn as_json(value: &Value) -> Reply {
    reply(value.to_string(), "application/json", INERT_POLICY)
}

fn refusal(status: u16, why: &str) -> Reply {
    reply(why, "text/plain; charset=utf-8", INERT_POLICY).with_status_code(status)
}
