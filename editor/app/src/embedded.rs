//! The files that are built into the program.

use combowright_project::Project;
use combowright_project::store::Folder;
use include_dir::{Dir, File};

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
        fn files(dir: &'static Dir<'static>) -> Vec<&'static File<'static>> {
            dir.files().chain(dir.dirs().flat_map(files)).collect()
        }
        let sample = self.samples.dirs().find(|sample| sample.path().as_os_str() == name)?;
        let files = files(sample)
            .into_iter()
            .filter_map(|file| Some((file.path().strip_prefix(sample.path()).ok()?, file.contents())));
        Some(Folder::of_files(files).project)
    }
}
