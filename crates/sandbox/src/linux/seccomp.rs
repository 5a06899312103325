//! The system calls that programs may not make, as classic BPF.
//!
//! The filters are assembled here because they need what filter crates lack: a different error for
//! each call, and a limit that also refuses x32 numbers and calls newer than this list.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{c_long, sock_filter};

use crate::job::Launch;

/// `mseal`, the newest call that this list has been checked against.
const NEWEST_KNOWN: u32 = 462;
pub const FCHMODAT2: c_long = 452;
/// As a sixth argument, which these calls ignore, this marks the broker's own. Programs are refused it.
pub const BROKER_MARK: i32 = 0x6A75_6467;
const MARKED_CALLS: [c_long; 2] = [libc::SYS_fchmodat, libc::SYS_utimensat];
const F_SETOWN_EX: i32 = 15;
const F_SET_RW_HINT: i32 = 1036;
/// As an error number, this makes a call do nothing and succeed.
const PRETEND: i32 = 0;
/// Stands for the id of the process that installs the filter.
const OWN_PID: u32 = u32::MAX;

/// The kernel's `AUDIT_ARCH_*`. Elsewhere there is no filter.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xC000_003E)
} else if cfg!(target_arch = "aarch64") {
    Some(0xC000_00B7)
} else {
    None
};

/// Calls that only x86-64 still has beside their newer forms.
#[cfg(target_arch = "x86_64")]
pub mod old {
    use libc::*;
    pub const CHMOD: &[c_long] = &[SYS_chmod];
    pub const FORK: &[c_long] = &[SYS_fork, SYS_vfork];
    pub const LSTAT: &[c_long] = &[SYS_lstat];
    pub const OPEN: &[c_long] = &[SYS_open];
    pub const REFUSED: &[c_long] = &[SYS_chown, SYS_lchown, SYS_utime, SYS_futimesat, SYS_inotify_init];
    pub const STAT: &[c_long] = &[SYS_stat];
    pub const UTIMES: &[c_long] = &[SYS_utimes];
}

#[cfg(not(target_arch = "x86_64"))]
pub mod old {
    pub const CHMOD: &[libc::c_long] = &[];
    pub use CHMOD as FORK;
    pub use CHMOD as LSTAT;
    pub use CHMOD as OPEN;
    pub use CHMOD as REFUSED;
    pub use CHMOD as STAT;
    pub use CHMOD as UTIMES;
}

pub fn is_available() -> bool {
    // SAFETY: a null filter cannot be installed; a kernel that has filters answers EFAULT.
    let result = unsafe { libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, 0usize, 0usize, 0usize) };
    ARCHITECTURE.is_some() && result < 0 && io::Error::last_os_error().raw_os_error() == Some(libc::EFAULT)
}

