//! Just enough of a browser to visit the site. The benchmark uses it too.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

#[derive(Clone)]
pub struct Client {
    /// The host and the port.
    pub site: String,
    pub cookie: String,
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Client {
    /// Follows the address in the first line that `serve` prints.
    pub fn owner(line: &str) -> Self {
        let (site, key) = line.split_once("http://").unwrap().1.trim().split_once('/').unwrap();
        let stranger = Self { site: site.into(), cookie: String::new() };
        stranger.with_cookie_of(&stranger.get(&format!("/{key}")))
    }

    pub fn stranger(&self) -> Self {
        Self { site: self.site.clone(), cookie: String::new() }
    }

    /// Signs in with each code on the teacher's sheet.
    pub fn students(&self) -> Vec<Self> {
        let sign_in = |code: &String| self.stranger().post("/sign-in", &format!("code={}", code.replace(' ', "+")));
        self.codes().iter().map(|code| self.with_cookie_of(&sign_in(code))).collect()
    }

    pub fn codes(&self) -> Vec<String> {
        self.get("/class/codes").body.split("<p><code>").skip(1).map(|rest| rest[..19].into()).collect()
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send(&format!("GET {path}"), "", "")
    }

    pub fn post(&self, path: &str, form: &str) -> Reply {
        self.send(&format!("POST {path}"), "Content-Type: application/x-www-form-urlencoded\r\n", form)
    }

    /// A field whose name has a dot is a file.
    pub fn upload(&self, path: &str, fields: &[(&str, &str)]) -> Reply {
        let part = |(name, value): &(&str, &str)| {
            let name = if name.contains('.') { format!("files\"; filename=\"{name}") } else { name.to_string() };
            format!("--edge\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n")
        };
        let body = String::from_iter(fields.iter().map(part)) + "--edge--\r\n";
        self.send(&format!("POST {path}"), "Content-Type: multipart/form-data; boundary=edge\r\n", &body)
    }

    pub fn submit(&self, problem: &str, language: &str, source: &str) -> Reply {
        self.upload(&format!("/problems/{problem}/submit"), &[("language", language), ("source", source)])
    }

    /// The page that a reply leads to, once its work is done.
    pub fn outcome(&self, reply: Reply) -> Reply {
        self.when_done(reply.header("location"))
    }

    pub fn when_done(&self, path: &str) -> Reply {
        let started = Instant::now();
        loop {
            let page = self.get(path);
            if !page.body.contains("data-every") {
                return page;
            }
            assert!(started.elapsed() < Duration::from_secs(120), "never done: {}", page.body);
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    pub fn send(&self, request: &str, headers: &str, body: &str) -> Reply {
        let (mut stream, mut answer) = (TcpStream::connect(&self.site).unwrap(), String::new());
        let host = if headers.contains("Host") { String::new() } else { format!("Host: {}\r\n", self.site) };
        let head = format!("{request} HTTP/1.1\r\n{host}{headers}Cookie: {}\r\n", self.cookie);
        stream.write_all(format!("{head}Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    pub fn with_cookie_of(&self, reply: &Reply) -> Self {
        Self { site: self.site.clone(), cookie: reply.header("set-cookie").split(';').next().unwrap().into() }
    }
}

impl Reply {
    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        let found = self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
        found.unwrap_or_else(|| panic!("no {name} in {}\n{}", self.head, self.body))
    }
}
