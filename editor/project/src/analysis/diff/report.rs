//! Changes as lines of text or of Markdown, an asset at a time.

use super::{Change, Topic};
use crate::wording::{capitalised, counted, sentence_case};
use crate::{AssetKind, Key};

/// The most routes of one character that are spelt out. The longer ones mostly go on from these.
const MOST_ROUTES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Text,
    Markdown,
}

/// The changes of one asset.
#[derive(Clone, Copy)]
pub struct Group<'a> {
    pub key: &'a Key,
    pub changes: &'a [Change],
}

pub fn groups(changes: &[Change]) -> impl Iterator<Item = Group<'_>> {
    changes
        .chunk_by(|one, next| one.place.key == next.place.key)
        .map(|changes| Group { key: &changes[0].place.key, changes })
}

impl<'a> Group<'a> {
    /// "Slash" for an ability, and "Combo sword" for the rest.
    pub fn title(self) -> String {
        match self.key.kind {
            AssetKind::Settings => "Settings".into(),
            AssetKind::Ability => sentence_case(&self.key.id),
            kind => format!("{} {}", capitalised(kind.word()), self.key.id),
        }
    }

    /// The base from which a variant has every one of these changes, if there is one.
    pub fn inherited_from(self) -> Option<&'a Key> {
        let base = self.changes[0].inherited_from.as_ref();
        base.filter(|_| self.changes.iter().all(|change| change.inherited_from.as_ref() == base))
    }

    /// The changes that are spelt out, and a remark on the routes that are not.
    pub fn shown(self) -> (Vec<&'a Change>, Option<String>) {
        let mut shown = Vec::new();
        let mut left_out = Vec::new();
        for alike in self.changes.chunk_by(|one, next| one.what == next.what) {
            let most = if alike[0].topic == Topic::Route { MOST_ROUTES } else { usize::MAX };
            shown.extend(alike.iter().take(most));
            if alike.len() > most {
                let verb = if alike[0].from.is_null() { "appeared" } else { "died" };
                left_out.push(format!("{} {verb}", counted(alike.len() - most, "more route")));
            }
        }
        (shown, (!left_out.is_empty()).then(|| left_out.join(", and ")))
    }

    /// "Slash: startup 12 to 10 frames, damage 10 to 12". Several consequences have a line each.
    pub fn lines(self, style: Style) -> Vec<String> {
        let (shown, left_out) = self.shown();
        let base = self.inherited_from();
        let words = |change: &Change| match change.inherited_from.as_ref().filter(|_| base.is_none()) {
            Some(base) => format!("{} (from {})", change.words, base.id),
            None => change.words.clone(),
        };
        let parts: Vec<_> = shown.into_iter().map(words).chain(left_out).map(|words| escaped(&words, style)).collect();
        let from = base.map(|base| escaped(&format!(" (from {})", base.id), style)).unwrap_or_default();
        let (title, bullet) = match style {
            Style::Text => (format!("{}{from}:", escaped(&self.title(), style)), "  "),
            Style::Markdown => (format!("- **{}**{from}:", escaped(self.title().trim(), style)), "  - "),
        };
        if parts.len() == 1 || self.changes[0].topic == Topic::Edit {
            return vec![format!("{title} {}", parts.join(", "))];
        }
        [title].into_iter().chain(parts.iter().map(|part| format!("{bullet}{part}"))).collect()
    }
}

/// Users' text stays text: it has no line break or control code, and in Markdown no markup.
fn escaped(text: &str, style: Style) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        if style == Style::Markdown && "\\`*_[]<>|#~&@$!".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(if letter.is_control() { ' ' } else { letter });
    }
    escaped
}
