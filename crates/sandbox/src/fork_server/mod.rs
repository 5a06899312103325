//! Runs one program on many inputs, for the cost of a fork each.
//!
//! The program is built with `server.c`, or started by `server.py`, and is confined as usual. Before any of its own code
//! runs, it greets the judge and waits. For each request it forks a child, which may not fork again and which runs the
//! program. So nothing is carried from one run to the next, and an interpreter starts only once.
//!
//! The input and the output are files in the folder `JUDGE_SERVER`. Requests and replies go through a socket, in the
//! machine's byte order:
//!
//! - A request is a `u32` of milliseconds, and 28 bytes that replace the first argument unless they start with a zero.
//! - A reply is five `u32`: the wait status, the peak memory, the output's length, and the numbers of edges and of
//!   comparisons. Each edge follows as two `i32` sites and a `u32` count, and each comparison as two `i64`.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use judge_base::units::Bytes;

use crate::job::Launch;
use crate::os;
use crate::runner::Runner;

pub const C_SOURCE: &str = include_str!("server.c");
pub const PYTHON_SOURCE: &str = include_str!("server.py");

const GREETING: u32 = 0x6A75_6467;
const REQUEST_SIZE: usize = 32;
/// No reply has more edges or comparisons.
const MOST_ITEMS: u32 = 8192;
/// How long a server may take to start, or to reply once its child's time is up.
const PATIENCE: Duration = Duration::from_secs(5);
/// The keeper's limits hold for all runs together. When it ends a server, the next run starts another.
const LIFETIME: Duration = Duration::from_secs(600);

/// The runner's scratch folders.
const WORKING: usize = 0;
const FILES: usize = 1;

/// A place in a program: the address of a block, or a Python line.
pub type CodeSite = i32;

/// How often a run went from one site straight to another.
#[derive(Clone, Copy, Debug)]
pub struct TracedEdge {
    pub from: CodeSite,
    pub to: CodeSite,
    pub count: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ForkEnd {
    Success,
    OutOfTime,
    #[default]
    Failure,
}

#[derive(Default)]
pub struct ForkedRun {
    pub end: ForkEnd,
    pub output: Vec<u8>,
    pub memory: Bytes,
    /// These two are empty unless the program was built to be traced.
    pub edges: Vec<TracedEdge>,
    /// The last unequal operands of some comparisons.
    pub operands: Vec<[i64; 2]>,
}

impl ForkedRun {
    /// Whether there was room for every edge.
    pub fn is_fully_traced(&self) -> bool {
        self.edges.len() < MOST_ITEMS as usize
    }
}

pub struct ForkServer {
    socket: BufReader<UnixStream>,
    input: File,
    output: File,
    most_output: u64,
    runner: Runner,
}

impl ForkServer {
    /// `launch` is given the working folder. Fails if the program does not greet.
    pub fn start(mut runner: Runner, launch: impl FnOnce(&Path) -> Launch) -> Result<Self> {
        let (mut launch, folder) = (launch(&runner.scratch(WORKING)?), runner.scratch(FILES)?);
        let is_filtered = runner.sandbox.seccomp && !launch.may_fork;
        std::fs::write(folder.join("filter"), if is_filtered { os::filter_against_forks() } else { Vec::new() })?;
        let (input, output) = (File::create_new(folder.join("input"))?, File::create_new(folder.join("output"))?);
        launch.writable.push(folder.join("output").into());
        launch.readable.push(folder.clone().into());
        launch.env.push(("JUDGE_SERVER".into(), folder.into()));
        (launch.may_fork, launch.limits.cpu, launch.limits.wall) = (true, LIFETIME, LIFETIME);

        let ((socket, theirs), most_output) = (UnixStream::pair()?, launch.limits.output.0);
        runner.start(launch.into(), theirs.as_fd())?;
        drop(theirs);
        socket.set_read_timeout(Some(PATIENCE))?;
        let mut server = Self { socket: BufReader::new(socket), input, output, most_output, runner };
        ensure!(u32::from_ne_bytes(server.receive()?) == GREETING, "the program has no fork server");
        Ok(server)
    }

    /// After an error the server is of no more use.
    pub fn run(&mut self, input: &[u8], argument: &str, time: Duration) -> io::Result<ForkedRun> {
        self.input.write_all_at(input, 0)?;
        self.input.set_len(input.len() as u64)?;
        let mut request = [&(time.as_millis().max(1) as u32).to_ne_bytes(), argument.as_bytes()].concat();
        request.resize(REQUEST_SIZE, 0);
        self.socket.get_ref().set_read_timeout(Some(time + PATIENCE))?;
        self.socket.get_ref().write_all(&request)?;

        let most_output = self.most_output;
        let mut word = || self.receive().map(u32::from_ne_bytes);
        let (status, peak, length, edges, pairs) = (word()? as i32, word()?, word()?, word()?, word()?);
        if edges.max(pairs) > MOST_ITEMS || u64::from(length) > most_output {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let mut edge = || Ok(TracedEdge { from: word()? as CodeSite, to: word()? as CodeSite, count: word()? });
        let edges = (0..edges).map(|_| edge()).collect::<io::Result<_>>()?;
        let mut pair = || Ok([self.receive()?, self.receive()?].map(i64::from_ne_bytes));
        let mut operands = (0..pairs).map(|_| pair()).collect::<io::Result<Vec<_>>>()?;
        operands.retain(|[left, right]| left != right);
        let mut output = vec![0; length as usize];
        self.output.read_exact_at(&mut output, 0)?;
        let end = match status {
            0 => ForkEnd::Success,
            libc::SIGALRM => ForkEnd::OutOfTime,
            _ => ForkEnd::Failure,
        };
        Ok(ForkedRun { end, output, memory: Bytes(u64::from(peak) * os::PEAK_MEMORY_UNIT), edges, operands })
    }

    /// False if a run has left a file, which the next would find.
    pub fn is_clean(&self) -> bool {
        self.runner.is_untouched(WORKING)
    }

    fn receive<const BYTES: usize>(&mut self) -> io::Result<[u8; BYTES]> {
        let mut bytes = [0; BYTES];
        self.socket.read_exact(&mut bytes).map(|()| bytes)
    }
}
