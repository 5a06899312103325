//! Watches one job from its start until none of its processes is left.

use std::fs::File;
use std::io::{
    Read, {self},
};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;

use super::child::{
    Reaped, {self},
};
use super::job::{Ending, Finished, Job, Launch, Outcome, Request, Role, Stop};
use super::keeper::Keeper;
use super::log::Log;
use super::relay::{Relay, Stdio};
use super::sample::{
    Sample, {self},
};
use super::{scratch, wire};
use crate::text;
use crate::units::Bytes;

const TICK: Duration = Duration::from_millis(10);
/// Each look costs a run of `ps`.
const PORTABLE_TICK: Duration = Duration::from_millis(40);
/// A longer tick means that the machine was asleep or the keeper starved, and proves no idleness.
const LONGEST_TICK: Duration = Duration::from_millis(250);
/// One sample can miss a process that is just being woken.
const TICKS_TO_REST: u32 = 2;
/// However busy the machine or the conversation, a job ends after this many times its bounds.
const PATIENCE: u32 = 20;
const MOST_PROCESSES: usize = 128;

struct Process<'a> {
    launch: &'a Launch,
    pid: Pid,
    started: Instant,
    log: Log,
    outcome: Outcome,
    has_ended: bool,
}

struct Supervisor<'a> {
    job: &'a Job,
    processes: Vec<Process<'a>>,
    relay: Relay,
    /// A copy of the first program's output, to see when it waits for the judge.
    output: OwnedFd,
    may_have_children: bool,
    portable: bool,
    last_tick: Instant,
    /// Time in which the job could have run, and how much of that went on talking or on nothing.
    active: Duration,
    talking: Duration,
    idle: Duration,
    jury_idle: Duration,
    idle_ticks: u32,
}

pub fn run(keeper: &mut Keeper, job: &Job, [input, output]: [OwnedFd; 2]) -> io::Result<Finished> {
    let mut stdio: Vec<Stdio> = job.launches.iter().map(|_| [None, None]).collect();
    stdio[0] = [Some(input), Some(output.try_clone()?)];
    let mut supervisor = Supervisor {
        job,
        processes: Vec::new(),
        relay: Relay::new(&job.channels, &mut stdio)?,
        output,
        may_have_children: !keeper.protection.seccomp || job.launches.iter().any(|launch| launch.may_fork),
        portable: keeper.protection.portable,
        last_tick: Instant::now(),
        active: Duration::ZERO,
        talking: Duration::ZERO,
        idle: Duration::ZERO,
        jury_idle: Duration::ZERO,
        idle_ticks: 0,
    };
    for (launch, stdio) in job.launches.iter().zip(stdio) {
        supervisor.processes.push(Process::start(keeper, launch, stdio)?);
    }
    while supervisor.processes.iter().any(|process| !process.has_ended) {
        supervisor.step(keeper)?;
    }
    let outcomes = supervisor.processes.iter_mut().map(|process| std::mem::take(&mut process.outcome));
    Ok(Finished { outcomes: outcomes.collect(), conversation: supervisor.relay.take_conversation() })
}

