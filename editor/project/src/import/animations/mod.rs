//! Abilities and combos from a game's own animations, and keeping the two in step.
//!
//! A [`Scan`] holds what was read. `roles` says what its notifies mean, `attacks` and `sections` say which abilities
//! its clips are, and `timings` gives their values. `abilities` and `combos` turn those into edits. Later on, `merge`
//! compares an ability with its animation, and `sync` does that for a whole project.

mod abilities;
mod attacks;
mod combos;
mod followers;
mod merge;
mod merge_edit;
mod proposals;
mod roles;
mod sections;
mod series;
pub mod sync;
mod timings;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use combowright_runtime::Time;

pub use self::attacks::Attack;
use self::attacks::Namer;
pub use self::combos::FirstLook;
use self::followers::Followers;
pub use self::merge::{Change, Figure, Merge, Side, State, Subject};
pub use self::proposals::{NotifyKind, notify_kinds};
pub use self::roles::{Mapping, Role};
pub use self::series::AttackString;
pub use self::timings::{Mark, Span, Timings};
use super::{Effect, Plan};
use crate::editing::starters::steps_playing;
use crate::engines::Scan;
use crate::schema::NameKind;
use crate::wording::{counted, nearest, same_tag};
use crate::{AssetKind, Edit, Project, Workspace};

/// What the designer has decided about an import.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    /// These come before the roles that the project has saved.
    pub roles: Mapping,
    /// Whether the proposals are on screen, so that a notify with no other role may take its own.
    pub accepts_proposals: bool,
    /// The clips that were ticked or unticked, by their indices in the scan.
    pub clips: BTreeMap<usize, bool>,
    /// The strings that were ticked or unticked, by their first abilities' ids.
    pub strings: BTreeMap<String, bool>,
    /// Whether to make a character though the project has one.
    pub wants_character: bool,
}

/// What importing a scan would do.
pub struct AnimationImport {
    pub plan: Plan,
    /// Every role that is in force.
    pub mapping: Mapping,
    /// For each clip of the scan, why it is left out if it is.
    pub left_out: Vec<Option<&'static str>>,
    /// In the order of their clips.
    pub attacks: Vec<Attack>,
    /// The strings on offer.
    pub strings: Vec<AttackString>,
    /// The notifies of the imported clips that have no role.
    pub unmapped: Vec<NotifyKind>,
    pub first_look: FirstLook,
}

/// The plan so far, and the project as it leaves it.
struct Draft<'a> {
    workspace: &'a Workspace,
    scan: &'a Scan,
    project: Project,
    plan: Plan,
    /// The game's folder, for each folder of animations that has been met.
    games: BTreeMap<PathBuf, PathBuf>,
}

fn joined<const N: usize>(mappings: [&Mapping; N]) -> Mapping {
    Mapping(mappings.into_iter().flat_map(|mapping| mapping.0.clone()).collect())
}

/// As in "a, b and 12 more".
fn first_few(names: &[&str]) -> String {
    const MOST_NAMED: usize = 8;
    match names.split_at_checked(MOST_NAMED) {
        Some((named, others)) if !others.is_empty() => format!("{} and {} more", named.join(", "), others.len()),
        _ => names.join(", "),
    }
}

/// Plans to import the animations of a scan.
pub fn plan(workspace: &Workspace, scan: &Scan, choices: &Choices) -> Result<AnimationImport, String> {
    let project = workspace.project();
    let kinds = notify_kinds(scan);
    let saved = Mapping::of(project);
    let decided = joined([&saved, &choices.roles]);
    // On screen, choosing one row's role leaves the proposals of the other rows as they are.
    let proposals = proposals::proposals(&kinds, if choices.accepts_proposals { &saved } else { &decided });
    let likely = joined([&proposals, &decided]);
    let mapping = if choices.accepts_proposals { likely.clone() } else { decided };
    let followers = Followers::new(workspace, scan);
    let left_out = left_out(scan, choices, attacks::reasons_to_leave_out(scan, &likely, &followers));

    let mut draft = Draft { workspace, scan, project: project.clone(), plan: Plan::default(), games: BTreeMap::new() };
    draft.report_reading(&left_out, &kinds, &choices.roles);
    let taken = || (0..left_out.len()).filter(|&index| left_out[index].is_none());
    let notifies = || taken().flat_map(|index| &scan.animations[index].notifies);
    let used_keys: BTreeSet<_> = notifies().flat_map(roles::keys_of).collect();
    let mut to_save = mapping.clone();
    to_save.0.retain(|key, _| used_keys.contains(key) || choices.roles.0.contains_key(key));
    draft.save_roles(&to_save)?;

    let mut namer = Namer::new(project, AssetKind::Ability);
    let mut attacks = Vec::new();
    for index in taken() {
        let (own, other_sections) = attacks::attacks_of(scan, index, &mapping, &followers, &mut namer);
        for attack in &own {
            draft.put_ability(attack)?;
        }
        draft.report_clip(index, &other_sections);
        attacks.extend(own);
    }
    let strings = strings_on_offer(project, scan, &attacks, choices);
    let first_look = draft.put_combos(&attacks, &strings, choices.wants_character)?;
    let labels: BTreeSet<_> =
        notifies().filter(|notify| mapping.role_of(notify).is_none()).map(|notify| notify.label()).collect();
    let unmapped = kinds.into_iter().filter(|kind| labels.contains(&kind.label)).collect();
    Ok(AnimationImport { plan: draft.plan, mapping, left_out, attacks, strings, unmapped, first_look })
}

