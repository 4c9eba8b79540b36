//! Long work on a thread of its own, with its progress and a way to cancel it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use egui::Ui;

use crate::crash::{self, Crash};
use crate::theme;
use crate::widgets::{Named, flat_button};

/// Dropping it cancels the work.
struct Running<T> {
    /// The bits of the share that is done.
    done: Arc<AtomicU32>,
    result: Receiver<Result<Option<T>, Crash>>,
}

/// Work that a panel starts with a button, and its latest result.
pub struct Job<T> {
    running: Option<Running<T>>,
    pub result: Option<T>,
    /// The panic that ended the last run.
    crash: Option<Crash>,
    is_crash_shown: bool,
}

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self { running: None, result: None, crash: None, is_crash_shown: false }
    }
}

impl<T> Running<T> {
    fn show_progress(&self, ui: &mut Ui, width: f32) {
        let done = f32::from_bits(self.done.load(Ordering::Relaxed));
        ui.add(egui::ProgressBar::new(done).desired_width(width).desired_height(8.0).fill(theme::ACCENT))
            .named("Progress");
        ui.ctx().request_repaint_after(std::time::Duration::from_millis(50));
    }
}

impl<T: Send + 'static> Job<T> {
    /// `work` reports the share that it has done to a function, which says whether to go on.
    pub fn start(&mut self, work: impl FnOnce(&dyn Fn(f32) -> bool) -> Option<T> + Send + 'static) {
        let done = Arc::new(AtomicU32::new(0));
        let (sender, result) = channel();
        let watched = Arc::downgrade(&done);
        let proceed = move |share: f32| {
            let Some(done) = watched.upgrade() else { return false };
            done.store(share.to_bits(), Ordering::Relaxed);
            true
        };
        // The job gets its name from its button.
        std::thread::spawn(move || sender.send(crash::catch("", || work(&proceed))).is_ok());
        self.running = Some(Running { done, result });
        self.crash = None;
    }

    /// Takes in the result, and says whether the work has just ended. Work that panicked leaves no result.
    pub fn poll(&mut self) -> bool {
        let Some(running) = &self.running else { return false };
        let outcome = match running.result.try_recv() {
            Ok(outcome) => outcome,
            Err(TryRecvError::Empty) => return false,
            Err(TryRecvError::Disconnected) => Err(Crash::new("", "Its thread ended with no result.")),
        };
        self.running = None;
        self.crash = outcome.as_ref().err().cloned();
        self.is_crash_shown = false;
        self.result = outcome.ok().flatten();
        true
    }

    /// The share that the running work has done.
    pub fn share(&self) -> f32 {
        self.running.as_ref().map_or(0.0, |running| f32::from_bits(running.done.load(Ordering::Relaxed)))
    }

    /// The panic that ended the last run, for whoever shows it in another way.
    pub fn take_crash(&mut self) -> Option<Crash> {
        self.crash.take()
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Shows the report of a crash once by itself, and again at each click on what stays in the panel.
    pub fn crash_button(&mut self, ui: &mut Ui, title: &str) {
        let Some(crash) = &mut self.crash else { return };
        crash.job = title.into();
        let button = flat_button(ui, "It failed: show the report", theme::strong(theme::BODY), theme::BAD);
        if button.clicked() || !self.is_crash_shown {
            crash.clone().show(ui.ctx());
            self.is_crash_shown = true;
        }
    }

    /// For work that has no button: its title and its progress, or the report of its crash.
    pub fn progress(&mut self, ui: &mut Ui, title: &str) {
        ui.label(title);
        match &self.running {
            Some(running) => running.show_progress(ui, ui.available_width()),
            None => self.crash_button(ui, title),
        }
    }

    /// The button that starts it, or while it runs its progress and Cancel. Says whether to start.
    pub fn button(&mut self, ui: &mut Ui, title: &str, help: &str) -> bool {
        let Some(running) = &self.running else {
            let is_asked = ui.button(title).on_hover_text(help).clicked();
            self.crash_button(ui, title);
            return is_asked;
        };
        running.show_progress(ui, 110.0);
        if ui.button("Cancel").clicked() {
            self.running = None;
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_drops_the_old_result_and_is_shown_once_with_its_place() {
        let context = egui::Context::default();
        theme::install_fonts(&context, theme::Fallback::None);
        let mut job = Job { result: Some(1), ..Job::default() };

        job.start(|_| panic!("on purpose"));
        while !job.poll() {
            std::thread::yield_now();
        }
        for _ in 0..2 {
            _ = context.run(Default::default(), |context| {
                egui::CentralPanel::default().show(context, |ui| job.button(ui, "Sweep", ""));
            });
        }

        let crashes = Crash::take_all(&context);
        assert_eq!(job.result, None);
        assert_eq!(crashes.len(), 1);
        assert!(crashes[0].summary().contains("Sweep\non purpose\n"));
        assert!(crashes[0].summary().contains("job.rs:"));
    }

    #[test]
    fn work_that_nobody_waits_for_is_told_to_stop() {
        let mut job = Job::<()>::default();
        let (sender, stopped) = channel();
        job.start(move |proceed| {
            while proceed(0.5) {
                std::thread::yield_now();
            }
            sender.send(()).ok()
        });
        drop(job);
        assert_eq!(stopped.recv_timeout(std::time::Duration::from_secs(60)), Ok(()));
    }
}
