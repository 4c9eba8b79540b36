//! Finding every animation in a game's folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::game_folder::folder_for_project_file;
use super::{Animation, ReadError, files_in, read, reader_for};
use crate::model::{Models, Takes};
use crate::wording::counted;

/// How far a scan has got, in files that may hold animations.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    Listing { found: usize },
    Reading { done: usize, total: usize },
}

/// The animations in some files and folders.
#[derive(Clone, Debug, Default)]
pub struct Scan {
    /// The files and folders that were asked for.
    pub roots: Vec<PathBuf>,
    /// By their files' paths, and then in each file's own order.
    pub animations: Vec<Animation>,
    pub skipped: Vec<Skipped>,
    /// A model with a skin, on which the clips that have no mesh can play.
    pub body: Option<PathBuf>,
}

/// The files that could not be read for one cause.
#[derive(Clone, Debug, PartialEq)]
pub struct Skipped {
    pub cause: ReadError,
    pub first: PathBuf,
    pub others: usize,
}

impl std::fmt::Display for Skipped {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.first.display(), self.cause)?;
        if self.others > 0 {
            write!(f, " (and {} like it)", counted(self.others, "more file"))?;
        }
        Ok(())
    }
}

impl Scan {
    /// Reads files, and all that is in folders. `proceed` hears of its progress, and ends it by answering no.
    pub fn of(roots: &[PathBuf], mut proceed: impl FnMut(Progress) -> bool) -> Option<Self> {
        let roots: Vec<_> = roots.iter().map(|root| folder_for_project_file(root)).collect();
        let mut scan = Self { roots: roots.clone(), ..Self::default() };
        let mut candidates = Vec::new();
        for root in &roots {
            for file in files_in(root, &[]) {
                match file {
                    Ok(file) if file == *root || reader_for(&file).is_some() => candidates.push(file),
                    Ok(_) => {}
                    Err(error) => scan.skip_unlisted(root, &error),
                }
                if !proceed(Progress::Listing { found: candidates.len() }) {
                    return None;
                }
            }
        }
        candidates.sort_unstable_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
        candidates.dedup();
        for (done, file) in candidates.iter().enumerate() {
            if !proceed(Progress::Reading { done, total: candidates.len() }) {
                return None;
            }
            match read(file) {
                Ok(animations) => scan.animations.extend(animations),
                Err(cause) if cause.is_of_other_asset() && !scan.was_named(file) => {}
                Err(cause) => scan.skip(file, cause),
            }
        }
        scan.body = scan.find_body(&candidates);
        scan.skipped.retain(|skipped| Some(&skipped.first) != scan.body.as_ref());
        Some(scan)
    }

    /// Looks among the models that lie nearest to the first clip with no mesh.
    fn find_body(&self, files: &[PathBuf]) -> Option<PathBuf> {
        const MOST_TRIED: usize = 32;
        let motions = || self.animations.iter().filter_map(|animation| animation.motion.as_ref());
        let bare: BTreeSet<_> = motions().filter(|motion| !motion.has_mesh).map(|motion| &motion.model).collect();
        let first = bare.first()?;
        let mut models: Vec<_> = files.iter().filter(|file| Models::is_model(file) && !bare.contains(file)).collect();
        let shared_folders =
            |file: &Path| file.iter().zip(first.iter()).take_while(|(one, other)| one == other).count();
        models.sort_by_key(|file| std::cmp::Reverse(shared_folders(file)));
        models.into_iter().take(MOST_TRIED).find(|file| Takes::read(file).is_ok_and(|model| model.has_skin)).cloned()
    }

    /// Whether a file was asked for by itself, and not found in a folder.
    pub fn was_named(&self, file: &Path) -> bool {
        self.roots.iter().any(|root| root == file)
    }

    fn skip_unlisted(&mut self, root: &Path, error: &walkdir::Error) {
        let cause = match error.io_error() {
            Some(error) if error.kind() != std::io::ErrorKind::NotFound => error.to_string(),
            _ => "there is no such file or folder".into(),
        };
        self.skip(error.path().unwrap_or(root), ReadError::Other(cause));
    }

    /// A game may have thousands of files with one fault, so past a few they are only counted.
    fn skip(&mut self, file: &Path, cause: ReadError) {
        const LISTED_OF_A_KIND: usize = 5;
        let is_alike = |skipped: &&mut Skipped| match (&skipped.cause, &cause) {
            (ReadError::Redirector(_), ReadError::Redirector(_)) => true,
            (known, cause) => known == cause,
        };
        match self.skipped.iter_mut().filter(is_alike).nth(LISTED_OF_A_KIND - 1) {
            Some(last) => last.others += 1,
            None => self.skipped.push(Skipped { cause, first: file.into(), others: 0 }),
        }
    }
}
