//! Which clips of a scan become abilities, and which abilities those are.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use combowright_runtime::Time;

use super::followers::Followers;
use super::proposals::Words;
use super::roles::{Mapping, Role};
use super::sections;
use super::timings::Timings;
use crate::engines::{Animation, AnimationKind, Scan};
use crate::import::as_id;
use crate::import::clips::shortened;
use crate::model::clip_title;
use crate::storage::resolved;
use crate::{AssetKind, Key, Project, free_name};

/// A clip, or one section of a montage, as an ability.
#[derive(Clone, Debug)]
pub struct Attack {
    pub key: Key,
    /// Whether the import makes the ability. If not, the ability is from this animation already.
    pub is_new: bool,
    /// An index into the scan's animations.
    pub animation: usize,
    /// Empty for the whole clip.
    pub section: String,
    /// Where it is on the clip's timeline.
    pub range: Range<Time>,
    pub timings: Timings,
}

/// A clip's name without its armature's. One that a model's `.meta` has left as `mixamo.com` is named after the model.
pub(super) fn short_name(animation: &Animation) -> String {
    let is_in_meta = animation.file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("meta"));
    if is_in_meta {
        return shortened(&clip_title(&animation.file.with_extension(""), &animation.name, 1), "");
    }
    shortened(&animation.name, "")
}

/// For each clip, why it is left out unless someone asks for it. `likely` has a role or a proposal for every notify.
pub(super) fn reasons_to_leave_out(scan: &Scan, likely: &Mapping, followers: &Followers) -> Vec<Option<&'static str>> {
    let has_role = |animation: &Animation| {
        animation.notifies.iter().any(|notify| likely.role_of(notify).is_some_and(|role| *role != Role::Ignore))
    };
    let is_a_game = scan.animations.iter().any(has_role);
    let drawn_on = |kind: AnimationKind| -> BTreeSet<PathBuf> {
        let animations = scan.animations.iter().filter(|animation| animation.kind == kind);
        animations.flat_map(|animation| &animation.depends_on).map(|path| resolved(path)).collect()
    };
    let (played, cut_up) = (drawn_on(AnimationKind::Montage), drawn_on(AnimationKind::Clip));
    let reason = |(index, animation): (usize, &Animation)| {
        let is_among = |files: &BTreeSet<PathBuf>| !files.is_empty() && files.contains(&resolved(&animation.file));
        match animation.kind {
            _ if !followers.of_clip(index).is_empty() => None,
            AnimationKind::Clip if animation.name == "RESET" => Some("it is Godot's pose at rest"),
            AnimationKind::Clip if is_among(&played) => Some("a montage plays it"),
            AnimationKind::Take if is_among(&cut_up) => Some("the model's .meta lists its clips"),
            AnimationKind::Take if scan.body.as_ref() == Some(&animation.file) && is_a_pose(animation) => {
                Some("it is only the character's pose")
            }
            AnimationKind::Montage => None,
            _ if Words::of(&short_name(animation)).name_an_attack() => None,
            _ if is_a_game && !scan.was_named(&animation.file) && !has_role(animation) => {
                Some("none of its notifies has a role")
            }
            _ => None,
        }
    };
    scan.animations.iter().enumerate().map(reason).collect()
}

fn is_a_pose(animation: &Animation) -> bool {
    animation.length < Time::from_millis(50)
}

/// Gives new assets of one kind ids that no other has, in any case.
pub(super) struct Namer {
    kind: AssetKind,
    /// In lower case.
    taken: BTreeSet<String>,
}

impl Namer {
    pub fn new(project: &Project, kind: AssetKind) -> Self {
        let keys = project.documents().map(|(key, _)| key).filter(|key| key.kind == kind);
        Self { kind, taken: keys.map(|key| key.id.to_lowercase()).collect() }
    }

    fn is_free(&self, name: &str) -> bool {
        !self.taken.contains(&as_id(name).to_lowercase())
    }

    pub fn take(&mut self, name: &str) -> Key {
        let id = free_name(&as_id(name), |id| self.taken.contains(&id.to_lowercase()));
        self.taken.insert(id.to_lowercase());
        self.kind.key(&id)
    }
}

/// What tells a clip from its namesakes: its file's name, or else its folder's.
fn qualifier(file: &Path, name: &str) -> String {
    let stem = file.file_prefix().unwrap_or_default().to_string_lossy();
    let folder = file.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    if stem.eq_ignore_ascii_case(name) { folder } else { stem }.into()
}

/// The attacks of one clip, and the names of its sections that are none.
pub(super) fn attacks_of(
    scan: &Scan,
    index: usize,
    mapping: &Mapping,
    followers: &Followers,
    namer: &mut Namer,
) -> (Vec<Attack>, Vec<String>) {
    let animation = &scan.animations[index];
    let followers = followers.of_clip(index);
    let attack = |key: Key, is_new: bool, section: &str, range: Range<Time>| Attack {
        key,
        is_new,
        animation: index,
        section: section.into(),
        timings: Timings::of(animation, range.clone(), mapping),
        range,
    };
    let mut attacks = Vec::new();
    for follower in followers {
        if let Some(range) = sections::range_of(animation, &follower.section, mapping) {
            attacks.push(attack(follower.key.clone(), false, &follower.section, range));
        }
    }
    let name = short_name(animation);
    let (mut parts, others): (Vec<_>, Vec<_>) =
        sections::parts(animation, mapping).into_iter().partition(|part| part.is_attack);
    if parts.len() < 2 {
        if attacks.is_empty() {
            let qualified = format!("{}_{name}", qualifier(&animation.file, &name));
            let key = namer.take(if namer.is_free(&name) || !namer.is_free(&qualified) { &name } else { &qualified });
            attacks.push(attack(key, true, "", Time::ZERO..animation.length));
        }
        return (attacks, Vec::new());
    }
    parts.retain(|part| followers.iter().all(|follower| !part.holds(&follower.section)));
    // Sections keep their own names, unless one of them is taken or says nothing.
    let stands_alone = |name: &str| namer.is_free(name) && name.starts_with(char::is_alphabetic) && name != "Default";
    let are_plain = parts.iter().all(|part| stands_alone(part.name));
    for part in parts {
        let key = namer.take(&if are_plain { part.name.into() } else { format!("{name}_{}", part.name) });
        attacks.push(attack(key, true, part.name, part.range));
    }
    attacks.sort_by_key(|attack| attack.range.start);
    (attacks, others.iter().map(|part| part.name.into()).collect())
}
