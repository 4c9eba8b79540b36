//! A project as it was at a git revision. It asks the user's own `git`, and changes nothing.

use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::{Folder, is_asset_file, portable, text};
use crate::{AssetKind, SETTINGS_FILE};

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("git is not installed, or is not on the PATH")]
    NoGit,
    #[error("git could not be run: {0}")]
    Io(#[from] io::Error),
    /// The text is git's own, and tells a folder that is in no repository from one that git distrusts.
    #[error("git cannot read the history of {}: {}", .0.display(), .1)]
    NoRepository(PathBuf, String),
    #[error("git has no revision \"{0}\"")]
    NoSuchRevision(String),
    #[error("the project was not there at \"{0}\": that revision has no {SETTINGS_FILE} in this folder")]
    NoProject(String),
    #[error("at \"{}\", {} is larger than the limit of 32 MiB", .1, portable(.0))]
    TooLarge(PathBuf, String),
    #[error("git failed: {0}")]
    Failed(String),
}

/// A commit that touched the project.
#[derive(Clone, Debug)]
pub struct Commit {
    pub id: String,
    /// "3 days ago".
    pub age: String,
    pub subject: String,
}

/// One file of a revision.
struct Blob {
    path: PathBuf,
    id: String,
    size: u64,
}

/// Runs git in a folder, and gives what it printed.
fn git(folder: &Path, arguments: &[&str], input: &str) -> Result<Vec<u8>, GitError> {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // The editor has no console, so Windows would open one for git.
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    let mut child = command.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => GitError::NoGit,
        _ => error.into(),
    })?;
    let stdin = child.stdin.take();
    // Git answers as it reads, so writing everything first could fill both pipes.
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        child.wait_with_output()
    })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let message = String::from_utf8_lossy(&output.stderr);
    Err(GitError::Failed(message.lines().next().unwrap_or_default().trim_start_matches("fatal: ").into()))
}

fn check_repository(root: &Path) -> Result<(), GitError> {
    match git(root, &["rev-parse", "--git-dir"], "") {
        Err(GitError::Failed(message)) => Err(GitError::NoRepository(root.into(), message)),
        other => other.map(drop),
    }
}

/// The latest commits that touched a project, newest first.
pub fn recent_commits(root: &Path, most: usize) -> Result<Vec<Commit>, GitError> {
    check_repository(root)?;
    let log =
        git(root, &["log", "--no-show-signature", "-n", &most.to_string(), "--format=%h%x00%ar%x00%s", "--", "."], "")?;
    let commit = |line: &str| {
        let mut fields = line.splitn(3, '\0').map(String::from);
        Some(Commit { id: fields.next()?, age: fields.next()?, subject: fields.next()? })
    };
    Ok(String::from_utf8_lossy(&log).lines().filter_map(commit).collect())
}

/// The project in the folder `root`, as a revision has it.
pub fn folder_at(root: &Path, revision: &str) -> Result<Folder, GitError> {
    check_repository(root)?;
    let blobs = list_blobs(root, &resolve(root, revision)?)?;
    if blobs.iter().all(|blob| blob.path != Path::new(SETTINGS_FILE)) {
        return Err(GitError::NoProject(revision.into()));
    }
    if let Some(blob) = blobs.iter().find(|blob| blob.size > text::LARGEST_FILE) {
        return Err(GitError::TooLarge(blob.path.clone(), revision.into()));
    }
    let ids: String = blobs.iter().map(|blob| format!("{}\n", blob.id)).collect();
    let contents = git(root, &["cat-file", "--batch"], &ids)?;
    // Each comes as a line about it, its bytes, and a line break.
    let mut rest = &contents[..];
    let mut files = Vec::new();
    for blob in &blobs {
        rest.skip_until(b'\n')?;
        let bytes = rest.split_off(..blob.size as usize);
        files.push((
            blob.path.as_path(),
            bytes.ok_or_else(|| GitError::Failed(format!("it lacks {}", portable(&blob.path))))?,
        ));
        rest.skip_until(b'\n')?;
    }
    Ok(Folder::of_files(files))
}

/// The id of the commit that a revision names. The name goes in as data, so git cannot take it for an option.
fn resolve(root: &Path, revision: &str) -> Result<String, GitError> {
    let no_such = || GitError::NoSuchRevision(revision.into());
    if revision.contains(['\n', '\0']) {
        return Err(no_such());
    }
    let answer = match git(root, &["cat-file", "--batch-check"], &format!("{revision}^{{commit}}\n")) {
        Err(GitError::Failed(_)) => return Err(no_such()),
        other => other?,
    };
    match String::from_utf8_lossy(&answer).split_whitespace().collect::<Vec<_>>()[..] {
        [id, "commit", _] if id.chars().all(|digit| digit.is_ascii_hexdigit()) => Ok(id.into()),
        _ => Err(no_such()),
    }
}

fn list_blobs(root: &Path, commit: &str) -> Result<Vec<Blob>, GitError> {
    let mut arguments = vec!["ls-tree", "-r", "-l", "-z", commit, "--", SETTINGS_FILE];
    arguments.extend(AssetKind::FOLDERS.map(AssetKind::folder));
    let blob = |entry: &str| {
        let (about, path) = entry.split_once('\t')?;
        let [_mode, "blob", id, size] = about.split_whitespace().collect::<Vec<_>>()[..] else { return None };
        Some(Blob { path: path.into(), id: id.into(), size: size.parse().ok()? })
            .filter(|blob| is_asset_file(&blob.path))
    };
    Ok(String::from_utf8_lossy(&git(root, &arguments, "")?).split('\0').filter_map(blob).collect())
}
