//! The first times typed for a move with no phases. They say where things fall in its montage, which keeps its length.

use combowright_runtime::Time;
use combowright_runtime::assets::Ability;

use super::{Column, Move};
use crate::editing::starters;
use crate::{Edit, Project};

impl Move {
    pub(super) fn is_being_laid_out(&self, ability: &Ability, column: &Column) -> bool {
        self.lacks_phase(column) || self.places_hit(ability, column)
    }

    /// The Startup of a clip as it comes from an import. Phases made from that alone would have a guessed Active, and correcting that
    /// would ripple the clip's length away.
    fn places_hit(&self, ability: &Ability, column: &Column) -> bool {
        *column == Column::Startup
            && self.phases.is_none()
            && ability.montage.clip.is_some()
            && ability.combo.defaults.is_empty()
    }

    /// None if it does not fit.
    pub(super) fn lay_out(&self, project: &Project, ability: &Ability, column: &Column, lasts: Time) -> Option<Edit> {
        if self.places_hit(ability, column) {
            return self.land_first_hit(ability, lasts);
        }
        let [_, start, end, length] = starters::phases(project, &self.key.id);
        let (start, end) = match column {
            Column::Startup => (lasts, (lasts + (end - start)).min(length)),
            Column::Active => (start, start + lasts),
            _ => (start.min(length - lasts), length - lasts),
        };
        let boundaries = [start, start, end, length];
        (Time::ZERO <= start && boundaries.is_sorted())
            .then(|| Edit::Set(self.key.at("phases"), starters::phases_json(boundaries)))
    }

    fn land_first_hit(&self, ability: &Ability, at: Time) -> Option<Edit> {
        let hits = self.key.at("hits");
        let length = ability.montage.length;
        let Some(first) = ability.hits.iter().map(|hit| hit.at).min() else {
            return (at <= length).then(|| Edit::Push(hits, starters::hit(at)));
        };
        let by = at - first;
        let moved = ability.hits.iter().enumerate().flat_map(|(index, hit)| {
            [
                Edit::set(hits.at(index).at("at"), hit.at + by),
                Edit::set(hits.at(index).at("until"), hit.until.map(|until| until + by)),
            ]
        });
        ability.hits.iter().all(|hit| hit.until.unwrap_or(hit.at) + by <= length).then(|| moved.collect())
    }
}
