//! Editing craft: the palette, the panels' layout, several nodes at once, the clipboard and comment frames.

use egui::{Event, Key, Modifiers, vec2};
use serde_json::json;

use crate::desk::Desk;

impl Desk {
    fn command(&mut self, title: &str) {
        self.control(Key::K);
        self.enter(title);
    }

    fn select(&mut self, nodes: [&str; 2]) {
        self.click(&format!("Node {}", nodes[0]));
        self.editor.with(Modifiers::SHIFT, |editor| editor.click(&format!("Node {}", nodes[1])));
    }

    fn position(&self, step: &str) -> [f64; 2] {
        serde_json::from_value(self.value(&format!("combo/melee/steps/{step}/position"))).unwrap()
    }
}

#[test]
fn the_palette_finds_assets_and_actions_and_the_shortcuts_are_listed() {
    let mut desk = Desk::new("knight");
    desk.command("momen");
    assert!(desk.shows("Augment: momentum") && desk.shows("Tab sword"));
    desk.command("shortcuts");
    assert!(desk.shows("Align tops") && desk.shows("Shift+W"));
}

#[test]
fn panels_are_resized_and_rearranged_and_the_next_start_remembers_them_with_tabs_and_scale() {
    let mut desk = Desk::new("knight");
    let before = desk.rect("Filter");
    let edge = before.right_center() + vec2(16.5, 200.0);
    desk.drag(edge, edge + vec2(100.0, 0.0));
    assert!(desk.rect("Filter").width() > before.width() + 90.0);
    let (from, to) = (desk.rect("Problems tab").center(), egui::pos2(150.0, 2500.0));
    desk.drag(from, to);
    let moved = desk.rect("Move the Problems panel");
    assert!(moved.center().x < 400.0 && desk.shows("No problems"));
    desk.click("Ability chop");
    desk.control(Key::Minus);
    let mut desk = Desk::on(desk.folder);
    assert!(
        desk.shows("Move the Problems panel")
            && desk.shows("Tab sword")
            && desk.shows("Ability: chop")
            && desk.scale() == 0.9
    );
    desk.control(Key::Num0);
    desk.command("Reset the panels");
    assert_eq!((desk.rect("Filter"), desk.workspace().unsaved()), (before, &[][..]));
}

#[test]
fn boxed_steps_are_edited_together_as_one_step() {
    let mut desk = Desk::new("third-person");
    let (first, last) = (desk.rect("Node combo"), desk.rect("Node final"));
    desk.drag(first.left_top() + vec2(10.0, -80.0), last.center());
    desk.fill("Input buffer", "250ms");
    let both = |desk: &Desk, field: &str| {
        ["combo", "final"].map(|step| desk.value(&format!("combo/melee/steps/{step}/{field}")))
    };
    assert_eq!(both(&desk, "buffer_ttl"), [0.25, 0.25]);
    desk.act("Same Transition window: Opens for all; Add While current = State.Dashing");
    assert_eq!(
        [both(&desk, "window/open"), both(&desk, "window/close"), both(&desk, "tags/0")],
        [[json!(0.453), json!(0.453)], [json!(1.2), json!(2.433)], [json!("State.Dashing"), json!("State.Dashing")]]
    );
    desk.fill("Phases: Recovery end", "2");
    assert_eq!(
        ["combo", "final"].map(|step| desk.value(&format!("ability/{step}_attack/phases/recovery_end"))),
        [2.0, 2.0]
    );
    (0..4).for_each(|_| desk.undo());
    assert_eq!(desk.workspace().unsaved(), []);
}

