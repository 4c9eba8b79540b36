//! Copies of unsaved work, kept outside the project.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak, mpsc};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::transaction::is_inside;
use super::{Change, Disk, RealDisk, commit};
use crate::document::fingerprint;
use crate::storage::text;
use crate::{Document, Key};

/// How long an edit may go uncopied.
const DELAY: Duration = Duration::from_secs(1);

/// An asset with unsaved edits: what its file held when they began, and the asset unless it was deleted.
pub(crate) type Pending = (Key, Option<u64>, Option<Arc<Document>>);

#[derive(Serialize, Deserialize)]
struct Copy {
    key: Key,
    base: Option<u64>,
    /// The path and the text.
    file: Option<(PathBuf, String)>,
}

/// Work that an editor which is no longer running had not saved.
pub struct Unsaved {
    file: PathBuf,
    pub(crate) assets: Vec<Pending>,
}

/// One editor's copy of one project's unsaved work.
pub struct Recovery {
    shared: Arc<Shared>,
    wake: mpsc::Sender<()>,
    /// Held while this editor runs, so that another does not take its copy for a dead one's.
    _lock: File,
}

struct Shared {
    folder: PathBuf,
    name: PathBuf,
    waiting: Mutex<Option<Vec<Pending>>>,
    /// Locked during a write, so that an older copy never follows a newer. An edit never waits for it.
    writing: Mutex<()>,
    failure: Mutex<Option<String>>,
}

static OPEN: Mutex<Vec<Weak<Shared>>> = Mutex::new(Vec::new());

/// A panic is when the copy matters most, so a poisoned lock is used all the same.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn prefix(root: &Path) -> String {
    format!("{:016x}-", fingerprint(root.canonicalize().as_deref().unwrap_or(root).as_os_str().as_encoded_bytes()))
}

impl Shared {
    fn flush(&self) {
        let _writing = locked(&self.writing);
        let Some(assets) = locked(&self.waiting).take() else { return };
        let copy = |(key, base, document): Pending| Copy {
            key,
            base,
            file: document.map(|document| (document.path.clone(), document.text())),
        };
        let written = match serde_json::to_vec(&assets.iter().cloned().map(copy).collect::<Vec<_>>()) {
            Ok(bytes) if bytes == b"[]" => {
                RealDisk.remove(&self.folder.join(&self.name)).map_err(|error| error.to_string())
            }
            Ok(bytes) => commit(&RealDisk, &self.folder, &[Change::Write(self.name.clone(), bytes)])
                .map_err(|error| error.to_string()),
            Err(error) => Err(error.to_string()),
        };
        if written.is_err() {
            locked(&self.waiting).get_or_insert(assets);
        }
        *locked(&self.failure) = written.err();
    }
}

impl Recovery {
    /// Starts keeping copies for the project at `root` in `folder`.
    pub fn start(folder: &Path, root: &Path) -> std::io::Result<Self> {
        let name = PathBuf::from(format!("{}{:016x}.json", prefix(root), fastrand::u64(..)));
        std::fs::create_dir_all(folder)?;
        let lock = File::create(folder.join(name.with_extension("lock")))?;
        lock.lock()?;
        let shared = Arc::new(Shared {
            folder: folder.into(),
            name,
            waiting: Mutex::default(),
            writing: Mutex::default(),
            failure: Mutex::default(),
        });
        locked(&OPEN).push(Arc::downgrade(&shared));
        let ((wake, woken), writer) = (mpsc::channel(), Arc::downgrade(&shared));
        std::thread::spawn(move || {
            while woken.recv().is_ok() {
                std::thread::sleep(DELAY);
                woken.try_iter().for_each(drop);
                writer.upgrade().iter().for_each(|shared| shared.flush());
            }
        });
        Ok(Self { shared, wake, _lock: lock })
    }

    pub(crate) fn keep(&self, assets: Vec<Pending>) {
        *locked(&self.shared.waiting) = Some(assets);
        _ = self.wake.send(());
    }

    pub(crate) fn flush(&self) {
        self.shared.flush();
    }

    /// Why the last copy could not be made.
    pub fn failure(&self) -> Option<String> {
        locked(&self.shared.failure).clone()
    }

    /// Makes a panic write every copy that is still waiting.
    pub fn flush_on_panic() {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            report(panic);
            // From another thread, and not for ever: the one that panicked may hold a lock.
            let (done, wait) = mpsc::channel();
            std::thread::spawn(move || {
                locked(&OPEN).iter().filter_map(Weak::upgrade).for_each(|shared| shared.flush());
                _ = done.send(());
            });
            _ = wait.recv_timeout(Duration::from_secs(10));
        }));
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        self.flush();
        _ = RealDisk.remove(&self.shared.folder.join(self.shared.name.with_extension("lock")));
    }
}

impl Unsaved {
    /// The newest copy for a project that no running editor holds.
    pub fn find(folder: &Path, root: &Path) -> Option<Self> {
        let prefix = prefix(root);
        let is_abandoned =
            |file: &Path| File::open(file.with_extension("lock")).map_or(true, |lock| lock.try_lock().is_ok());
        let mut files: Vec<_> = std::fs::read_dir(folder)
            .ok()?
            .flatten()
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix))
            .collect();
        files.sort_by_key(|entry| std::cmp::Reverse(entry.metadata().and_then(|metadata| metadata.modified()).ok()));
        files
            .into_iter()
            .map(|entry| entry.path())
            .filter(|file| super::is_json(file) && is_abandoned(file))
            .find_map(Self::read)
    }

    fn read(file: PathBuf) -> Option<Self> {
        let copies: Vec<Copy> = serde_json::from_slice(&std::fs::read(&file).ok()?).ok()?;
        let pending = |Copy { key, base, file }| {
            let Some((path, text)) = file else { return Some((key, base, None)) };
            let document = text::parse(key.kind, &path, text.as_bytes()).ok().filter(|_| is_inside(&path))?;
            Some((key, base, Some(Arc::new(document))))
        };
        Some(Self { assets: copies.into_iter().map(pending).collect::<Option<_>>()?, file })
    }

    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.assets.iter().map(|(key, ..)| key)
    }

    pub fn discard(self) {
        _ = RealDisk.remove(&self.file);
        _ = RealDisk.remove(&self.file.with_extension("lock"));
    }
}
