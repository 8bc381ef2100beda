//! One assignment on a Moodle and on a Canvas, on loopback. Files lie in a store on another port.

use std::collections::{BTreeMap, HashMap};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value, json};

pub const TOKEN: &str = "0123secret";
const DUE: i64 = 1_772_400_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Brand {
    Moodle,
    Canvas,
}

#[derive(Clone, Copy)]
pub enum Fault {
    Status(u16),
    CutShort,
    /// The request does its work, and no reply comes.
    Hang,
}

#[derive(Default)]
pub struct Student {
    /// With the seconds by which it came after the deadline.
    pub work: Option<(String, i64)>,
    pub grade: Option<f64>,
    pub comments: Vec<String>,
    pub files: Vec<String>,
}

#[derive(Default)]
pub struct State {
    pub students: BTreeMap<u64, Student>,
    /// Each strikes the first request that holds its text.
    pub faults: Vec<(&'static str, Fault)>,
    pub requests: usize,
    pub writes: usize,
    pub store_saw_token: bool,
    pub hanging: Vec<TcpStream>,
    uploaded: String,
}

#[derive(Clone)]
pub struct StandIn {
    pub state: Arc<Mutex<State>>,
    pub url: String,
    store: String,
    brand: Brand,
}

type Fields = HashMap<String, String>;

impl StandIn {
    pub fn start(brand: Brand) -> Self {
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [url, store] = [0, 1].map(|at| format!("http://{}", listeners[at].local_addr().unwrap()));
        let site = Self { state: Arc::default(), url, store, brand };
        for (listener, is_store) in listeners.into_iter().zip([false, true]) {
            let site = site.clone();
            std::thread::spawn(move || {
                listener.incoming().flatten().for_each(|stream| _ = site.serve(stream, is_store))
            });
        }
        site
    }

    pub fn page(&self) -> String {
        self.url.clone()
            + if self.brand == Brand::Moodle { "/mod/assign/view.php?id=3" } else { "/courses/1/assignments/3" }
    }

    fn serve(&self, mut stream: TcpStream, is_store: bool) -> Option<()> {
        let mut reader = BufReader::new(&stream);
        let head: Vec<String> =
            reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
        let mut body = String::new();
        reader.take(length.unwrap_or(0)).read_to_string(&mut body).ok()?;
        let (whole, state) = (head.join("\n") + &body, &mut *self.state.lock());
        let target = head.first()?.split(' ').nth(1)?;
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let fields: Fields = form_urlencoded::parse(format!("{query}&{body}").as_bytes()).into_owned().collect();
        state.requests += 1;
        state.store_saw_token |= is_store && whole.contains(TOKEN);
        state.uploaded = body
            .split("filename=\"")
            .nth(1)
            .and_then(|rest| rest.split('"').next())
            .map_or(state.uploaded.clone(), str::to_owned);

        let fault = state.faults.iter().position(|(text, _)| whole.contains(text)).map(|at| state.faults.remove(at).1);
        let (status, header, reply) = match (fault, path.strip_prefix("/file/")) {
            (Some(Fault::Status(status)), _) => (status, String::new(), String::new()),
            (_, Some(user)) if is_store => (200, String::new(), state.students[&user.parse().ok()?].work.clone()?.0),
            _ if is_store => (201, String::new(), json!({ "id": 7 }).to_string()),
            _ if !whole.contains(TOKEN) => (401, String::new(), String::new()),
            (_, Some(_)) => (302, format!("Location: {}{path}\r\n", self.store), String::new()),
            _ if self.brand == Brand::Moodle => (200, String::new(), self.moodle(&fields, state).to_string()),
            _ => self.canvas(&head[0], path, &fields, state),
        };
        let sent = match fault {
            Some(Fault::Hang) => {
                state.hanging.push(stream);
                return None;
            }
            Some(Fault::CutShort) => &reply[..reply.len() / 2],
            _ => &reply,
        };
        write!(
            stream,
            "HTTP/1.1 {status} X\r\nConnection: close\r\n{header}Content-Length: {}\r\n\r\n{sent}",
            reply.len()
        )
        .ok()
    }

