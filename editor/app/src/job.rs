//! Long work on a thread of its own, with its progress and a way to cancel it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use egui::Ui;

use crate::theme;
use crate::widgets::Named;

/// Dropping it cancels the work.
struct Running<T> {
    /// The bits of the share that is done.
    done: Arc<AtomicU32>,
    result: Receiver<Option<T>>,
}

pub struct Job<T> {
    running: Option<Running<T>>,
    pub result: Option<T>,
}

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self { running: None, result: None }
    }
}

impl<T: Send + 'static> Job<T> {
    /// `work` reports the share that it has done to a function, which says whether to go on.
    pub fn start(&mut self, work: impl FnOnce(&dyn Fn(f32) -> bool) -> Option<T> + Send + 'static) {
        let (done, (sender, result)) = (Arc::new(AtomicU32::new(0)), channel());
        let watched = Arc::downgrade(&done);
        std::thread::spawn(move || {
            sender
                .send(work(&|share| {
                    watched.upgrade().map(|done| done.store(share.to_bits(), Ordering::Relaxed)).is_some()
                }))
                .ok()
        });
        self.running = Some(Running { done, result });
    }

    /// Takes in the result, and says whether one has just come.
    pub fn poll(&mut self) -> bool {
        match self.running.as_ref().map(|running| running.result.try_recv()) {
            None | Some(Err(TryRecvError::Empty)) => false,
            Some(result) => {
                (self.running, self.result) = (None, result.ok().flatten());
                true
            }
        }
    }

    /// The button that starts it, or while it runs its progress and Cancel. Says whether to start.
    pub fn button(&mut self, ui: &mut Ui, title: &str, help: &str) -> bool {
        let Some(running) = &self.running else { return ui.button(title).on_hover_text(help).clicked() };
        let done = f32::from_bits(running.done.load(Ordering::Relaxed));
        ui.add(egui::ProgressBar::new(done).desired_width(110.0).desired_height(8.0).fill(theme::ACCENT))
            .named("Progress");
        ui.ctx().request_repaint_after(std::time::Duration::from_millis(50));
        let is_cancelled = ui.button("Cancel").clicked();
        self.running.take_if(|_| is_cancelled);
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_nobody_waits_for_is_told_to_stop() {
        let (mut job, (sender, stopped)) = (Job::<()>::default(), channel());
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