#[test]
fn pasted_steps_have_fresh_ids_and_keep_their_inner_transitions() {
    let mut desk = Desk::new("third-person");
    desk.select(["combo", "final"]);
    desk.send(Event::Copy);
    desk.send(Event::Paste(desk.clipboard.clone()));
    let transitions = |desk: &Desk, step: &str| desk.value(&format!("combo/melee/steps/{step}/transitions"));
    assert_eq!(
        (&transitions(&desk, "combo_2")[0]["to"], transitions(&desk, "final_2")),
        (&json!("final_2"), json!([]))
    );
    assert_ne!(transitions(&desk, "combo_2")[0]["id"], transitions(&desk, "combo")[0]["id"]);
    desk.control(Key::D);
    assert_eq!(transitions(&desk, "combo_3")[0]["to"], "final_3");
    desk.send(Event::Cut);
    assert!(desk.clipboard.contains("combo_3") && !desk.shows("Node combo_3"));
    desk.send(Event::Paste("{ \"combowright\": 1, \"steps\": { \"a\": 3 } }".into()));
    assert!(desk.shows("The clipboard holds no steps"));
}

#[test]
fn steps_and_assets_are_pasted_into_another_project_with_what_they_need() {
    let (mut from, mut to) = (Desk::new("knight"), Desk::new(""));
    from.select(["second", "third"]);
    from.send(Event::Copy);
    to.act("New combo; Dialog: Create");
    to.send(Event::Paste(from.clipboard.clone()));
    assert_eq!(to.value("ability/backslash/hits"), from.value("ability/backslash/hits"));
    from.click("Character knight");
    from.send(Event::Copy);
    to.send(Event::Paste(from.clipboard.clone()));
    assert!(
        to.shows("Character: knight") && to.workspace().count(combowright_project::Severity::Error) == 0,
        "{:?}",
        to.problems()
    );
}

#[test]
fn an_ability_dragged_onto_the_canvas_is_a_step_there() {
    let mut desk = Desk::new("third-person");
    let (from, to) = (desk.rect("Ability dash").center(), desk.rect("Node combo").left_top() + vec2(0.0, 300.0));
    desk.drag(from, to);
    assert!(
        desk.value("combo/melee/steps/dash/ability") == "dash" && desk.rect("Node dash").left_top().distance(to) < 2.0
    );
}

#[test]
fn nodes_are_aligned_tidied_and_fitted() {
    let mut desk = Desk::new("third-person");
    desk.drag_by("Node final", vec2(-500.0, 300.0));
    desk.select(["combo", "final"]);
    desk.command("Align left");
    assert!(desk.position("combo")[0] == desk.position("final")[0] && desk.position("final")[1] > 200.0);
    desk.command("Align tops");
    assert_eq!(desk.position("combo"), desk.position("final"));
    desk.click("Tidy");
    assert_eq!([desk.position("combo")[0], desk.position("final")[0]], [360.0, 720.0]);
    let (fitted, empty) = (desk.rect("Node final"), desk.rect("Node final").center() + vec2(0.0, 400.0));
    desk.frame([Event::PointerMoved(empty), Event::Zoom(0.1)]);
    desk.settle();
    assert!(!desk.shows("Node final"), "far out, nodes are plain shapes");
    desk.press(Key::F);
    assert_eq!(desk.rect("Node final"), fitted);
}

#[test]
fn a_comment_frame_takes_its_nodes_along_and_stays_out_of_the_bundle() {
    let mut desk = Desk::new("third-person");
    let bundle = desk.workspace().project().bundle_text();
    desk.click("Node combo");
    desk.press(Key::C);
    desk.enter("Opening");
    desk.drag_by("Move Opening", vec2(0.0, 200.0));
    assert!(desk.position("combo")[1] >= 200.0 && desk.position("final")[1] == 0.0);
    desk.drag_by("Resize Opening", vec2(0.0, 100.0));
    assert!(
        desk.value("combo/melee/comments/0/size/1").as_f64() > Some(290.0)
            && desk.workspace().project().bundle_text() == bundle
    );
    desk.click("Tidy");
    assert!(
        desk.rect("Move Opening").union(desk.rect("Resize Opening")).contains_rect(desk.rect("Node combo"))
            && desk.position("combo")[1] < 200.0
    );
    desk.press(Key::Delete);
    assert!(desk.value("combo/melee/comments") == json!([]) && desk.shows("Node combo"));
}

