//! The mannequin's moves, each as three stances: wound up, striking, and followed through.

use combowright_runtime::assets::Ability;

/// In degrees: the spine's twist and lean; the sword arm's yaw and pitch, its elbow and its wrist; the stride; the
/// whole body's spin; a kick; a forward roll. Last, in centimetres, the height off the floor.
pub type Stance = [f32; 11];

type Move = [[i16; 11]; 3];

const GUARD: [i16; 11] = [-10, 4, 10, -60, 65, 35, 16, 0, 0, 0, 0];

/// Each with the words that give it to an ability whose id holds one. The first that fits counts.
#[rustfmt::skip]
const MOVES: [(&[&str], Move); 11] = [
    (&["great_hold"], [[-30, -8, 0, 95, 50, 30, 26, 0, 0, 0, 0], [-35, -12, 0, 100, 55, 30, 28, 0, 0, 0, 0], [-30, -8, 0, 95, 50, 30, 26, 0, 0, 0, 0]]),
    (&["stab", "thrust", "lunge", "jab", "palm", "punch", "riposte", "bolt", "drain", "grab", "pommel", "tackle", "dash"],
        [[-45, -4, 40, -105, 105, 0, 18, 0, 0, 0, 0], [35, 16, -35, 12, 4, 0, 42, 0, 0, 0, 0], [40, 20, -40, 14, 0, 0, 45, 0, 0, 0, 0]]),
    (&["dodge"], [[0, 45, 10, -50, 70, 20, 35, 0, 0, 40, -15], [0, 60, -30, -50, 80, 20, 10, 0, 0, 190, -45], [0, 30, 10, -50, 70, 30, 40, 0, 0, 360, 0]]),
    (&["jump"], [[0, 20, 0, -90, 40, 30, 42, 0, 0, 0, 0], [0, -5, -20, 10, 40, 30, 10, 0, 50, 0, 45], [0, 15, 0, -50, 50, 30, 36, 0, 0, 0, 0]]),
    (&["kick"], [[-10, 8, -30, -70, 60, 35, 14, 0, 40, 0, 0], [-15, -22, -50, -80, 50, 35, 6, 0, 150, 0, 0], [-10, -10, -30, -70, 60, 35, 10, 0, 70, 0, 0]]),
    (&["parry", "roar", "guard"], [[10, -6, 35, -25, 60, 55, 24, 0, 0, 0, 0], [15, -10, 35, -5, 55, 50, 28, 0, 0, 0, 0], [10, -4, 30, -25, 60, 50, 24, 0, 0, 0, 0]]),
    (&["wheel", "sweep"], [[-50, 8, -40, -5, 15, 5, 30, -20, 0, 0, 0], [0, 10, -10, 0, 5, 0, 28, 360, 0, 0, 0], [45, 12, 35, -15, 10, 0, 32, 360, 0, 0, 0]]),
    (&["rising", "launcher"], [[-35, 24, 0, -85, 5, -15, 40, 0, 0, 0, 0], [0, 4, 5, 5, 5, 5, 30, 0, 0, 0, 0], [25, -14, 0, 80, 15, 20, 16, 0, 0, 0, 6]]),
    (&["chop", "smash", "cleave", "crush", "sunder", "overhead", "pound", "slam", "split", "great", "final", "finish"],
        [[-25, -14, 15, 105, 45, 30, 18, 0, 0, 0, 0], [10, 16, 0, 20, 4, 0, 38, 0, 0, 0, 0], [18, 30, 0, -8, 0, -8, 44, 0, 0, 0, 0]]),
    (&["back", "return", "combo", "parting"], [[50, 6, 65, 5, 30, 20, 22, 0, 0, 0, 0], [0, 10, 0, 8, 4, 0, 34, 0, 0, 0, 0], [-40, 6, -50, 22, 10, 10, 32, 0, 0, 0, 0]]),
    (&[""], [[-50, -4, -50, 30, 35, 25, 18, 0, 0, 0, 0], [0, 10, 0, 4, 4, 0, 34, 0, 0, 0, 0], [45, 16, 50, -14, 8, 0, 36, 0, 0, 0, 0]]),
];

pub fn idle() -> Vec<(f32, Stance)> {
    let breath = std::array::from_fn(|index| GUARD[index] + [0, 2, 0, 2, 0, 0, 2, 0, 0, 0, 0][index]);
    eased(&[(0.0, GUARD), (1.0, breath), (2.0, GUARD)])
}

pub fn of(id: &str, ability: &Ability) -> Vec<(f32, Stance)> {
    let [wound, striking, through] =
        MOVES.iter().find(|(words, _)| words.iter().any(|word| id.contains(word))).map_or([GUARD; 3], |found| found.1);
    let length = ability.montage.length.seconds() as f32;
    let mut hits: Vec<_> = ability.hits.iter().map(|hit| hit.at.seconds() as f32).collect();
    let swing = if hits.is_empty() { length * 0.3 } else { 0.12_f32.max(f32::from(striking[7] - wound[7]) / 1500.0) };
    hits.extend(hits.is_empty().then_some(length * 0.45));
    let last = hits[hits.len() - 1];
    let mut keys = vec![(0.0, GUARD), ((hits[0] - swing).max(hits[0] * 0.4), wound)];
    for (index, &hit) in hits.iter().enumerate() {
        // A flurry goes to and fro.
        let end = hits.get(index + 1).map_or((hit + swing).min(hit.midpoint(length)), |&next| hit.midpoint(next));
        keys.extend([(hit, striking), (end, if index % 2 == 0 { through } else { wound })]);
    }
    let held = keys[keys.len() - 1];
    let mut end = GUARD;
    end[7] = held.1[7];
    end[9] = held.1[9];
    keys.extend([(held.0.max(last.midpoint(length) - 0.05).midpoint(length).min(held.0 + 0.2), held.1), (length, end)]);
    eased(&keys)
}

/// Adds stances between the keys, so that a wide turn goes the way that it was meant to.
fn eased(keys: &[(f32, [i16; 11])]) -> Vec<(f32, Stance)> {
    let mut all = vec![(0.0, keys[0].1.map(f32::from))];
    for &[(start, from), (end, to)] in keys.array_windows() {
        let parts = 1 + (0..from.len()).map(|index| (to[index] - from[index]).abs() / 70).fold(0, i16::max);
        all.extend((1..=parts).map(|part| f32::from(part) / f32::from(parts)).map(|share| {
            (
                start + (end - start) * share,
                std::array::from_fn(|index| f32::from(from[index]) + f32::from(to[index] - from[index]) * share),
            )
        }));
    }
    all
}
