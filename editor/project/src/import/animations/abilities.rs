//! Making an ability from an attack, or bringing up to date the one that was made before.

use std::path::{Path, PathBuf};

use combowright_runtime::assets::Clip;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Draft;
use super::attacks::Attack;
use super::merge::{Figure, Merge, State};
use super::timings::{Span, Timings};
use crate::editing::starters::{self, phases_json};
use crate::engines::{Animation, AnimationKind, game_folder};
use crate::import::clips::travel_in_words;
use crate::import::{Effect, fit_to_clip};
use crate::storage::{portable, resolved};
use crate::wording::{counted, number};
use crate::{Edit, Timebase};

pub(super) fn hit_json(span: Span) -> Value {
    let mut hit = starters::hit(span.start);
    hit["until"] = json!(span.end);
    hit
}

/// As in "1.5 s at 1.2x, 1 hit at 35f–45f, window 49f–65f".
fn timings_in_words(timings: &Timings, timebase: Timebase) -> String {
    let rate = if timings.play_rate == 1.0 { String::new() } else { format!(" at {}x", number(timings.play_rate)) };
    let mut words = vec![format!("{}{rate}", timebase.words(timings.length))];
    let times: Vec<_> = timings.hits.iter().map(|hit| Figure::Span(hit.span).in_words(timebase)).collect();
    words.push(match times.len() {
        0 => "no hit".into(),
        count => format!("{} at {}", counted(count, "hit"), times.join(" and ")),
    });
    match [timings.open(), timings.close()].map(|time| time.map(|time| timebase.words(time))) {
        [Some(open), Some(close)] => words.push(format!("window {open}–{close}")),
        [Some(open), None] => words.push(format!("window from {open}")),
        [None, Some(close)] => words.push(format!("window until {close}")),
        [None, None] => {}
    }
    words.extend(timings.tags.keys().cloned());
    words.join(", ")
}

impl Draft<'_> {
    pub(super) fn put_ability(&mut self, attack: &Attack) -> Result<(), String> {
        let animation = &self.scan.animations[attack.animation];
        match animation.kind {
            _ if attack.is_new => self.create(attack, animation),
            AnimationKind::Take => self.refit(attack, animation),
            _ => self.update(attack, animation),
        }
    }

    /// The folder that stands for the game: the engine's project, or else the one that was imported.
    fn game_of(&mut self, file: &Path) -> PathBuf {
        let folder = file.parent().unwrap_or(file);
        let imported = || self.scan.roots.iter().map(|root| resolved(root)).find(|root| folder.starts_with(root));
        let find = || game_folder(folder).or_else(imported).unwrap_or_else(|| folder.into());
        self.games.entry(folder.into()).or_insert_with(find).clone()
    }

    /// A source's `folder` and `file`.
    fn location(&mut self, animation: &Animation) -> [String; 2] {
        let file = resolved(&animation.file);
        let game = self.game_of(&file);
        [self.workspace.models().name_of(&game), portable(file.strip_prefix(&game).unwrap_or(&file))]
    }

    fn clip_json(&self, attack: &Attack, animation: &Animation) -> Value {
        let Some(motion) = &animation.motion else { return Value::Null };
        let file = self.workspace.models().name_of(&motion.model);
        json!({ "file": file, "name": motion.take, "start": motion.start, "length": attack.timings.length })
    }

    fn create(&mut self, attack: &Attack, animation: &Animation) -> Result<(), String> {
        let timings = &attack.timings;
        let clip = self.clip_json(attack, animation);
        let travel = Clip::deserialize(&clip).map(|clip| self.workspace.models().travel_of(&clip, timings.length));
        let travel = travel.unwrap_or_default();
        let mut ability = json!({
            "montage": {
                "length": timings.length, "path": animation.engine_path, "clip": clip,
                "windows": timings.tags_json(),
            },
            "play_rate": timings.play_rate,
            "travel": travel,
            "hits": Vec::from_iter(timings.hits.iter().map(|hit| hit_json(hit.span))),
            "phases": phases_json(timings.phases().unwrap_or_default()),
            "combo": { "window": timings.window_json() },
        });
        // A take has only a length, which its clip follows.
        if animation.kind != AnimationKind::Take {
            let [folder, file] = self.location(animation);
            ability["montage"]["source"] = json!({
                "folder": folder, "file": file, "clip": animation.id, "section": attack.section,
                "taken": timings.taken_json(),
            });
        }
        if !attack.section.is_empty() {
            ability["custom"] = json!({ "section": attack.section });
        }
        let words = timings_in_words(timings, self.project.timebase());
        self.plan.say(Effect::Added, format!("{}: {words}{}", attack.key.id, travel_in_words(&travel)));
        self.apply(Edit::Create(attack.key.clone(), ability))
    }

    fn refit(&mut self, attack: &Attack, animation: &Animation) -> Result<(), String> {
        let key = &attack.key;
        let Some(montage) = self.project.ability(&key.id).map(|ability| ability.montage.clone()) else { return Ok(()) };
        let Some(clip) = &montage.clip else { return Ok(()) };
        if self.workspace.models().get(&clip.file).is_err() {
            let file = self.workspace.models().name_of(&animation.file);
            self.plan.say(Effect::Changed, format!("{}: its model is now {file}", key.id));
            self.apply(Edit::set(key.at("montage").at("clip").at("file"), file))?;
        }
        let (old, new) = (clip.length.unwrap_or(montage.length), attack.timings.length - clip.start);
        if !super::merge::is_near(old, new) && new > Default::default() {
            self.plan.say(
                Effect::Changed,
                format!(
                    "{}: from {} to {}",
                    key.id,
                    self.project.timebase().words(old),
                    self.project.timebase().words(new)
                ),
            );
            self.apply(fit_to_clip(&self.project, key, new))?;
        }
        Ok(())
    }

    /// Takes what has moved in the engine. Where both sides have changed, the project's value stays.
    fn update(&mut self, attack: &Attack, animation: &Animation) -> Result<(), String> {
        let key = &attack.key;
        self.relink(attack, animation)?;
        let Some(merge) = Merge::new(&self.project, key, &attack.timings) else { return Ok(()) };
        let timebase = self.project.timebase();
        for change in merge.changes() {
            let effect = if change.state() == State::Conflict { Effect::Skipped } else { Effect::Changed };
            self.plan.say(effect, format!("{}: {}", key.id, change.in_words(timebase)));
        }
        self.apply(merge.edit(&self.project, |_| None))
    }

    /// Points an ability whose animation has moved at its new place.
    fn relink(&mut self, attack: &Attack, animation: &Animation) -> Result<(), String> {
        let source = self.project.ability(&attack.key.id).and_then(|ability| ability.montage.source.as_ref());
        let followed = source.map(|source| resolved(&self.workspace.engine_files().path_of(source)));
        if followed.is_none_or(|followed| followed == resolved(&animation.file)) {
            return Ok(());
        }
        let montage = attack.key.at("montage");
        let [folder, file] = self.location(animation);
        self.plan.say(Effect::Changed, format!("{}: its source is now {folder}/{file}", attack.key.id));
        let mut edits = vec![
            Edit::set(montage.at("source").at("folder"), folder),
            Edit::set(montage.at("source").at("file"), file),
            Edit::set(montage.at("source").at("clip"), &animation.id),
        ];
        if !animation.engine_path.is_empty() {
            edits.push(Edit::set(montage.at("path"), &animation.engine_path));
        }
        if animation.motion.is_some() {
            edits.push(Edit::Set(montage.at("clip"), self.clip_json(attack, animation)));
        }
        self.apply(Edit::Many(edits))
    }
}
