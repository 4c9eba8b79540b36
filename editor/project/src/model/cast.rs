//! Which model a character is shown on, and how that model stands in a clip from any file.

use std::sync::Arc;

use combowright_runtime::Time;
use combowright_runtime::assets::{Character, Clip};

use super::{Model, Models, Pose};
use crate::Project;

/// The model on which a character's clips are shown.
#[derive(Clone)]
pub struct Body {
    /// As assets name it.
    pub file: String,
    pub model: Arc<Model>,
}

/// Every clip that a project names: those of its abilities, and then those of its wind-ups.
pub fn clips_named(project: &Project) -> impl Iterator<Item = &Clip> {
    let of_abilities = project.abilities().filter_map(|(_, ability)| ability.montage.clip.as_ref());
    let charges = project.weapons().flat_map(|(_, weapon)| weapon.charge.values());
    of_abilities.chain(charges.filter_map(|charge| charge.wind_up.clip.as_ref()))
}

impl Models {
    /// The body for a character while it plays a clip. It is the character's own model, or else the clip's. A clip
    /// with no mesh borrows one: from the character's other clips, the project's, or a file in the project's folder.
    pub fn body(&self, project: &Project, character: Option<&Character>, clip: Option<&Clip>) -> Result<Body, String> {
        let open = |file: &str| match self.get(file) {
            Ok(model) => Ok(Body { file: file.into(), model }),
            Err(_) if file.is_empty() => Err("Choose the clip's model to see it here.".to_owned()),
            Err(cause) => Err(format!("{file} is not shown: {cause}.")),
        };
        if let Some(character) = character.filter(|character| !character.model.is_empty()) {
            return open(&character.model);
        }
        let abilities = character.into_iter().flat_map(|character| &character.abilities);
        let own_clips = abilities.filter_map(|entry| project.ability(&entry.ability)?.montage.clip.as_ref());
        let files = clip.into_iter().chain(own_clips).chain(clips_named(project)).map(|clip| clip.file.as_str());
        let mut files = files.filter(|file| !file.is_empty());
        let first = open(files.next().unwrap_or_default())?;
        if first.model.has_mesh() {
            return Ok(first);
        }
        let in_folder = self.in_project();
        let of_characters = project.characters().map(|(_, character)| character.model.as_str());
        let others = of_characters.chain(files).chain(in_folder.iter().map(String::as_str));
        let fits = |body: &Body| body.model.has_mesh() && body.model.shares_bones_with(&first.model);
        let borrowed = others.filter_map(|file| open(file).ok()).find(fits);
        Ok(borrowed.unwrap_or(first))
    }
}

impl Body {
    /// Its pose at a time of a clip, which may be in another file. None if there is no such clip.
    pub fn pose(&self, models: &Models, clip: &Clip, time: Time) -> Option<Pose> {
        let source = models.get(&clip.file).ok()?;
        let pose = source.pose(Some(source.clip(&clip.name)?), clip.start + time);
        Some(if Arc::ptr_eq(&source, &self.model) { pose } else { self.model.pose_like(&source, &pose) })
    }

    /// Its pose between abilities: in its own idle clip, or else in one that an ability has from a file with no mesh.
    pub fn idle_pose(&self, models: &Models, project: &Project, time: Time) -> Pose {
        let looped = |length: Time| Time::from_flicks(time.flicks().checked_rem(length.flicks()).unwrap_or(0));
        if let Some(idle) = self.model.idle() {
            return self.model.pose(Some(idle), looped(idle.length));
        }
        let mut idles = project.abilities().filter(|(key, _)| key.id.to_lowercase().contains("idle"));
        let borrowed = idles.find_map(|(_, ability)| {
            let clip = ability.montage.clip.as_ref()?;
            models.get(&clip.file).ok().filter(|source| !source.has_mesh())?;
            self.pose(models, clip, looped(ability.montage.length))
        });
        borrowed.unwrap_or_else(|| self.model.pose(None, Time::ZERO))
    }
}
