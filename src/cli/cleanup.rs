//! Ends the programs that hornopt started, and removes its temporary files, when a signal ends hornopt.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

struct Leftovers {
    /// Each has a random name, so one that is gone already may stay listed.
    paths: Vec<PathBuf>,
    children: Vec<u32>,
}

/// The thread that cleans up never unlocks this, so nothing is made or started after a signal.
static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers { paths: Vec::new(), children: Vec::new() });

fn leftovers() -> MutexGuard<'static, Leftovers> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes a temporary file or folder, which a signal removes too.
pub fn temporary<T: AsRef<Path>>(make: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    signals::watch()?;
    let mut leftovers = leftovers();
    make().inspect(|made| leftovers.paths.push(made.as_ref().to_owned()))
}

/// Runs a program to its end, or until a signal ends both it and hornopt. Only what is piped is gathered.
pub fn run(command: &mut Command) -> io::Result<Output> {
    signals::watch()?;
    let child = {
        let mut leftovers = leftovers();
        command.spawn().inspect(|child| leftovers.children.push(child.id()))?
    };
    let id = child.id();
    let output = child.wait_with_output();
    leftovers().children.retain(|&other| other != id);
    yield_to_signal();
    output
}

/// Runs a program without input, and gathers all that it prints.
pub fn capture(command: &mut Command) -> io::Result<Output> {
    run(command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()))
}

/// Never returns once a signal has come. What fails after that is no news, and the signal gives the exit status.
pub fn yield_to_signal() {
    while signals::has_come() {
        std::thread::park();
    }
}

#[cfg(unix)]
mod signals {
    use std::ffi::c_int;
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::sync::{Arc, LazyLock, Once};
    use std::time::{Duration, Instant};
    use std::{fs, io, thread};

    use signal_hook::consts::{SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM};
    use signal_hook::iterator::Signals;

    /// How long a program may take to remove its own files, before it is killed.
    const GRACE: Duration = Duration::from_secs(1);

    static HAS_COME: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

    pub fn has_come() -> bool {
        HAS_COME.load(Ordering::SeqCst)
    }

    /// Starts to watch, on the first call. A run that leaves nothing to clean up never pays for the thread.
    pub fn watch() -> io::Result<()> {
        static STARTED: Once = Once::new();
        let mut outcome = Ok(());
        STARTED.call_once(|| outcome = start());
        outcome
    }

    fn start() -> io::Result<()> {
        let fatal: Vec<_> = [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|&it| !is_ignored(it)).collect();
        let mut signals = Signals::new(&fatal)?;
        for signal in fatal {
            signal_hook::flag::register(signal, HAS_COME.clone())?;
        }
        thread::Builder::new().spawn(move || signals.forever().for_each(clean_up_and_die)).map(drop)
    }

    /// As under `nohup`.
    fn is_ignored(signal: c_int) -> bool {
        // SAFETY: all zeros are a valid `sigaction`, and without a new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
        }
    }

    fn clean_up_and_die(signal: c_int) {
        let leftovers = super::leftovers();
        let mut running = with_descendants(&leftovers.children);
        running.retain(|&process| send(process, signal));
        let started = Instant::now();
        while !running.is_empty() && started.elapsed() < GRACE {
            thread::sleep(Duration::from_millis(5));
            running.retain(|&process| send(process, 0));
        }
        with_descendants(&running).into_iter().for_each(|process| _ = send(process, SIGKILL));
        for path in &leftovers.paths {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
        }
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }

    /// Returns whether the process exists.
    fn send(process: u32, signal: c_int) -> bool {
        // SAFETY: the call touches no memory.
        unsafe { libc::kill(process as libc::pid_t, signal) == 0 }
    }

    /// A driver or a wrapper script does not pass a signal on. Only Linux lists the children of a process.
    fn with_descendants(roots: &[u32]) -> Vec<u32> {
        let (mut family, mut next) = (roots.to_vec(), 0);
        while let Some(process) = family.get(next) {
            for thread in fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten() {
                let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
                family.extend(children.split_whitespace().filter_map(|child| child.parse::<u32>().ok()));
            }
            next += 1;
        }
        family
    }
}

#[cfg(not(unix))]
mod signals {
    pub fn has_come() -> bool {
        false
    }

    pub fn watch() -> std::io::Result<()> {
        Ok(())
    }
}
