//! The `imported` sample, whose timings come from the Godot animations in its `game` folder.

use combowright_project::import::animations::sync;

use super::{Trace, open};

#[test]
fn the_punches_follow_each_other_and_the_last_hits_twice() {
    let trace = Trace::of("imported", "punch");
    assert_eq!(trace.abilities(), ["0 punch_1", "0.3 punch_2", "0.65 punch_3"]);
    assert_eq!(trace.hits(), ["0.1 10", "0.45 10", "0.9 10", "1.15 25"]);
}

#[test]
fn its_one_piece_of_tuning_is_listed_for_the_animator() {
    let lists = sync::to_move(&open("imported"));
    let sentences = Vec::from_iter(lists.iter().flat_map(|list| &list.moves).map(|change| &change.sentence));
    assert_eq!(sentences, ["Move set_combo:true from frame 5 to frame 4 (the window's opening of punch_1)."]);
}