#[test]
fn every_control_has_a_name_and_an_idle_editor_asks_for_no_frame() {
    let mut desk = Desk::new("knight");
    desk.finish_checks();
    let visits = "Node second; second: Transition 1; Ability slash; Augment momentum; Effect stamina_regeneration; Character knight; Weapon longsword;
        Recording basic_string; Settings; Inputs; Tags; Attributes; Moves; Plots tab; Routes tab; Network tab; Problems tab; Export";
    for visit in visits.split(';') {
        desk.act(visit);
        desk.frame([Event::PointerGone]);
        desk.wait(90);
        assert_eq!((&desk.unnamed[..], desk.wants_frame), (&[][..], false), "{visit}");
    }
}

#[test]
fn what_is_typed_while_a_picker_opens_is_not_lost() {
    let mut desk = Desk::new("knight");
    desk.frame([Event::Key {
        key: Key::K,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::COMMAND,
    }]);
    "chop".chars().for_each(|letter| desk.frame([Event::Text(letter.into())]));
    desk.press(Key::Enter);
    assert!(desk.shows("Ability: chop"));
}

#[test]
fn an_ability_with_no_hit_gets_one_from_its_timeline_or_its_damage_and_as_an_opener_a_window() {
    let mut desk = Desk::new("third-person");
    desk.click("Ability dash");
    let middle = desk.rect("Timeline: Hits").center();
    desk.double_click_at(middle);
    assert_eq!(
        (
            desk.value("ability/dash/hits/0/damage"),
            (0.2..0.35).contains(&desk.value("ability/dash/hits/0/at").as_f64().unwrap())
        ),
        (json!(10.0), true)
    );
    desk.act("Combo melee; Node Handshake; Add an opener = double_jump; Moves; Damage of double_jump = 12");
    let value = |path: &str| desk.value(&format!("ability/double_jump/{path}"));
    assert_eq!(
        [value("hits/0/damage"), value("hits/0/at"), value("combo/window/open")],
        [json!(12.0), value("phases/active_start"), value("phases/active_end")]
    );
    assert!(value("hits/0/at").as_f64() > Some(0.0));
}

#[test]
fn a_drag_from_just_beside_a_port_connects() {
    let mut desk = Desk::new("third-person");
    let (from, to) = (desk.rect("final: New transition").center() - vec2(17.0, 0.0), desk.rect("Node combo").center());
    desk.drag(from, to);
    assert_eq!(
        (desk.value("combo/melee/steps/final/transitions/1/to"), desk.position("final")),
        (json!("combo"), [660.0, 0.0])
    );
}

#[test]
fn a_moved_node_follows_the_pointer_and_is_an_edit_once_let_go_unless_escape_came_first() {
    let mut desk = Desk::new("third-person");
    let (start, position) = (desk.rect("Node final").center(), desk.position("final"));
    desk.hold(start, start + vec2(0.0, 200.0));
    assert!((desk.rect("Node final").center().y - start.y - 200.0).abs() < 1.5);
    desk.press(Key::Escape);
    desk.frame([Event::PointerMoved(start + vec2(0.0, 240.0))]);
    desk.let_go();
    assert_eq!((desk.rect("Node final").center(), desk.workspace().history().undo_label()), (start, None));
    desk.drag_by("Node final", vec2(0.0, 200.0));
    assert!(desk.position("final")[1] >= position[1] + 200.0);
    desk.undo();
    assert_eq!(desk.workspace().unsaved(), []);
}

