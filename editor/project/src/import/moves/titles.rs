//! What a column's title says: its role, its unit, and the attribute of a cost.

use heck::ToSnakeCase;

use super::notation::Unit;
use crate::import::table::normalised;
use crate::wording::capitalised;

/// What a column of a sheet holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Name,
    Startup,
    Active,
    Recovery,
    FirstActive,
    LastActive,
    Total,
    Damage,
    Poise,
    Cost,
    Cancel,
    CancelEnd,
    Input,
    Into,
}

/// The title that Unreal gives the column of its rows' names.
const UNREAL_ROW_NAMES: &str = "---";

impl Role {
    pub const ALL: [Self; 14] = [
        Self::Name,
        Self::Startup,
        Self::Active,
        Self::Recovery,
        Self::FirstActive,
        Self::LastActive,
        Self::Total,
        Self::Damage,
        Self::Poise,
        Self::Cost,
        Self::Cancel,
        Self::CancelEnd,
        Self::Input,
        Self::Into,
    ];

    /// Its name on the command line.
    pub fn word(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Startup => "startup",
            Self::Active => "active",
            Self::Recovery => "recovery",
            Self::FirstActive => "first-active",
            Self::LastActive => "last-active",
            Self::Total => "total",
            Self::Damage => "damage",
            Self::Poise => "poise",
            Self::Cost => "cost",
            Self::Cancel => "cancel",
            Self::CancelEnd => "cancel-end",
            Self::Input => "input",
            Self::Into => "cancels-into",
        }
    }

    /// Its usual titles from the likeliest, each with its words run together.
    fn usual_titles(self) -> &'static str {
        match self {
            Self::Name => {
                "rowname name move movename officialname ability abilityname attack attackname moves attacks command \
                 skill action technique displayname notation id moveid abilityid attackid"
            }
            Self::Startup => "startup windup anticipation impact",
            Self::Active => "active hitboxactive activehitbox activeon activewindow hitwindow",
            Self::Recovery => "recovery endlag endinglag recover",
            Self::FirstActive => {
                "firstactive first start activestart activefirst activefrom hitstart hitboxstart firsthit"
            }
            Self::LastActive => "lastactive last end activeend activelast activeto activeuntil hitend hitboxend",
            Self::Total => "total length duration animation anim montage totalanimation faf firstactionable",
            Self::Damage => "damage dmg totaldamage hitdamage attackdamage damageamount",
            Self::Poise => "poise poisedamage poisedmg stagger",
            Self::Cost => "cost stamina mana",
            Self::Cancel => {
                "cancelwindow cancelstart cancelfrom cancel combowindow cancelopen cancelbegin combostart comboopen \
                 chainwindow chainstart"
            }
            Self::CancelEnd => "cancelend canceluntil cancelclose comboend comboclose chainend",
            Self::Input => "input button inputaction inputtag",
            Self::Into => {
                "cancelsinto cancelinto cancelsto into links linksto next followups followup chainsinto cancancelinto \
                 cancelableinto cancellableinto cancelto canceloptions canceltargets linksinto chainsto combosinto \
                 nextmove nextmoves nextattack nextattacks nextability nextcombo gatling gatlings gatlingoptions"
            }
        }
    }

    /// How likely a title is to mean this role, with 0 the likeliest.
    pub(super) fn rank(self, title: &Title) -> Option<usize> {
        let mut usual = self.usual_titles().split(' ');
        let whole = &title.spellings[0];
        match self {
            Self::Name if title.is_unreal_row_names => Some(0),
            Self::Cost if whole.ends_with("cost") => Some(0),
            _ if let Some(rank) = usual.position(|usual| title.is(usual)) => Some(rank + 1),
            Self::Name if whole.ends_with("name") && !whole.starts_with("char") && !whole.starts_with("fighter") => {
                Some(usize::MAX)
            }
            _ => None,
        }
    }

    pub(super) fn is_time(self) -> bool {
        !matches!(self, Self::Name | Self::Damage | Self::Poise | Self::Cost | Self::Input | Self::Into)
    }
}

/// A column's title, however its words are joined: `Startup frames`, `StartupFrames` or `startup_frames`.
pub(super) struct Title {
    /// Its words run together: all of them, and then with more and more of those left out that add nothing.
    spellings: Vec<String>,
    pub unit: Option<Unit>,
    is_unreal_row_names: bool,
}

impl Title {
    pub fn new(text: &str) -> Self {
        const FILLERS: [&[&str]; 2] =
            [&["time", "timing", "in", "of", "num", "number", "count", "base"], &["window", "duration", "length"]];
        let outside_brackets: Vec<_> = text.split(['(', ')', '[', ']']).step_by(2).collect();
        let snake_case = outside_brackets.join(" ").to_snake_case();
        let mut words: Vec<_> = snake_case.split('_').collect();
        let mut spellings = vec![words.concat()];
        words.retain(|word| Unit::named(word).is_none());
        for fillers in FILLERS {
            words.retain(|word| !fillers.contains(word));
            spellings.push(words.concat().trim_end_matches("frames").trim_end_matches("frame").into());
        }
        Self { spellings, unit: unit_in(text), is_unreal_row_names: text == UNREAL_ROW_NAMES }
    }

    fn is(&self, usual: &str) -> bool {
        self.spellings.iter().any(|spelling| spelling == usual)
    }

    /// Whether it gives the frame after a move's last, as Smash's tables do in place of a total.
    pub fn is_first_actionable_frame(&self) -> bool {
        self.is("faf") || self.is("firstactionable")
    }
}

/// Frames come first, since the "s" of "Frame(s)" is no unit.
fn unit_in(title: &str) -> Option<Unit> {
    let units: Vec<_> = title.to_snake_case().split('_').filter_map(Unit::named).collect();
    if units.contains(&Unit::Frames) { Some(Unit::Frames) } else { units.last().copied() }
}

/// Names what a cost takes from: "Mana cost" from Mana, "Cost (MP)" from MP, and plain "Cost" from Stamina.
pub(super) fn cost_attribute(title: &str) -> String {
    const NO_ATTRIBUTES: [&str; 5] = ["", "total", "base", "pts", "points"];
    let mut names = title.split(['(', ')', '[', ']']).map(without_cost);
    match names.find(|name| !NO_ATTRIBUTES.contains(&normalised(name).as_str())) {
        None => "Stamina".into(),
        // A title in capitals, and no abbreviation such as MP.
        Some(name) if name.len() > 3 && name == name.to_uppercase() => capitalised(&name.to_lowercase()),
        Some(name) => capitalised(name),
    }
}

fn without_cost(words: &str) -> &str {
    let words = words.trim();
    let stem = match words.split_at_checked(words.len().saturating_sub("cost".len())) {
        Some((stem, last)) if last.eq_ignore_ascii_case("cost") => stem,
        _ => words,
    };
    stem.trim_matches([' ', '_', '-', '.'])
}
