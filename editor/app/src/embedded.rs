//! The files that are built into the program.

use std::path::Path;

use anyhow::Context;
use combowright_project::Project;
use combowright_project::storage::{Change, Folder, RealDisk, commit};
use include_dir::{Dir, File};

/// These are the icons and the sample projects that are built into the program.
#[derive(Clone, Copy)]
pub struct Embedded {
    pub icons: &'static Dir<'static>,
    pub samples: &'static Dir<'static>,
}

impl Embedded {
    pub fn sample_names(self) -> Vec<&'static str> {
        self.samples.dirs().filter_map(|sample| sample.path().to_str()).collect()
    }

    pub fn sample(self, name: &str) -> Option<Project> {
        Some(Folder::of_files(self.sample_files(name)?).project)
    }

    /// Copies a sample, with its models and its game's files, into a folder that is empty or not there.
    pub fn create_sample(self, name: &str, folder: &Path) -> anyhow::Result<()> {
        let files = self.sample_files(name).with_context(|| {
            format!("there is no sample \"{name}\"; the samples are {}", self.sample_names().join(", "))
        })?;
        let others = files.iter().filter(|(path, _)| path.starts_with("models") || path.starts_with("game"));
        let others: Vec<_> = others.map(|&(path, bytes)| Change::Write(path.into(), bytes.into())).collect();
        Folder::create(folder, &Folder::of_files(files).project)?;
        Ok(commit(&RealDisk, folder, &others)?)
    }

    /// Lists a sample's files, each with its path inside the sample.
    fn sample_files(self, name: &str) -> Option<Vec<(&'static Path, &'static [u8])>> {
        fn files(dir: &'static Dir<'static>) -> Vec<&'static File<'static>> {
            dir.files().chain(dir.dirs().flat_map(files)).collect()
        }
        let sample = self.samples.dirs().find(|sample| sample.path().as_os_str() == name)?;
        let inside =
            |file: &'static File<'static>| Some((file.path().strip_prefix(sample.path()).ok()?, file.contents()));
        Some(files(sample).into_iter().filter_map(inside).collect())
    }
}
