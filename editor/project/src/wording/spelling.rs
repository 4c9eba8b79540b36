//! Finding the name that a mistyped one most likely meant.

/// The least similarity, from 0 to 1, at which one name is offered for another.
const ALIKE: f64 = 0.6;
/// A list of up to this many names is searched whole.
const SHORT_LIST: usize = 48;
/// In a longer list, this many names are compared on each side of where the mistyped one would stand.
const NEIGHBOURS: usize = 5;

/// The candidate that a mistyped name most likely meant. It compares every one: see [`Spellings`] for many questions.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let spellings: Vec<_> = candidates.into_iter().map(Spelling::new).collect();
    most_alike(&Spelling::new(name), spellings.iter()).map(|found| found.name)
}

/// A list of names that answers in about the same time however long it is.
///
/// A slip leaves the start or the end of a name as it was. So the name that was meant is a near neighbour when the list
/// is sorted, either from the front or from the back.
pub struct Spellings<'a> {
    from_front: Vec<Spelling<'a>>,
    /// Places in `from_front`, sorted by the names read backwards.
    from_back: Vec<usize>,
}

/// A name that was probably meant.
#[derive(Clone, Copy)]
pub struct Suggestion<'a> {
    pub name: &'a str,
    /// How many letters would have to be added, removed, changed or swapped.
    pub slips: usize,
}

struct Spelling<'a> {
    name: &'a str,
    lower_case: String,
}

impl<'a> Spelling<'a> {
    fn new(name: &'a str) -> Self {
        Self { name, lower_case: name.to_lowercase() }
    }

    fn backwards(&self) -> impl Iterator<Item = u8> {
        self.lower_case.bytes().rev()
    }
}

impl<'a> Spellings<'a> {
    pub fn new(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut from_front: Vec<_> = names.into_iter().map(Spelling::new).collect();
        from_front.sort_by(|one, other| one.lower_case.cmp(&other.lower_case));
        let mut from_back: Vec<_> = (0..from_front.len()).collect();
        from_back.sort_by(|&one, &other| from_front[one].backwards().cmp(from_front[other].backwards()));
        Self { from_front, from_back }
    }

    pub fn nearest(&self, name: &str) -> Option<Suggestion<'a>> {
        let typed = Spelling::new(name);
        let count = self.from_front.len();
        if count <= SHORT_LIST {
            return most_alike(&typed, self.from_front.iter());
        }
        let around = |place: usize| place.saturating_sub(NEIGHBOURS)..count.min(place + NEIGHBOURS);
        let front = self.from_front.partition_point(|known| known.lower_case < typed.lower_case);
        let back = self.from_back.partition_point(|&known| self.from_front[known].backwards().lt(typed.backwards()));
        let neighbours = around(front).chain(self.from_back[around(back)].iter().copied());
        most_alike(&typed, neighbours.map(|place| &self.from_front[place]))
    }
}

/// The most similar candidate, and of equals the first.
fn most_alike<'a: 's, 's>(
    typed: &Spelling<'_>,
    candidates: impl Iterator<Item = &'s Spelling<'a>>,
) -> Option<Suggestion<'a>> {
    let typed_length = typed.lower_case.chars().count();
    let mut best = None;
    let mut best_similarity = 0.0;
    for candidate in candidates {
        let length = candidate.lower_case.chars().count();
        let similarity = |slips: usize| 1.0 - slips as f64 / length.max(typed_length).max(1) as f64;
        if similarity(length.abs_diff(typed_length)) < ALIKE.max(best_similarity) {
            continue;
        }
        let slips = slips_between(&typed.lower_case, &candidate.lower_case);
        if similarity(slips) >= ALIKE && similarity(slips) > best_similarity {
            best = Some(Suggestion { name: candidate.name, slips });
            best_similarity = similarity(slips);
        }
    }
    best
}

/// The edit distance. Its cost grows with the product of the lengths, so what the two share at each end is cut first.
fn slips_between(one: &str, other: &str) -> usize {
    let shared_bytes = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs.take_while(|(left, right)| left == right).map(|(letter, _)| letter.len_utf8()).sum()
    };
    let start = shared_bytes(&mut one.chars().zip(other.chars()));
    let one = &one[start..];
    let other = &other[start..];
    let end = shared_bytes(&mut one.chars().rev().zip(other.chars().rev()));
    strsim::osa_distance(&one[..one.len() - end], &other[..other.len() - end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_anywhere_in_a_name_is_found_among_thousands() {
        let names: Vec<_> = (0..15_000).map(|index| format!("Game.Group{}.Tag{index}", index / 100)).collect();
        let spellings = Spellings::new(names.iter().map(String::as_str));

        for typed in ["Gmae.Group77.Tag7712", "Game.Grup77.Tag7712", "Game.Group77.Tg7712", "game.group77.tag7712x"] {
            let found = spellings.nearest(typed).map(|found| (found.name, found.slips));
            assert_eq!(found, Some(("Game.Group77.Tag7712", 1)), "{typed}");
        }
        assert!(spellings.nearest("Nothing.Like.It").is_none());
    }
}
