//! Playing every accepted recording again after each edit, off the UI thread.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use combowright_project::analysis::preview::outcome::Standing;
use combowright_project::{Key, Project, Workspace};
use combowright_runtime::Library;

struct Job {
    revision: u64,
    project: Project,
    library: Arc<Library>,
}

type Standings = BTreeMap<Key, Standing>;

pub struct Checks {
    pub standings: Standings,
    jobs: Sender<Job>,
    results: Receiver<(u64, Standings)>,
    /// The revisions last asked about and last answered for.
    asked: Option<u64>,
    answered: Option<u64>,
}

impl Checks {
    pub fn start(context: &egui::Context) -> Self {
        let ((jobs, inbox), (outbox, results), context) = (channel::<Job>(), channel(), context.clone());
        std::thread::spawn(move || {
            let mut next = None;
            while let Some(job) = next.take().or_else(|| inbox.recv().ok()) {
                // A newer edit makes the rest of this job pointless.
                let recordings = job.project.recordings().take_while(|_| {
                    next = inbox.try_iter().last();
                    next.is_none()
                });
                let standings =
                    recordings.map(|(key, recording)| (key.clone(), Standing::of(&job.library, recording))).collect();
                if next.is_none() && outbox.send((job.revision, standings)).is_ok() {
                    context.request_repaint();
                }
            }
        });
        Self { standings: Standings::new(), jobs, results, asked: None, answered: None }
    }

    pub fn follow(&mut self, workspace: &Workspace) {
        let revision = workspace.revision();
        if self.asked.replace(revision) != Some(revision) {
            _ = self.jobs.send(Job {
                revision,
                project: workspace.project().clone(),
                library: workspace.library().clone(),
            });
        }
        if let Some((revision, standings)) = self.results.try_iter().last() {
            (self.answered, self.standings) = (Some(revision), standings);
        }
    }

    #[cfg(feature = "harness")]
    pub fn is_behind(&self) -> bool {
        self.asked != self.answered
    }
}
