//! What each notify means: its role, and the mapping from names to roles that a project keeps.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use combowright_runtime::assets::{NotifyMapping, NotifyRole};
use serde_json::json;

use crate::engines::{DETAIL_SEPARATOR, Notify};
use crate::{Edit, Key, Project, check_tag};

/// What a notify becomes in an ability.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    Hit,
    HitStart,
    HitEnd,
    Window,
    WindowOpen,
    WindowClose,
    Tag(String),
    Ignore,
}

impl Role {
    /// Every role but `Tag`.
    pub const PLAIN: [Self; 7] =
        [Self::Hit, Self::HitStart, Self::HitEnd, Self::Window, Self::WindowOpen, Self::WindowClose, Self::Ignore];

    /// None for a tag role whose tag has not been chosen.
    fn of(saved: &NotifyMapping) -> Option<Self> {
        match saved.role {
            NotifyRole::Tag => saved.tag.as_ref().filter(|tag| !tag.is_empty()).map(|tag| Self::Tag(tag.to_string())),
            role => Self::PLAIN.into_iter().find(|plain| plain.saved() == role),
        }
    }

    fn saved(&self) -> NotifyRole {
        match self {
            Self::Hit => NotifyRole::Hit,
            Self::HitStart => NotifyRole::HitStart,
            Self::HitEnd => NotifyRole::HitEnd,
            Self::Window => NotifyRole::Window,
            Self::WindowOpen => NotifyRole::WindowOpen,
            Self::WindowClose => NotifyRole::WindowClose,
            Self::Tag(_) => NotifyRole::Tag,
            Self::Ignore => NotifyRole::Ignore,
        }
    }

    pub fn tag(&self) -> Option<&str> {
        if let Self::Tag(tag) = self { Some(tag) } else { None }
    }
}

/// As the command line takes it.
impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Hit => "hit",
            Self::HitStart => "hit-start",
            Self::HitEnd => "hit-end",
            Self::Window => "window",
            Self::WindowOpen => "window-open",
            Self::WindowClose => "window-close",
            Self::Tag(tag) => return write!(f, "tag:{tag}"),
            Self::Ignore => "ignore",
        })
    }
}

impl FromStr for Role {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((word, tag)) = text.split_once(':')
            && word.trim().eq_ignore_ascii_case("tag")
        {
            check_tag(tag.trim()).map_err(|cause| format!("\"{tag}\" is not a tag. {cause}"))?;
            return Ok(Self::Tag(tag.trim().into()));
        }
        let word = text.trim().to_lowercase().replace('_', "-");
        Self::PLAIN
            .into_iter()
            .find(|role| role.to_string() == word)
            .ok_or_else(|| format!("the roles are {} and tag:TAG", Self::PLAIN.map(|role| role.to_string()).join(", ")))
    }
}

/// Roles by `NAME` or by `NAME:DETAIL`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mapping(pub BTreeMap<String, Role>);

/// The keys under which a notify may be mapped, from the most exact: with its whole detail, with one value of it, and
/// by its name alone.
pub(super) fn keys_of(notify: &Notify) -> impl Iterator<Item = String> {
    let values = notify.detail.split(DETAIL_SEPARATOR).filter(|value| !value.is_empty());
    let with_one_value = values.map(|value| format!("{}:{value}", notify.name));
    [notify.label()].into_iter().chain(with_one_value).chain([notify.name.clone()])
}

impl Mapping {
    /// The mapping that a project has saved.
    pub fn of(project: &Project) -> Self {
        let saved = project.settings().notifies.iter();
        Self(saved.filter_map(|saved| Some((saved.notify.clone(), Role::of(saved)?))).collect())
    }

    pub fn role_of(&self, notify: &Notify) -> Option<&Role> {
        keys_of(notify).find_map(|key| self.0.get(&key))
    }

    /// Saves it in a project, beside what that has for other notifies.
    pub(super) fn edits(&self, project: &Project) -> Vec<Edit> {
        let saved = &project.settings().notifies;
        let list = Key::settings().at("notifies");
        let mut edits = Vec::new();
        for (notify, role) in &self.0 {
            let entry = json!({ "notify": notify, "role": role.saved(), "tag": role.tag() });
            match saved.iter().rposition(|saved| saved.notify == *notify) {
                Some(index) if Role::of(&saved[index]).as_ref() == Some(role) => {}
                Some(index) => edits.push(Edit::Set(list.at(index), entry)),
                None => edits.push(Edit::Push(list.clone(), entry)),
            }
        }
        edits
    }
}