/// Refuses the calls that neither the keeper nor any program needs. It is installed once, and inherited.
#[rustfmt::skip]
pub fn for_keeper(landlock_covers_truncation: bool, has_broker: bool, hides_sizes: bool) -> Filter {
    use libc::*;
    let mut filter = FilterBuilder(vec![
        load(4),
        jump(BPF_JEQ, ARCHITECTURE.unwrap_or(0), 1, 0),
        statement(BPF_RET, SECCOMP_RET_KILL_PROCESS),
        load(0),
        jump(BPF_JGT, NEWEST_KNOWN, 0, 1),
        statement(BPF_RET, SECCOMP_RET_ERRNO | ENOSYS as u32),
    ]);
    // The network. A datagram pair could still send to any address.
    filter.refuse(EPERM, &[SYS_socket, SYS_connect, SYS_bind]);
    filter.refuse_if(EPERM, &[SYS_socketpair], 1, 0xF, Condition::NoneOf(&[SOCK_STREAM, SOCK_SEQPACKET]));
    // Files' attributes, which Landlock does not cover, and truncation, which it did not at first.
    if has_broker {
        filter.act_if(SECCOMP_RET_USER_NOTIF, &MARKED_CALLS, 5, !0, Condition::NoneOf(&[BROKER_MARK]));
        filter.act(SECCOMP_RET_USER_NOTIF, &[old::CHMOD, old::UTIMES, &[SYS_fchmod, FCHMODAT2]].concat());
        filter.act_if(SECCOMP_RET_USER_NOTIF, old::OPEN, 1, O_TMPFILE, Condition::OneOf(&[O_TMPFILE]));
        filter.act_if(SECCOMP_RET_USER_NOTIF, &[SYS_openat], 2, O_TMPFILE, Condition::OneOf(&[O_TMPFILE]));
    } else {
        // Copying or linking a file ends by setting its mode, and should not fail for that.
        filter.refuse(PRETEND, &[old::CHMOD, &[SYS_fchmod, SYS_fchmodat, FCHMODAT2]].concat());
        filter.refuse(EPERM, &[old::UTIMES, &[SYS_utimensat]].concat());
    }
    // Landlock does not cover a file's size either, nor the ways to open a file for neither reading nor writing.
    if hides_sizes {
        filter.act(SECCOMP_RET_USER_NOTIF, &[old::STAT, old::LSTAT, &[SYS_newfstatat, SYS_statx]].concat());
        filter.refuse(EPERM, &[SYS_open_tree]);
        for (calls, flags) in [(old::OPEN, 1), (&[SYS_openat], 2)] {
            filter.refuse_if(EACCES, calls, flags, O_PATH | O_DIRECTORY, Condition::OneOf(&[O_PATH]));
            filter.refuse_if(EACCES, calls, flags, O_ACCMODE, Condition::OneOf(&[O_ACCMODE]));
        }
    }
    filter.refuse(EPERM, &[old::REFUSED, &[SYS_fchown, SYS_fchownat]].concat());
    filter.refuse(EPERM, if landlock_covers_truncation { &[] } else { &[SYS_truncate] });
    filter.refuse(EPERM, &[SYS_inotify_init1, SYS_fanotify_init, SYS_name_to_handle_at]);
    filter.refuse(EOPNOTSUPP, &[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_getxattr, SYS_lgetxattr]);
    filter.refuse(EOPNOTSUPP, &[SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr, SYS_listxattr, SYS_llistxattr]);
    filter.refuse_if(EPERM, old::OPEN, 1, O_ACCMODE | O_TRUNC, Condition::OneOf(&[O_TRUNC, O_ACCMODE | O_TRUNC]));
    filter.refuse_if(EPERM, &[SYS_openat], 2, O_ACCMODE | O_TRUNC, Condition::OneOf(&[O_TRUNC, O_ACCMODE | O_TRUNC]));
    let harmless = [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX].map(|request| request as i32);
    let brokering = [SECCOMP_IOCTL_NOTIF_RECV, SECCOMP_IOCTL_NOTIF_SEND, SECCOMP_IOCTL_NOTIF_ADDFD].map(|request| request as i32);
    filter.refuse_if(ENOTTY, &[SYS_ioctl], 1, !0, Condition::NoneOf(&[&harmless[..], &brokering].concat()));
    // Covert channels between programs: shared kernel objects, and locks on files that both can read.
    filter.refuse(EPERM, &[SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl]);
    filter.refuse(EPERM, &[SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl, SYS_mq_open, SYS_mq_unlink]);
    filter.refuse(EPERM, &[SYS_add_key, SYS_request_key, SYS_keyctl, SYS_syslog]);
    filter.refuse(PRETEND, &[SYS_flock]);
    filter.refuse_if(PRETEND, &[SYS_fcntl], 1, !0, Condition::OneOf(&[F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW]));
    filter.refuse_if(EPERM, &[SYS_fcntl], 1, !0, Condition::OneOf(&[F_SETOWN, F_SETOWN_EX, F_SETLEASE, F_NOTIFY, F_SET_RW_HINT]));
    // Other processes.
    filter.refuse(EPERM, &[SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_process_madvise, SYS_kcmp]);
    filter.refuse(EPERM, &[SYS_pidfd_getfd, SYS_move_pages, SYS_migrate_pages, SYS_setpriority, SYS_ioprio_set]);
    filter.refuse(EPERM, &[SYS_sched_setparam, SYS_sched_setattr]);
    // Mono makes this call for each thread, and complains on standard output if it fails.
    filter.refuse(PRETEND, &[SYS_sched_setscheduler]);
    filter.refuse_if(EPERM, &[SYS_prlimit64], 0, !0, Condition::NoneOf(&[0]));
    // Ways to hold memory or disk where the keeper cannot count it.
    filter.refuse(ENOSYS, &[SYS_memfd_create, SYS_memfd_secret]);
    filter.refuse(EOPNOTSUPP, &[SYS_fallocate]);
    filter.refuse_if(EPERM, &[SYS_prctl], 0, !0, Condition::OneOf(&[PR_SET_DUMPABLE]));
    // Ways around a filter. C libraries fall back to the calls whose arguments it can see.
    filter.refuse(ENOSYS, &[SYS_clone3, SYS_openat2, SYS_io_uring_setup, SYS_pidfd_open, SYS_pidfd_send_signal]);
    filter.refuse(EPERM, &[SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_unshare, SYS_setns]);
    filter.refuse_if(EPERM, &[SYS_clone], 0, CLONE_NEWUSER | CLONE_PARENT, Condition::NoneOf(&[0]));
    filter.allow_the_rest()
}

