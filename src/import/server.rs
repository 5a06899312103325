//! Takes posts from a browser extension, on the loopback interface only.

use std::io::{ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::platform::interrupt;
use crate::{caps, text};

const LONGEST_HEAD: usize = 16 << 10;
const TIME_FOR_A_REQUEST: Duration = Duration::from_secs(10);
const MOST_CONNECTIONS: usize = 32;
/// How often a wait looks for Ctrl-C.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// An HTTP status, and the reason for it.
pub type HttpError = (u16, String);

pub struct Server(TcpListener);

impl Server {
    pub fn bind(port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("cannot listen on port {port}; try --port"))?;
        listener.set_nonblocking(true)?;
        Ok(Self(listener))
    }

    pub fn address(&self) -> Result<std::net::SocketAddr> {
        Ok(self.0.local_addr()?)
    }

    /// Hands each request's body, or why it was refused, to `handle`, until interrupted.
    pub fn serve(&self, handle: impl Fn(Result<Vec<u8>, HttpError>) -> Result<(), HttpError> + Sync) -> Result<()> {
        let open = AtomicUsize::new(0);
        std::thread::scope(|scope| {
            loop {
                interrupt::check()?;
                let accepted = (open.load(Ordering::SeqCst) < MOST_CONNECTIONS).then(|| self.0.accept().ok()).flatten();
                let Some((stream, _)) = accepted else {
                    std::thread::sleep(POLL_INTERVAL);
                    continue;
                };
                open.fetch_add(1, Ordering::SeqCst);
                let serve = || {
                    let mut connection =
                        Connection { stream, received: Vec::new(), deadline: Instant::now() + TIME_FOR_A_REQUEST };
                    let outcome = handle(connection.body());
                    connection.answer(outcome);
                    open.fetch_sub(1, Ordering::SeqCst);
                };
                std::thread::Builder::new().spawn_scoped(scope, serve).context("cannot start a thread")?;
            }
        })
    }
}

struct Connection {
    stream: TcpStream,
    received: Vec<u8>,
    deadline: Instant,
}

impl Connection {
    fn body(&mut self) -> Result<Vec<u8>, HttpError> {
        let ready = self.stream.set_nonblocking(false).and_then(|()| self.stream.set_read_timeout(Some(POLL_INTERVAL)));
        ready.map_err(|error| (500, error.to_string()))?;
        let (start, length) = loop {
            self.receive()?;
            let mut headers = [httparse::EMPTY_HEADER; 64];
            let mut request = httparse::Request::new(&mut headers);
            match request.parse(&self.received) {
                Ok(httparse::Status::Complete(start)) => break (start, admit(&request)?),
                Ok(httparse::Status::Partial) if self.received.len() <= LONGEST_HEAD => {}
                _ => return Err((400, "not a request that this server understands".into())),
            }
        };
        while self.received.len() < start + length {
            self.receive()?;
        }
        Ok(self.received[start..start + length].to_vec())
    }

    fn receive(&mut self) -> Result<(), HttpError> {
        let mut buffer = [0; 8192];
        while Instant::now() < self.deadline && interrupt::check().is_ok() {
            match self.stream.read(&mut buffer) {
                Ok(length @ 1..) => {
                    self.received.extend(&buffer[..length]);
                    return Ok(());
                }
                Err(error)
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) => {
                }
                _ => break,
            }
        }
        Err((408, "the request did not arrive whole".into()))
    }

    fn answer(mut self, outcome: Result<(), HttpError>) {
        let (status, text) = outcome.err().unwrap_or((200, "ok".into()));
        let head = format!(
            "HTTP/1.1 {status} \r\nContent-Type: text/plain; charset=utf-8\r\nContent-Length: {}\r\nConnection: close",
            text.len()
        );
        let _ =
            write!(self.stream, "{head}\r\n\r\n{text}").and_then(|()| self.stream.shutdown(std::net::Shutdown::Write));
        // Closing on unread data would reset the connection, and lose the answer.
        self.deadline = self.deadline.min(Instant::now() + Duration::from_secs(2));
        while self.receive().is_ok() {
            self.received.clear();
        }
    }
}

/// The length of the body, if the request is one that only an extension or a local tool can make.
fn admit(request: &httparse::Request<'_, '_>) -> Result<usize, HttpError> {
    let header = |name: &str| {
        request
            .headers
            .iter()
            .find(|header| header.name.eq_ignore_ascii_case(name))
            .map(|header| text::from_bytes(header.value).to_lowercase())
    };
    // A browser names the page behind a post, and no page can hide that or pose as an extension.
    let is_from_page =
        header("origin").is_some_and(|origin| !origin.split("://").next().unwrap_or_default().ends_with("-extension"));
    let is_local = header("host")
        .is_none_or(|host| ["localhost", "127.0.0.1"].contains(&host.split(':').next().unwrap_or_default()));
    let is_json = header("content-type").is_some_and(|kind| kind.starts_with("application/json"));
    let refusal = match header("content-length").and_then(|length| length.parse::<u64>().ok()) {
        _ if is_from_page || !is_local => (403, "posts from web pages are refused".into()),
        _ if request.method != Some("POST") => (405, "only POST is accepted".into()),
        _ if !is_json => (415, "only application/json is accepted".into()),
        None => (411, "a Content-Length is needed".into()),
        Some(length) if length > caps::CONFIG_SIZE.0 => (413, format!("the body is larger than {}", caps::CONFIG_SIZE)),
        Some(length) => return Ok(length as usize),
    };
    Err(refusal)
}
