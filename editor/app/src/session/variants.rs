//! Telling the designer which variants an edit to their base has reached.

use combowright_project::editing::variants::Followers;
use combowright_project::{Key, Project};

use super::Session;
use crate::state::Command;
use crate::wording::listed;

impl Session {
    pub(super) fn report_followers(&self, before: &Project) -> Option<Command> {
        let Followers { following, overriding } = Followers::of_edit(before, self.workspace.project());
        let sentence = |keys: &[Key], one: &str, several: &str| {
            let names = listed(keys.iter().map(|key| &key.id));
            (!keys.is_empty()).then(|| format!("{names} {}.", if keys.len() == 1 { one } else { several }))
        };
        let sentences =
            [sentence(&following, "follows", "follow"), sentence(&overriding, "overrides it", "override it")];
        let sentences: Vec<_> = sentences.into_iter().flatten().collect();
        (!sentences.is_empty()).then(|| Command::ShowNotice(format!("Variants: {}", sentences.join(" "))))
    }
}