/// Refuses the calls that only the keeper needs. The kernel compiles this for each run, so keep it short.
pub fn for_program(launch: &Launch, signals_are_scoped: bool) -> Filter {
    use libc::*;
    let mut filter = FilterBuilder(vec![load(0)]);
    // Staying in its process group is what lets one signal end all that a program started.
    filter.refuse(EPERM, &[SYS_setsid, SYS_setpgid]);
    filter.refuse(EPERM, &[SYS_sched_setaffinity]);
    if !launch.may_fork {
        filter.refuse_forks();
    }
    if !signals_are_scoped {
        let signalling = [SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];
        filter.refuse_if(EPERM, &signalling, 0, !0, Condition::NoneOf(&[0, OWN_PID as i32]));
    }
    filter.refuse_if(EPERM, &MARKED_CALLS, 5, !0, Condition::OneOf(&[BROKER_MARK]));
    filter.allow_the_rest()
}

/// What `for_program` adds for a program that may not fork, as bytes. A fork server's child installs it.
pub fn filter_against_forks() -> Vec<u8> {
    let mut filter = FilterBuilder(vec![load(0)]);
    filter.refuse_forks();
    let bytes =
        |step: &sock_filter| [&step.code.to_ne_bytes()[..], &[step.jt, step.jf], &step.k.to_ne_bytes()].concat();
    filter.allow_the_rest().instructions.iter().flat_map(bytes).collect()
}

/// Between rules, the accumulator holds the number of the call.
struct FilterBuilder(Vec<sock_filter>);

/// A finished filter.
pub struct Filter {
    raw: libc::sock_fprog,
    /// The operand that is to hold the id of the process that installs it.
    own_pid: Option<*mut u32>,
    instructions: Vec<sock_filter>,
}