    fn moodle(&self, fields: &Fields, state: &mut State) -> Value {
        let file = |name: &str, user: u64, size: usize, time: i64| json!({ "filename": name, "filepath": "/", "filesize": size, "fileurl": format!("{}/file/{user}", self.url), "timemodified": time });
        let area = |files: Vec<Value>| json!({ "type": "file", "fileareas": [{ "files": files }] });
        let listed = |key: &str, row: &dyn Fn(u64, &Student) -> Option<Value>| json!({ "assignments": [{ key: state.students.iter().filter_map(|(&id, student)| row(id, student)).collect::<Vec<_>>() }] });
        let user = ["userid", "itemid", "comments[0][itemid]"]
            .iter()
            .find_map(|key| fields.get(*key)?.parse().ok())
            .unwrap_or(0);
        let Some(function) = fields.get("wsfunction") else { return json!([{ "itemid": 5 }]) };
        match function.trim_start_matches("mod_assign_") {
            "core_course_get_course_module" => json!({ "cm": { "course": 1, "instance": 2 } }),
            "get_assignments" => json!({ "courses": [{ "assignments": [{
                "id": 2, "grade": 50, "duedate": DUE, "cutoffdate": 0, "teamsubmission": 0, "blindmarking": 0, "revealidentities": 0, "markingworkflow": 0,
                "configs": [{ "plugin": "file", "subtype": "assignfeedback", "name": "enabled", "value": "1" }],
            }] }] }),
            "list_participants" => state
                .students
                .iter()
                .map(|(id, student)| json!({ "id": id, "fullname": "S", "submitted": student.work.is_some() }))
                .collect(),
            "get_participant" => json!({ "duedate": DUE, "cutoffdate": 0 }),
            "get_user_flags" => json!({ "assignments": [], "warnings": [{ "warningcode": "3" }] }),
            "get_submissions" => listed("submissions", &|id, student| {
                let (text, late) = student.work.as_ref()?;
                let plugins = [area(vec![file("maze.txt", id, text.len(), DUE + late)])];
                Some(
                    json!({ "id": id, "userid": id, "groupid": 0, "attemptnumber": 0, "timemodified": DUE + late, "status": "submitted", "plugins": plugins }),
                )
            }),
            "get_grades" => listed("grades", &|id, student| {
                Some(
                    json!({ "userid": id, "attemptnumber": 0, "timemodified": 1, "grader": 9, "grade": student.grade?.to_string() }),
                )
            }),
            "get_submission_status" => {
                json!({ "feedback": { "plugins": [area(state.students[&user].files.iter().map(|name| file(name, 0, 0, 0)).collect())] } })
            }
            "gradereport_user_get_grade_items" => json!({ "usergrades": [{ "gradeitems": [{ "cmid": 3 }] }] }),
            "core_comment_get_comments" => {
                json!({ "comments": state.students[&user].comments.iter().map(|text| json!({ "content": text })).collect::<Vec<_>>() })
            }
            "core_comment_add_comments" => state.write(user, None, fields.get("comments[0][content]"), false),
            "save_grade" => {
                state.write(user, fields.get("grade"), None, fields.contains_key("plugindata[files_filemanager]"))
            }
            _ => json!({ "exception": "unknown", "message": format!("no such function for {TOKEN}") }),
        }
    }

    fn canvas(&self, line: &str, path: &str, fields: &Fields, state: &mut State) -> (u16, String, String) {
        let time = |seconds: i64| jiff::Timestamp::from_second(seconds).unwrap().to_string();
        let row = |(id, student): (&u64, &Student)| {
            let file = |name: &str, size: usize, late: i64| json!({ "id": (*id as i64 + 1) * 1_000_000 + late, "display_name": name, "size": size, "url": format!("{}/file/{id}", self.url) });
            let files = student.files.iter().map(|name| json!({ "comment": "", "attachments": [file(name, 0, 0)] }));
            json!({
                "id": id, "user_id": id, "late": false, "cached_due_date": time(DUE), "entered_score": student.grade, "grader_id": 9,
                "submitted_at": student.work.as_ref().map(|(_, late)| time(DUE + late)),
                "attachments": student.work.iter().map(|(text, late)| file("maze.txt", text.len(), *late)).collect::<Vec<_>>(),
                "submission_comments": student.comments.iter().map(|text| json!({ "comment": text })).chain(files).collect::<Vec<_>>(),
            })
        };
        let (last, mut link) = (path.rsplit('/').next().unwrap_or_default(), String::new());
        let reply = match (last, last.parse::<u64>()) {
            ("late_policy", _) => return (404, link, String::new()),
            ("files", _) => json!({ "upload_url": format!("{}/upload", self.store), "upload_params": {} }),
            ("submissions", _) => {
                let size: usize = 2;
                let start = fields.get("start").map_or(0, |start| start.parse().unwrap());
                if start + size < state.students.len() {
                    link = format!("Link: <{}{path}?start={}>; rel=\"next\"\r\n", self.url, start + size);
                }
                state.students.iter().skip(start).take(size).map(row).collect()
            }
            _ if !path.contains("submissions") => {
                json!({ "points_possible": 50, "grading_type": "points", "due_at": time(DUE) })
            }
            (_, Ok(user)) if line.starts_with("PUT") => {
                let has_file = fields.contains_key("comment[file_ids][]");
                state.write(
                    user,
                    fields.get("submission[posted_grade]"),
                    fields.get("comment[text_comment]").filter(|_| !has_file),
                    has_file,
                )
            }
            (_, user) => row(state.students.get_key_value(&user.unwrap()).unwrap()),
        };
        (200, link, reply.to_string())
    }
}

impl State {
    fn write(&mut self, user: u64, grade: Option<&String>, comment: Option<&String>, has_file: bool) -> Value {
        let student = self.students.get_mut(&user).unwrap();
        student.grade = grade.map(|grade| grade.parse().unwrap()).or(student.grade);
        student.comments.extend(comment.cloned());
        if has_file {
            student.files = vec![self.uploaded.clone()];
        }
        self.writes += 1;
        Value::Null
    }
}
