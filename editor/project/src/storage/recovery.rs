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

/// An asset with unsaved edits.
#[derive(Clone)]
pub(crate) struct UnsavedAsset {
    pub key: Key,
    /// The fingerprint of its file when the edits began.
    pub base: Option<u64>,
    /// None if the edit was to delete it.
    pub document: Option<Arc<Document>>,
}

/// An unsaved asset as the recovery file holds it.
#[derive(Serialize, Deserialize)]
struct StoredAsset {
    key: Key,
    base: Option<u64>,
    /// The path and the text.
    file: Option<(PathBuf, String)>,
}

/// Work that an editor which is no longer running had not saved.
pub struct Unsaved {
    file: PathBuf,
    pub(crate) assets: Vec<UnsavedAsset>,
}

/// One editor's copy of one project's unsaved work.
pub struct Recovery {
    writer: Arc<Writer>,
    wake: mpsc::Sender<()>,
    /// Held while this editor runs, so that another does not take its copy for a dead one's.
    _lock: File,
}

/// The recovery file, and what is waiting to be written to it.
struct Writer {
    folder: PathBuf,
    name: PathBuf,
    waiting: Mutex<Option<Vec<UnsavedAsset>>>,
    /// Locked during a write, so that an older copy never follows a newer. An edit never waits for it.
    writing: Mutex<()>,
    failure: Mutex<Option<String>>,
}

static OPEN: Mutex<Vec<Weak<Writer>>> = Mutex::new(Vec::new());

/// A panic is when the copy matters most, so a poisoned lock is used all the same.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn prefix(root: &Path) -> String {
    format!("{:016x}-", fingerprint(root.canonicalize().as_deref().unwrap_or(root).as_os_str().as_encoded_bytes()))
}

impl Writer {
    fn flush(&self) {
        let _writing = locked(&self.writing);
        let Some(assets) = locked(&self.waiting).take() else { return };
        let copy = |UnsavedAsset { key, base, document }| StoredAsset {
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

    /// A panic becomes the copy's failure, and the thread lives to try the next copy.
    fn flush_or_note_panic(&self) {
        if let Err(panic) = std::panic::catch_unwind(|| self.flush()) {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            let message = message.unwrap_or("no message");
            *locked(&self.failure) = Some(format!("copying met a fault in Combowright; please report \"{message}\""));
        }
    }
}

impl Recovery {
    /// Starts keeping copies for the project at `root` in `folder`.
    pub fn start(folder: &Path, root: &Path) -> std::io::Result<Self> {
        let name = PathBuf::from(format!("{}{:016x}.json", prefix(root), fastrand::u64(..)));
        std::fs::create_dir_all(folder)?;
        let lock = File::create(folder.join(name.with_extension("lock")))?;
        lock.lock()?;
        let writer = Arc::new(Writer {
            folder: folder.into(),
            name,
            waiting: Mutex::default(),
            writing: Mutex::default(),
            failure: Mutex::default(),
        });
        locked(&OPEN).push(Arc::downgrade(&writer));
        let (wake, woken) = mpsc::channel();
        let weak_writer = Arc::downgrade(&writer);
        std::thread::spawn(move || {
            while woken.recv().is_ok() {
                std::thread::sleep(DELAY);
                while woken.try_recv().is_ok() {}
                if let Some(writer) = weak_writer.upgrade() {
                    writer.flush_or_note_panic();
                }
            }
        });
        Ok(Self { writer, wake, _lock: lock })
    }

    pub(crate) fn keep(&self, assets: Vec<UnsavedAsset>) {
        *locked(&self.writer.waiting) = Some(assets);
        _ = self.wake.send(());
    }

    pub(crate) fn flush(&self) {
        self.writer.flush();
    }

    /// Why the last copy could not be made.
    pub fn failure(&self) -> Option<String> {
        locked(&self.writer.failure).clone()
    }

    /// Makes a panic write every copy that is still waiting.
    pub fn flush_on_panic() {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            report(panic);
            // From another thread, and not for ever: the one that panicked may hold a lock.
            let (done, wait) = mpsc::channel();
            std::thread::spawn(move || {
                for writer in locked(&OPEN).iter().filter_map(Weak::upgrade) {
                    writer.flush();
                }
                _ = done.send(());
            });
            _ = wait.recv_timeout(Duration::from_secs(10));
        }));
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        self.flush();
        _ = RealDisk.remove(&self.writer.folder.join(self.writer.name.with_extension("lock")));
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
        let copies: Vec<StoredAsset> = serde_json::from_slice(&std::fs::read(&file).ok()?).ok()?;
        let pending = |StoredAsset { key, base, file }| {
            let Some((path, text)) = file else { return Some(UnsavedAsset { key, base, document: None }) };
            let document = text::parse(key.kind, &path, text.as_bytes()).ok().filter(|_| is_inside(&path))?;
            Some(UnsavedAsset { key, base, document: Some(Arc::new(document)) })
        };
        Some(Self { assets: copies.into_iter().map(pending).collect::<Option<_>>()?, file })
    }

    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.assets.iter().map(|asset| &asset.key)
    }

    pub fn discard(self) {
        _ = RealDisk.remove(&self.file);
        _ = RealDisk.remove(&self.file.with_extension("lock"));
    }
}