enum Condition<'a> {
    OneOf(&'a [i32]),
    NoneOf(&'a [i32]),
}

impl FilterBuilder {
    fn refuse_forks(&mut self) {
        self.refuse(libc::EPERM, old::FORK);
        self.refuse_if(libc::EPERM, &[libc::SYS_clone], 0, libc::CLONE_THREAD, Condition::OneOf(&[0]));
    }

    fn refuse(&mut self, errno: i32, calls: &[c_long]) {
        self.act(libc::SECCOMP_RET_ERRNO | errno as u32, calls);
    }

    fn refuse_if(&mut self, errno: i32, calls: &[c_long], argument: u32, mask: i32, test: Condition<'_>) {
        self.act_if(libc::SECCOMP_RET_ERRNO | errno as u32, calls, argument, mask, test);
    }

    fn act(&mut self, action: u32, calls: &[c_long]) {
        self.when(calls, &[statement(libc::BPF_RET, action)]);
    }

    /// Acts on the calls when the bits of `mask` in the low half of an argument pass a test.
    fn act_if(&mut self, action: u32, calls: &[c_long], argument: u32, mask: i32, test: Condition<'_>) {
        let (Condition::OneOf(values) | Condition::NoneOf(values)) = test;
        let mut body = vec![load(16 + 8 * argument), statement(libc::BPF_ALU | libc::BPF_AND, mask as u32)];
        match test {
            Condition::OneOf(_) => body.extend(enter_on_match(values.iter().map(|&value| value as u32), 1)),
            Condition::NoneOf(_) => body.extend(
                (0..).zip(values).map(|(index, &value)| jump(libc::BPF_JEQ, value as u32, values.len() - index, 0)),
            ),
        }
        body.extend([statement(libc::BPF_RET, action), load(0)]);
        self.when(calls, &body);
    }

    fn when(&mut self, calls: &[c_long], body: &[sock_filter]) {
        if !calls.is_empty() {
            self.0.extend(enter_on_match(calls.iter().map(|&call| call as u32), body.len()));
            self.0.extend(body);
        }
    }

    fn allow_the_rest(mut self) -> Filter {
        self.0.push(statement(libc::BPF_RET, libc::SECCOMP_RET_ALLOW));
        let own_pid = self.0.iter().position(|step| step.k == OWN_PID && step.jt > 0);
        let raw = libc::sock_fprog { len: self.0.len() as u16, filter: self.0.as_mut_ptr() };
        let operand = |index: usize| {
            raw.filter.wrapping_add(index).wrapping_byte_add(std::mem::offset_of!(sock_filter, k)).cast()
        };
        Filter { own_pid: own_pid.map(operand), raw, instructions: self.0 }
    }
}

impl Filter {
    /// Inlined, so that a forked child touches no further page of this binary: see `keeper/spawn.rs`.
    #[inline(always)]
    pub fn install(&mut self) -> bool {
        self.install_with(0) == 0
    }

    /// Returns the descriptor on which brokered calls arrive. Some containers and old kernels allow none.
    /// With `finishes_calls`, no signal interrupts a call that the broker is already making.
    pub fn install_with_listener(&mut self, finishes_calls: bool) -> Option<OwnedFd> {
        let finishing = if finishes_calls { libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV } else { 0 };
        let listener = self.install_with(libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | finishing);
        // SAFETY: the descriptor is new, and nothing else owns it.
        (listener >= 0).then(|| unsafe { OwnedFd::from_raw_fd(listener as i32) })
    }

    #[inline(always)]
    fn install_with(&mut self, flags: libc::c_ulong) -> c_long {
        // Older kernels would otherwise turn on a mitigation that slows the program down.
        let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        // SAFETY: both pointers lead into the instructions, which `self` owns and the kernel copies.
        unsafe {
            if let Some(operand) = self.own_pid {
                *operand = libc::getpid() as u32;
            }
            libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const self.raw)
        }
    }
}

/// Comparisons that lead into the `length` instructions after them on a match, and past them otherwise.
fn enter_on_match(values: impl ExactSizeIterator<Item = u32>, length: usize) -> impl Iterator<Item = sock_filter> {
    let last = values.len() - 1;
    values
        .enumerate()
        .map(move |(index, value)| jump(libc::BPF_JEQ, value, last - index, if index == last { length } else { 0 }))
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

/// Loads a word of `seccomp_data`: the call at 0, the architecture at 4, the arguments from 16.
fn load(offset: u32) -> sock_filter {
    statement(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset)
}

fn jump(test: u32, k: u32, if_true: usize, if_false: usize) -> sock_filter {
    sock_filter { jt: if_true as u8, jf: if_false as u8, ..statement(libc::BPF_JMP | test, k) }
}
