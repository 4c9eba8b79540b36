//! Files that are dropped on the window. Each waits for its turn, since one dialog is open at a time.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use combowright_project::model::Models;
use combowright_project::wording::counted;
use combowright_project::{SETTINGS_FILE, engines};

use crate::state::{Command, DialogRequest, Leave};

/// The dropped files that have not been offered yet.
#[derive(Default)]
pub struct DroppedFiles(VecDeque<PathBuf>);

fn is_project(path: &Path) -> bool {
    path.ends_with(SETTINGS_FILE) || path.join(SETTINGS_FILE).is_file()
}

/// Whether a file is a buffer or a texture, which a model beside it reads by itself.
fn is_model_data(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["bin", "png", "jpg", "jpeg", "webp", "ktx2"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Whether a file or a folder may hold a game's animations. A folder of Unreal's settings holds only tags.
fn may_hold_animations(path: &Path) -> bool {
    let is_config =
        || path.ends_with("Config") || path.ends_with("Tags") || path.join("DefaultGameplayTags.ini").is_file();
    if path.is_dir() { !is_project(path) && !is_config() } else { engines::may_hold_animations(path) }
}

impl DroppedFiles {
    /// Takes out all that may hold animations, since one dialog imports them together.
    pub fn take_animations(&mut self) -> Vec<PathBuf> {
        let (animations, others): (VecDeque<_>, _) = self.0.drain(..).partition(|path| may_hold_animations(path));
        self.0 = others;
        animations.into()
    }

    /// The dialog for a file. A model that comes alone has one of its own, in which its many clips can be searched.
    fn dialog_for(&mut self, path: PathBuf) -> DialogRequest {
        if !may_hold_animations(&path) {
            return DialogRequest::Import(Some(path));
        }
        match self.take_animations() {
            others if others.is_empty() && Models::is_model(&path) => DialogRequest::Import(Some(path)),
            others => DialogRequest::Animations([vec![path], others].concat()),
        }
    }

    /// Takes in one drop. A project among the files goes first, so that the rest are imported into it.
    pub fn add(&mut self, paths: Vec<PathBuf>, commands: &mut Vec<Command>) {
        let has_model = paths.iter().any(|path| Models::is_model(path));
        let (projects, mut files): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| is_project(path));
        files.retain(|path| !(has_model && is_model_data(path)));
        let metas = files.iter().filter_map(|path| engines::meta_with_clips(path));
        let hidden_metas: Vec<_> = metas.filter(|meta| !files.contains(meta)).collect();
        files.extend(hidden_metas);
        let mut projects = projects.into_iter();
        self.0.extend(projects.next());
        self.0.extend(files);
        for other in projects {
            commands.push(Command::ShowError(format!(
                "One project is open at a time, so {} was not opened.",
                other.display()
            )));
        }
    }

    /// Opens or offers the next file. Says whether there was one.
    pub fn offer_next(&mut self, has_project: bool, commands: &mut Vec<Command>) -> bool {
        let Some(path) = self.0.pop_front() else { return false };
        if is_project(&path) {
            commands.push(Command::Leave(Leave::Open(path)));
        } else if has_project {
            commands.push(Command::OpenDialog(self.dialog_for(path)));
        } else {
            commands.push(Command::ShowError(format!("Make or open a project to import {} into.", path.display())));
        }
        true
    }

    /// What to say of the files that are still waiting.
    pub fn remark(&self) -> Option<String> {
        (!self.0.is_empty()).then(|| format!("{} will follow.", counted(self.0.len(), "more dropped file")))
    }
}