#[test]
fn tidy_folds_a_long_chain_like_lines_of_text() {
    let mut desk = Desk::new("third-person");
    let step = |index: usize| {
        let onward =
            Vec::from_iter((index < 11).then(|| json!({ "to": format!("s{}", index + 1), "input": "attack" })));
        (format!("s{index}"), json!({ "ability": "combo_attack", "transitions": onward, "position": [0, 0] }))
    };
    let steps: serde_json::Map<_, _> = (1..=11).map(step).collect();
    let combo = json!({ "entry": [{ "to": "s1", "input": "attack" }], "steps": steps });
    desk.folder.write("project/combos/melee.json", &combo.to_string());
    desk = Desk::on(desk.folder);
    desk.act("Combo melee; Tidy");
    let [s3, s4, s7, s8] = ["s3", "s4", "s7", "s8"].map(|step| desk.position(step));
    assert_eq!([s3[0], s4[0], s7[0], s8[0]], [1080.0, 0.0, 1080.0, 0.0]);
    assert!(s3[1] + 150.0 < s4[1] && s4[1] == s7[1] && s8[1] == desk.position("s11")[1] && s7[1] + 150.0 < s8[1]);
}

#[test]
fn a_ninth_tab_closes_the_one_unused_longest_and_not_the_graph() {
    let mut desk = Desk::new("knight");
    desk.act("Ability chop; Ability cleave; Ability crush; Ability dodge; Ability kick; Ability lunge; Ability slash; Tab chop; Ability smash");
    assert_eq!(
        ["sword", "chop", "cleave", "smash"].map(|tab| desk.names().contains(&&*format!("Tab {tab}"))),
        [true, true, false, true]
    );
    desk.click("Close smash");
    assert!(desk.shows("Ability: chop"));
}

#[test]
fn undo_and_redo_say_what_they_did() {
    let mut desk = Desk::new("knight");
    desk.act("Tidy; Moves");
    desk.undo();
    assert!(desk.shows("Undone: Tidy."));
    desk.command("Redo");
    assert!(desk.shows("Redone: Tidy."));
}

#[test]
fn a_dialog_takes_the_keys_from_a_field_behind_it() {
    let mut desk = Desk::new("");
    desk.act("Inputs; New input = light");
    desk.control(Key::I);
    desk.enter("knight.glb");
    assert!(desk.shows("It cannot be imported: there is no such file.") && desk.value("settings/inputs/1").is_null());
}

#[test]
fn a_graph_keeps_its_selection_while_another_tab_is_open() {
    let mut desk = Desk::new("knight");
    desk.act("Node second; Augment momentum; Tab sword");
    assert!(desk.shows("Step: second") && desk.shows("Timeline: Active end"));
    desk.click("Combo sword");
    assert!(desk.shows("Combo: sword"));
}

#[test]
fn a_renamed_move_keeps_its_tick_and_its_tab_even_when_that_is_undone() {
    let mut desk = Desk::new("knight");
    desk.act("Moves; Tick chop; Tick kick; Ability chop");
    desk.press(Key::F2);
    desk.enter("hack");
    desk.act("Tab Moves; Damage of kick = 77");
    assert_eq!(desk.workspace().history().undo_label(), Some("Change Damage of 2 moves"));
    (0..2).for_each(|_| desk.undo());
    assert!(desk.shows("Tab chop") && desk.shows("goes to all 2"));
}

#[test]
fn a_scrolled_inspector_leads_back_to_the_field_with_a_problem() {
    let mut desk = Desk::new("knight");
    desk.act("Node second; Transition window: Opens = 20s");
    desk.resize(1280.0, 720.0);
    let scroll =
        Event::MouseWheel { unit: egui::MouseWheelUnit::Page, delta: vec2(0.0, -3.0), modifiers: Modifiers::NONE };
    let heading = desk.rect("Step: second").center();
    desk.frame([Event::PointerMoved(heading), scroll]);
    desk.wait(30);
    desk.click("Go to the first problem");
    assert_eq!(desk.field(), Some(&desk.workspace().problems()[0].place));
}

