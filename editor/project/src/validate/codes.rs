//! The kinds of problem.

use super::Severity;

macro_rules! codes {
    ($($severity:ident: $($code:ident $word:literal $meaning:literal),*;)*) => {
        /// What kind of problem it is. The words are public: see docs/validation.md.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Code { $($($code,)*)* }

        impl Code {
            pub const ALL: &[Self] = &[$($(Self::$code,)*)*];

            pub fn word(self) -> &'static str {
                match self { $($(Self::$code => $word,)*)* }
            }

            pub fn meaning(self) -> &'static str {
                match self { $($(Self::$code => $meaning,)*)* }
            }

            pub fn severity(self) -> Severity {
                match self { $($(Self::$code)|* => Severity::$severity,)* }
            }
        }
    };
}

codes! {
    Error:
        UnreadableFile "unreadable_file" "A file is not valid JSON of its kind. It is left untouched, and the rest opens.",
        NewerFormat "newer_format" "A file comes from a newer version. It is left untouched.",
        DuplicateId "duplicate_id" "Two assets, nodes, transitions, inputs, attributes or characters of a fight have one id, or two assets differ only in case.",
        MissingAsset "missing_asset" "A reference names an asset that is not there.",
        MissingBase "missing_base" "A variant is based on an asset that is not there.",
        BaseCycle "base_cycle" "Variants are based on each other in a cycle, or in a chain of more than 1,000.",
        UnfitOverride "unfit_override" "A variant removes a field that its asset needs, or adds only part of something.",
        MissingNode "missing_node" "A transition or a recording names a step or an end that is not there.",
        MissingAttribute "missing_attribute" "An attribute is not in the project's catalog.",
        UnknownInput "unknown_input" "An input, or an input tag, is not in the project's catalog.",
        EmptyName "empty_name" "A reference has not been chosen.",
        EmptySetEntry "empty_set_entry" "An entry of an ability set names no ability.",
        NegativeTime "negative_time" "A time is below zero.",
        NotPositive "not_positive" "A length, a rate, a period or a level is not above zero.",
        OutOfRange "out_of_range" "A number is outside its range: the frame rate, an effect's stacks, an arc, a distance, the count of others in a fight, or the length of a list in a capture.",
        PhaseOrder "phase_order" "Phase boundaries are out of order.",
        WindowOrder "window_order" "A window closes before it opens.",
        EntryToEnd "entry_to_end" "A starting transition leads to an end node.",
        InstantCycle "instant_cycle" "A cycle of transitions could fire forever within one instant.",
        ReservedTag "reserved_tag" "An asset gives a tag under `Combo.Phase`, which only the runtime sets.",
        AttributeMutation "attribute_mutation" "An attribute mutation has no target, overrides, or has a bound magnitude.",
        ConditionalMutation "conditional_mutation" "A mutation has tag queries, but its property is not read at a blow. Only DamageScale, PoiseScale and attributes are.",
        ExcludedAugment "excluded_augment" "An ability starts with two augments of which one excludes the other, or an augment excludes one that it requires.",
        MissingRequirement "missing_requirement" "An ability starts with an augment, but not with one that it requires.",
        SelfBinding "self_binding" "A mutation is bound to the property that it changes.",
        LoadoutDoesNotFit "loadout_does_not_fit" "An augment of a loadout has no free fixed slot.",
        LevelOrder "level_order" "Charge levels are out of order.",
        RefusedCue "refused_cue" "A recording holds an input that the runtime refuses.",
        CueOrder "cue_order" "A recording's inputs are not in time order.";
    Warning:
        UnknownField "unknown_field" "A field is not known. It does nothing, and survives saving.",
        UnportableName "unportable_name" "An asset's id or its subfolder has a name that some systems cannot hold, such as `aux` on Windows.",
        UndeclaredTag "undeclared_tag" "A tag is neither declared nor built in. The game may declare it in code.",
        MalformedTag "malformed_tag" "A tag has an empty part, a quote, a comma or a line break.",
        UnreachableStep "unreachable_step" "No path from the handshake leads to a step.",
        DeadTransition "dead_transition" "No input of a player can ever fire a transition: others always go first, or its tags or its condition cannot hold.",
        ClampedPlayRate "clamped_play_rate" "An ability's play rate is outside 0.01 to 100, so it plays at the nearest of those.",
        PastMontage "past_montage" "A boundary, a hit or a window lies past the montage's end.",
        HitInStartup "hit_in_startup" "A hit lands before Startup ends, so the move is faster than its frame data says.",
        CutsOffHit "cuts_off_hit" "A step is over before one of its hits.",
        CutsOffPhase "cuts_off_phase" "A step is over before its Recovery ends, or before one of its events.",
        EmptyWindow "empty_window" "A window, a range of holds, or the Active phase of an ability with a hit, has no length.",
        UnboundInput "unbound_input" "An entry of an ability set is `auto`, so it never activates.",
        NoInput "no_input" "A player's ability set has an ability with no input, and no combo or charge plays it.",
        NativeInput "native_input" "A transition or an ability is on an input that the game handles itself.",
        UndeclaredProperty "undeclared_property" "A binding or a mutation names a property that nobody declares.",
        NoTempSlot "no_temp_slot" "A granted or travelling augment has no temp slot to go to.",
        GrantConflict "grant_conflict" "A granted augment meets one that excludes it, or lacks one that it requires.",
        NoMatchingAbility "no_matching_ability" "No ability's owned tags pass the query of a shared augment.",
        CombatEventsOff "combat_events_off" "Something listens for `OnHit`, `OnCritical` or `OnKill` while combat events are off, so only the game can broadcast it.",
        NoCategory "no_category" "An augment has no category, so it fits no slot.",
        UnknownToken "unknown_token" "A tooltip's token names nothing.",
        NotAnEvent "not_an_event" "An event is not under `Augment.Event`.",
        WeakChargeLevel "weak_charge_level" "A charge level does not beat the strongest step that it can replace. The fix sets poise to 1.6, 1.9, 2.3 and then 0.4 more a level, and raises damage to that.",
        NoRelease "no_release" "No transition takes the release of a wind-up step's input.",
        NoDuration "no_duration" "Tags or an augment are given for no time, or for no uses.",
        NoSuchHand "no_such_hand" "A character's weapon has no charge for its hand.",
        SourceDrift "source_drift" "An ability's animation has changed in the game's folder since its timings were taken.",
        MissingSource "missing_source" "The game's folder is there, but an ability's animation is gone from it or cannot be read.",
        TravelOrder "travel_order" "An ability's travel keys are not in time order. They play as if they were.",
        NoEffect "no_effect" "A field or a cue does nothing where it stands, such as an arc with no reach.",
        BodiesOverlap "bodies_overlap" "Two characters of a fight start inside each other.",
        IdleBehaviour "idle_behaviour" "A character of a fight lacks what its behaviour needs: a block, an attack or a combo.",
        MissingModel "missing_model" "A model is missing or damaged.",
        MissingClip "missing_clip" "A model has no clip of that name.",
        ClipLength "clip_length" "A clip no longer has the length that its montage was fitted to.";
    Note:
        MissingGameFolder "missing_game_folder" "The folder from which abilities were imported is not on this machine, so drift cannot be seen.",
        UnmappedNotify "unmapped_notify" "A notify in an ability's animation has no role, so it is left out.",
        PhaseGap "phase_gap" "No phase is live between Startup and Active.",
        HitInRecovery "hit_in_recovery" "A hit lands after Active ends, so a transition or a cancel may come before it.",
        ChargeWithoutHit "charge_without_hit" "A weapon's charged swing has no hit for its levels to multiply.",
        ChargeWithoutTap "charge_without_tap" "Nothing is bound to the input of a character's charge, so a tap swings nothing.",
        NoOpener "no_opener" "No ability opens a combo, so it plays only once the game grants it.";
}