fn left_out(scan: &Scan, choices: &Choices, usual: Vec<Option<&'static str>>) -> Vec<Option<&'static str>> {
    let reason = |(index, usual): (usize, Option<&'static str>)| match choices.clips.get(&index) {
        _ if scan.animations[index].length < Time::from_millis(1) => Some("it has no length"),
        Some(true) => None,
        Some(false) => usual.or(Some("it is not ticked")),
        None => usual,
    };
    usual.into_iter().enumerate().map(reason).collect()
}

/// The strings of which no combo plays any attack yet. One with no new ability was declined before, or since removed.
fn strings_on_offer(project: &Project, scan: &Scan, attacks: &[Attack], choices: &Choices) -> Vec<AttackString> {
    let is_in_combo = |attack: &Attack| {
        project.ability(&attack.key.id).is_some_and(|ability| {
            !ability.combo.defaults.is_empty() || steps_playing(project, &attack.key.id).next().is_some()
        })
    };
    let mut strings = series::strings(scan, attacks);
    strings.retain(|string| !string.attacks.iter().any(|&index| is_in_combo(&attacks[index])));
    for string in &mut strings {
        let is_new = string.attacks.iter().any(|&index| attacks[index].is_new);
        let choice = choices.strings.get(&*attacks[string.attacks[0]].key.id);
        string.is_chosen = choice.copied().unwrap_or(string.is_chosen && is_new);
    }
    strings
}

impl Draft<'_> {
    fn apply(&mut self, edit: Edit) -> Result<(), String> {
        let edited = self.project.edited(&edit).map_err(|refusal| refusal.0)?;
        if !edited.differences(&self.project).is_empty() {
            self.project = edited;
            self.plan.edits.push(edit);
        }
        Ok(())
    }

    /// Says what could not be read, what is left out, and which of the given roles are for no notify.
    fn report_reading(&mut self, left_out: &[Option<&str>], kinds: &[NotifyKind], given: &Mapping) {
        let scan = self.scan;
        let files: BTreeSet<_> = scan.animations.iter().map(|animation| &animation.file).collect();
        let mut notes = vec![format!("{} in {}", counted(scan.animations.len(), "clip"), counted(files.len(), "file"))];
        let keys: BTreeSet<_> = kinds.iter().flat_map(|kind| roles::keys_of(&kind.example)).collect();
        for key in given.0.keys().filter(|key| !keys.contains(*key)) {
            let hint = nearest(key, keys.iter().map(String::as_str)).map(|near| format!(" The nearest is {near}."));
            notes.push(format!("No notify here is named {key}.{}", hint.unwrap_or_default()));
        }
        self.plan.open_with(notes);
        for skipped in &scan.skipped {
            self.plan.say(Effect::Skipped, skipped.to_string());
        }
        let mut by_reason = BTreeMap::<_, Vec<_>>::new();
        for (animation, reason) in scan.animations.iter().zip(left_out) {
            if let Some(reason) = reason {
                by_reason.entry(reason).or_default().push(animation.name.as_str());
            }
        }
        for (reason, names) in by_reason {
            self.plan.say(Effect::Skipped, format!("as {reason}: {}", first_few(&names)));
        }
    }

    fn report_clip(&mut self, index: usize, other_sections: &[String]) {
        let animation = &self.scan.animations[index];
        for section in other_sections {
            self.plan.say(Effect::Skipped, format!("{}, section {section}: it is no attack", animation.name));
        }
        for remark in &animation.remarks {
            self.plan.say(Effect::Note, format!("{}: {remark}.", animation.name));
        }
        if animation.rate_scale <= 0.0 {
            let remark = "its rate scale is not above zero, and an ability can only play forwards";
            self.plan.say(Effect::Note, format!("{}: {remark}.", animation.name));
        }
    }

    /// Also declares the tags that the roles give.
    fn save_roles(&mut self, roles: &Mapping) -> Result<(), String> {
        let edits = roles.edits(&self.project);
        if !edits.is_empty() {
            self.plan.say(Effect::Changed, format!("the settings: {}", counted(edits.len(), "notify role")));
            self.apply(Edit::Many(edits))?;
        }
        for tag in roles.0.values().filter_map(Role::tag) {
            if !self.project.settings().tags.iter().any(|declared| same_tag(&declared.tag, tag)) {
                self.plan.say(Effect::Added, format!("the tag {tag}"));
                self.apply(self.project.declaration(NameKind::Tag, tag).into_iter().collect())?;
            }
        }
        Ok(())
    }
}
