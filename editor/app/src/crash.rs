//! Panics in background work. Each is caught on its thread, and shown in the window with what to report.

use std::backtrace::Backtrace;
use std::cell::RefCell;
use std::panic::AssertUnwindSafe;
use std::sync::Once;

use egui::{Context, Id};

/// What is known of a panic.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Crash {
    /// The work that failed, as the designer knows it.
    pub job: String,
    pub message: String,
    /// The source file and the line.
    location: String,
    backtrace: String,
}

thread_local! {
    /// This thread's last panic. Only the panic hook can see where one happened.
    static LAST_PANIC: RefCell<Option<Crash>> = const { RefCell::new(None) };
}

/// Makes every panic, on any thread, write its report to the log.
pub fn install_hook() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let earlier_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            let crash = Crash {
                job: String::new(),
                message: panic.payload_as_str().unwrap_or("No message.").into(),
                location: panic.location().map(ToString::to_string).unwrap_or_default(),
                backtrace: Backtrace::force_capture().to_string(),
            };
            log::error!("Panic at {}: {}\n{}", crash.location, crash.message, crash.backtrace);
            LAST_PANIC.set(Some(crash));
            earlier_hook(panic);
        }));
    });
}

/// Does some work, and turns a panic in it into a [`Crash`] of the named job.
pub fn catch<T>(job: &str, work: impl FnOnce() -> T) -> Result<T, Crash> {
    install_hook();
    std::panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        // A panic that is passed on from another thread comes without the hook.
        let passed_on = || Crash::new("", payload.downcast_ref::<String>().map_or("No message.", String::as_str));
        Crash { job: job.into(), ..LAST_PANIC.take().unwrap_or_else(passed_on) }
    })
}

impl Crash {
    pub fn new(job: &str, message: &str) -> Self {
        Self { job: job.into(), message: message.into(), ..Self::default() }
    }

    /// The version, the system, the job, and the panic's message and place.
    pub fn summary(&self) -> String {
        let system = format!("Combowright {} on {}", env!("CARGO_PKG_VERSION"), std::env::consts::OS);
        [system.as_str(), &self.job, &self.message, &self.location].join("\n").trim_end().into()
    }

    /// The summary, and the calls that led to the panic.
    pub fn report(&self) -> String {
        format!("{}\n\n{}", self.summary(), self.backtrace)
    }

    /// Asks the window to show it. Any thread may.
    pub fn show(self, context: &Context) {
        log::error!("{} failed: {}", self.job, self.message);
        context.data_mut(|data| data.get_temp_mut_or_default::<Vec<Self>>(Id::NULL).push(self));
        context.request_repaint();
    }

    /// Takes the crashes that are waiting to be shown.
    pub fn take_all(context: &Context) -> Vec<Self> {
        context.data_mut(|data| data.remove_temp(Id::NULL)).unwrap_or_default()
    }
}