#[test]
fn the_large_timeline_never_covers_the_step_that_it_shows() {
    let mut desk = Desk::new("knight");
    desk.resize(1280.0, 720.0);
    desk.click("Node cleave");
    assert!(desk.rect("cleave: New transition").bottom() < desk.rect("Timeline: Montage end").top());
}

#[test]
fn a_step_made_at_the_edge_comes_whole_into_view() {
    let mut desk = Desk::new("third-person");
    let (port, edge) = (desk.rect("final: New transition").center(), desk.rect("Fit").right());
    desk.add_from("final", vec2(edge - 150.0 - port.x, 300.0), "dash");
    assert!(desk.rect("dash: New transition").right() < edge - 60.0);
}

#[test]
fn a_new_grant_is_shown_whole_and_a_new_asset_in_the_list() {
    let mut desk = Desk::new("knight");
    desk.resize(1400.0, 860.0);
    desk.act(" Handshake: Transition 1; Add Grants = execution");
    desk.wait(30);
    assert!(desk.rect("Add a slot to backslash").bottom() < desk.rect("Preview tab").top());
    desk.command("walk_and_continue");
    desk.wait(30);
    assert!(desk.rect("Recording walk_and_continue").bottom() <= 860.0);
}

#[test]
fn a_drag_that_leaves_its_handle_within_one_frame_still_holds_it() {
    let dragged = |is_quick: bool| {
        let mut desk = Desk::new("knight");
        desk.click("Node second");
        let pos = desk.rect("Timeline: Active end").center();
        let press = Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed: true,
            modifiers: Modifiers::NONE,
        };
        desk.frame([Event::PointerMoved(pos)]);
        desk.wait(60);
        let events = [press, Event::PointerMoved(pos + vec2(100.0, 0.0))];
        events.chunks(if is_quick { 2 } else { 1 }).for_each(|events| desk.frame(events.to_vec()));
        desk.settle();
        desk.let_go();
        assert_eq!(desk.workspace().history().undo_label(), Some("Drag Active end"));
        desk.rect("Timeline: Active end")
    };
    assert_eq!(dragged(true), dragged(false));
}

#[test]
fn the_next_start_previews_the_same_recording_unless_it_is_gone() {
    let mut desk = Desk::new("knight");
    let first = desk.run().damage();
    desk.command("walk_and_continue");
    let chosen = desk.run().damage();
    let desk = Desk::on(desk.folder);
    assert!(desk.run().damage() == chosen && chosen != first);
    std::fs::remove_file(desk.folder.path("project/recordings/walk_and_continue.json")).unwrap();
    assert_eq!(Desk::on(desk.folder).run().damage(), first);
}

#[test]
fn ticks_go_with_the_moves_tab() {
    let mut desk = Desk::new("knight");
    desk.act("Moves; Tick chop; Tick kick; Close Moves; Moves; Damage of kick = 77");
    assert_eq!(desk.workspace().unsaved().len(), 1);
}

#[test]
fn a_new_clip_starts_on_the_projects_only_model_and_asks_for_its_name() {
    let mut desk = Desk::new("knight");
    desk.act("Ability chop; Remove Montage: Clip; Add Montage: Clip");
    let clip = desk.workspace().project().ability("chop").unwrap().montage.clip.as_ref().unwrap();
    assert_eq!(clip.file, "models/mannequin.glb");
    assert!(desk.shows("Choose one of the model's clips."));
}

#[test]
fn a_quick_box_starts_where_the_button_went_down() {
    let mut desk = Desk::new("knight");
    let from = desk.rect("Node thrust").left_top() - vec2(20.0, 80.0);
    desk.hold(from, from);
    for node in ["Node third", "Node cleave"] {
        let at = desk.rect(node).center();
        desk.frame([Event::PointerMoved(at)]);
    }
    desk.settle();
    desk.let_go();
    assert!(desk.shows("3 nodes"));
}