impl Supervisor<'_> {
    /// Waits for something to happen, and deals with it.
    fn step(&mut self, keeper: &Keeper) -> io::Result<()> {
        let tick = if self.portable { PORTABLE_TICK } else { TICK };
        let mut timeout = tick.saturating_sub(self.last_tick.elapsed());
        if self.relay.awaits_reader() {
            timeout = timeout.min(Duration::from_micros(500));
        }

        let mut fds = vec![
            PollFd::new(&keeper.judge, PollFlags::IN),
            PollFd::new(&keeper.alarm, PollFlags::IN),
            PollFd::new(&keeper.child_ended, PollFlags::IN),
        ];
        fds.extend(self.processes.iter().map(|process| PollFd::new(&process.log.reader, PollFlags::IN)));
        let (links, interests): (Vec<usize>, Vec<PollFd<'_>>) = self.relay.interests().unzip();
        fds.extend(interests);
        let timeout = Timespec { tv_sec: 0, tv_nsec: timeout.subsec_nanos().into() };
        rustix::io::retry_on_intr(|| poll(&mut fds, Some(&timeout)))?;
        let ready: Vec<bool> = fds.iter().map(|fd| !fd.revents().is_empty()).collect();
        let (logs_ready, links_ready) = ready[3..].split_at(self.processes.len());

        if ready[0] && matches!(wire::receive(&keeper.judge)?, (Request::StopOutput, _)) {
            self.processes[0].stop(Stop::Output);
        }
        if ready[1] {
            return Err(io::Error::other("interrupted"));
        }
        if ready[2] {
            let _ = (&keeper.child_ended).read(&mut [0; 64]);
            self.reap(keeper)?;
        }
        for (process, _) in self.processes.iter_mut().zip(logs_ready).filter(|(_, ready)| **ready) {
            process.log.drain();
        }
        let links: Vec<usize> =
            links.into_iter().zip(links_ready).filter(|(_, ready)| **ready).map(|(link, _)| link).collect();
        self.relay.pump(&links, |index| self.processes[index].has_ended);
        self.relay.close(|index| {
            let process = &self.processes[index];
            !process.is_solution() || (process.has_ended && process.outcome.exited_with(0))
        });
        if self.last_tick.elapsed() >= tick {
            self.tick()?;
        }
        Ok(())
    }

    fn reap(&mut self, keeper: &Keeper) -> io::Result<()> {
        for process in self.processes.iter_mut().filter(|process| !process.has_ended) {
            if let Some(reaped) = child::try_reap(process.pid) {
                process.end(reaped, self.portable);
                if let Ending::Exit(code) = process.outcome.ending
                    && let Some(error) = keeper.spawner.failure(code)
                {
                    return Err(io::Error::other(format!(
                        "cannot start {}: {error}",
                        text::from_os(&process.launch.command[0])
                    )));
                }
            }
        }
        let has_given_up = |process: &Process<'_>| {
            process.has_ended
                && !process.is_solution()
                && !self.job.passing_codes.iter().any(|&code| process.outcome.exited_with(code))
        };
        if self.processes.iter().any(has_given_up) {
            // One that fell silent is left to show why.
            let speakers = self.processes.iter_mut().filter(|process| !process.outcome.fell_silent);
            speakers.for_each(|process| process.stop(Stop::Dismissed));
        }
        Ok(())
    }

    /// Samples the processes, keeps the clocks and enforces the bounds.
    fn tick(&mut self) -> io::Result<()> {
        let running: Vec<usize> = (0..self.processes.len()).filter(|&index| !self.processes[index].has_ended).collect();
        let leaders: Vec<Pid> = running.iter().map(|&index| self.processes[index].pid).collect();
        let samples = match (leaders.is_empty(), self.portable) {
            (true, _) => return Ok(()),
            (false, true) => sample::from_ps(&leaders)?,
            (false, false) => sample::from_proc(&leaders, self.may_have_children),
        };
        let (mut busy, mut jury_sleeps) = (false, false);
        for (&index, sample) in running.iter().zip(&samples) {
            jury_sleeps |= sample.asleep && !self.processes[index].is_solution();
            let outcome = &mut self.processes[index].outcome;
            busy |= sample.busy || sample.cpu > outcome.cpu;
            outcome.cpu = outcome.cpu.max(sample.cpu);
            outcome.memory = outcome.memory.max(sample.memory);
        }
        self.keep_clocks(busy, jury_sleeps);
        let longest = self.processes.iter().map(|process| process.launch.bounds.wall).max().unwrap_or_default();
        if self.active - self.talking > self.patience(longest) {
            return Err(io::Error::other("the machine is too busy to run the program"));
        }

        for (&index, sample) in running.iter().zip(&samples) {
            if let Some(stop) = self.passed_bound(index, sample) {
                self.processes[index].stop(stop);
            }
        }
        if self.idle_ticks >= TICKS_TO_REST {
            for index in self.relay.close(|_| true) {
                self.processes[index].outcome.fell_silent = true;
            }
        }
        Ok(())
    }

    /// Only idle time counts towards the wall bound, so waiting for a CPU or for the jury is free.
    fn keep_clocks(&mut self, busy: bool, jury_sleeps: bool) {
        let elapsed = std::mem::replace(&mut self.last_tick, Instant::now()).elapsed().min(LONGEST_TICK);
        let (has_talked, waits_for_judge) = (self.relay.take_moved(), self.waits_for_judge());
        self.active += if waits_for_judge { Duration::ZERO } else { elapsed };
        self.talking += if has_talked { elapsed } else { Duration::ZERO };
        let is_idle = !(busy || has_talked || waits_for_judge);
        self.idle_ticks = if is_idle && !jury_sleeps { self.idle_ticks + 1 } else { 0 };
        if is_idle && (jury_sleeps || self.solutions().all(|solution| solution.has_ended)) {
            self.jury_idle += elapsed;
        } else if is_idle {
            self.idle += elapsed;
        }
    }

    fn passed_bound(&self, index: usize, sample: &Sample) -> Option<Stop> {
        let process = &self.processes[index];
        let bounds = &process.launch.bounds;
        let (cpu, wall) = if process.is_solution() {
            let cpu: Duration = self.solutions().map(|solution| solution.outcome.cpu).sum();
            (cpu, cpu + self.idle)
        } else {
            (process.outcome.cpu, self.jury_idle)
        };
        let disk_left = bounds.disk.0.checked_sub(sample.deleted.0);
        [
            (sample.memory > bounds.memory, Stop::Memory),
            (cpu > bounds.cpu, Stop::Cpu),
            (wall > bounds.wall || self.talking > self.patience(bounds.wall), Stop::Wall),
            (self.relay.written_by(index) > bounds.output.0, Stop::Output),
            (sample.processes > MOST_PROCESSES, Stop::Processes),
            (disk_left.is_none_or(|left| scratch::is_over(Path::new(&process.launch.folder), Bytes(left))), Stop::Disk),
        ]
        .into_iter()
        .find_map(|(passed, stop)| passed.then_some(stop))
    }

    fn patience(&self, wall: Duration) -> Duration {
        (wall + self.processes.iter().map(|process| process.outcome.cpu).sum()) * PATIENCE
    }

    fn waits_for_judge(&self) -> bool {
        poll(&mut [PollFd::new(&self.output, PollFlags::OUT)], Some(&Timespec::default())) == Ok(0)
    }

    fn solutions(&self) -> impl Iterator<Item = &Process<'_>> {
        self.processes.iter().filter(|process| process.is_solution())
    }
}

