//! Noticing that other programs have changed a project's folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use notify::{EventKind, RecursiveMode, Watcher as _};

/// A burst of changes, such as a branch switch, is over when nothing has changed for this long.
const QUIET: Duration = Duration::from_millis(250);
/// Or after this long, so that a log that grows inside the project cannot hold reloads off for ever.
const LONGEST_BURST: Duration = Duration::from_secs(5);

/// Watches for as long as it lives. It watches folders, since a watched file is lost at its first atomic save.
pub struct Watcher {
    watcher: notify::RecommendedWatcher,
    outside: BTreeSet<PathBuf>,
    /// The thread that waits for each burst to end.
    debouncer: std::thread::JoinHandle<()>,
}

impl Watcher {
    /// `changed` is called from another thread, once for each burst.
    pub fn new(root: &Path, changed: impl Fn() + Send + 'static) -> Result<Self, notify::Error> {
        let (sender, receiver) = mpsc::channel();
        let roots = [root.to_owned(), root.canonicalize().unwrap_or_else(|_| root.into())];
        let is_hidden = move |path: &PathBuf| {
            let inside = roots.iter().find_map(|root| path.strip_prefix(root).ok());
            inside.is_some_and(|inside| {
                inside.components().any(|part| part.as_os_str().to_string_lossy().starts_with('.'))
            })
        };
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // After an error, or an event with no path, anything may have changed.
            let is_idle = |event: notify::Event| {
                matches!(event.kind, EventKind::Access(_))
                    || (!event.paths.is_empty() && event.paths.iter().all(&is_hidden))
            };
            if !event.is_ok_and(is_idle) {
                _ = sender.send(());
            }
        })?;
        watcher.watch(root, RecursiveMode::Recursive)?;
        let debouncer = std::thread::spawn(move || {
            while receiver.recv().is_ok() {
                let start = Instant::now();
                while start.elapsed() < LONGEST_BURST && receiver.recv_timeout(QUIET).is_ok() {}
                changed();
            }
        });
        Ok(Self { watcher, outside: BTreeSet::new(), debouncer })
    }

    /// Whether one of its threads has died, so that changes are no longer noticed.
    pub fn has_stopped(&self) -> bool {
        self.debouncer.is_finished()
    }

    /// Also watches folders outside the project. One that is not there is tried again the next time.
    pub fn include(&mut self, folders: BTreeSet<PathBuf>) {
        for folder in folders {
            if !self.outside.contains(&folder) && self.watcher.watch(&folder, RecursiveMode::NonRecursive).is_ok() {
                self.outside.insert(folder);
            }
        }
    }
}
