//! Work on another thread whose result the window is waiting for.

use std::task::Poll;
use std::time::{Duration, Instant};

use egui::{Context, Id, Ui};

use super::{Job, Named, dim};
use crate::theme;

/// A frame waits this long for work that it has just started, so that quick work seems to take no time.
const WITHIN_THE_FRAME: Duration = Duration::from_millis(3);
/// Progress is shown only once work has taken this long, so that it does not flicker.
const SHOWN_AFTER: Duration = Duration::from_millis(150);
const POLL_EVERY: Duration = Duration::from_millis(15);

/// How fast all such work seems to go. Tests set it, so that they do not depend on the machine's speed.
#[derive(Clone, Copy, Default, PartialEq)]
#[cfg_attr(not(feature = "harness"), allow(dead_code, reason = "only tests set it"))]
pub enum Pace {
    #[default]
    Real,
    /// It ends in the frame that starts it.
    Instant,
    /// It has been running for long, and does not end until the pace changes.
    Stalled,
}

impl Pace {
    #[cfg(feature = "harness")]
    pub fn set(self, context: &Context) {
        context.data_mut(|data| data.insert_temp(Id::NULL, self));
    }

    fn of(context: &Context) -> Self {
        context.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
    }
}

/// Dropping it cancels the work.
pub struct Waiting<T> {
    title: String,
    job: Job<T>,
    began: Instant,
}

impl<T: Send + 'static> Waiting<T> {
    /// `work` reports the share that it has done to a function, which says whether to go on.
    pub fn start(title: &str, work: impl FnOnce(&dyn Fn(f32) -> bool) -> Option<T> + Send + 'static) -> Self {
        let mut job = Job::default();
        job.start(work);
        Self { title: title.into(), job, began: Instant::now() }
    }

    /// The result, once the work has ended. Work that panicked has none, and its report is shown.
    pub fn poll(&mut self, context: &Context) -> Poll<Option<T>> {
        self.poll_until(context, self.began)
    }

    /// The same, and it gives work that has just begun a moment to end.
    pub fn poll_patiently(&mut self, context: &Context) -> Poll<Option<T>> {
        self.poll_until(context, self.began + WITHIN_THE_FRAME)
    }

    fn poll_until(&mut self, context: &Context, deadline: Instant) -> Poll<Option<T>> {
        let pace = Pace::of(context);
        while pace == Pace::Stalled || !self.job.poll() {
            if pace != Pace::Instant && Instant::now() >= deadline {
                context.request_repaint_after(POLL_EVERY);
                return Poll::Pending;
            }
            std::thread::sleep(WITHIN_THE_FRAME / 10);
        }
        if let Some(mut crash) = self.job.take_crash() {
            crash.job.clone_from(&self.title);
            crash.show(context);
        }
        context.request_repaint();
        Poll::Ready(self.job.result.take())
    }

    /// Whether it has run for long enough to be shown.
    pub fn is_slow(&self, context: &Context) -> bool {
        Pace::of(context) == Pace::Stalled || self.began.elapsed() >= SHOWN_AFTER
    }

    /// One row with its title and the share that is done. Work that reports no share has the time that it has taken.
    pub fn show(&self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.spinner();
            ui.add(egui::Label::new(format!("{}…", self.title)).truncate());
            match self.job.share() {
                0.0 => ui.label(dim(format!("{} s", self.began.elapsed().as_secs()))),
                share => ui.add(egui::ProgressBar::new(share).desired_height(8.0).fill(theme::ACCENT)),
            }
            .named("Progress");
        });
    }
}