impl Drop for Supervisor<'_> {
    fn drop(&mut self) {
        let running = self.processes.iter().filter(|process| !process.has_ended);
        running.for_each(|process| child::kill_and_reap(process.pid));
        if self.may_have_children && !self.portable {
            child::kill_strays();
        }
    }
}

impl<'a> Process<'a> {
    fn start(keeper: &mut Keeper, launch: &'a Launch, [stdin, stdout]: Stdio) -> io::Result<Self> {
        let log = Log::new()?;
        let to_log = || log.writer.try_clone().map(OwnedFd::from);
        let stdin = stdin.map_or_else(|| File::open("/dev/null").map(OwnedFd::from), Ok)?;
        let started = Instant::now();
        let pid = keeper.spawner.spawn(launch, [stdin, stdout.map_or_else(to_log, Ok)?, to_log()?])?;
        Ok(Self { launch, pid, started, log, outcome: Outcome::default(), has_ended: false })
    }

    fn is_solution(&self) -> bool {
        self.launch.role == Role::Solution
    }

    fn stop(&mut self, reason: Stop) {
        if !self.has_ended {
            self.outcome.stop.get_or_insert(reason);
            child::kill(self.pid);
        }
    }

    fn end(&mut self, reaped: Reaped, has_cpu_timer: bool) {
        self.has_ended = true;
        let outcome = &mut self.outcome;
        outcome.ending = reaped.ending;
        outcome.wall = self.started.elapsed();
        outcome.cpu = outcome.cpu.max(reaped.cpu);
        outcome.memory = outcome.memory.max(reaped.memory);
        outcome.stderr = self.log.finish();
        // Bounds that the kernel enforced, or that were passed between two ticks.
        outcome.stop = outcome.stop.or(match reaped.ending {
            _ if outcome.memory > self.launch.bounds.memory => Some(Stop::Memory),
            Ending::Signal(libc::SIGPROF) if has_cpu_timer => Some(Stop::Cpu),
            Ending::Signal(libc::SIGXFSZ) => Some(Stop::Disk),
            _ => None,
        });
    }
}
