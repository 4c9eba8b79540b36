//! The tags and attributes that the runtime itself gives a meaning. Every project has these tags.

macro_rules! builtins {
    ($list:ident, $ids:ident, $id:ty: $($(#[$doc:meta])* $constant:ident = $name:literal;)*) => {
        $($(#[$doc])* pub const $constant: &str = $name;)*

        /// Every built-in name of this kind.
        pub const $list: &[&str] = &[$($name),*];

        /// A library interns the list first and in order, so these ids hold in every library.
        #[allow(dead_code, reason = "one constant for each name, used or not")]
        pub(crate) mod $ids {
            #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
            enum Index { $($constant),* }
            $(pub const $constant: $id = <$id>::new(Index::$constant as usize);)*
        }
    };
}

builtins! { TAGS, tag, crate::TagId:
    /// Multiplies the damage of an ability's hits.
    DAMAGE_SCALE = "Ability.Property.DamageScale";
    /// Multiplies the poise damage of an ability's hits.
    POISE_SCALE = "Ability.Property.PoiseScale";
    /// Multiplies an ability's cost.
    COST_SCALE = "Ability.Property.CostScale";
    /// An ability's play rate.
    PLAY_RATE = "Ability.Property.PlayRate";
    /// An ability's cooldown, in seconds.
    COOLDOWN = "Ability.Property.Cooldown";
    /// The parent of the phase tags, which only the runtime may set.
    PHASE = "Combo.Phase";
    /// On the character during Startup.
    STARTUP = "Combo.Phase.Startup";
    /// On the character during Active.
    ACTIVE = "Combo.Phase.Active";
    /// On the character during Recovery.
    RECOVERY = "Combo.Phase.Recovery";
    /// The parent of every augment event.
    EVENT = "Augment.Event";
    /// Told to an augment when it is equipped.
    ON_GRANTED = "Augment.Event.OnGranted";
    /// Told to an augment as it comes off.
    ON_REMOVED = "Augment.Event.OnRemoved";
    /// Told to an ability's augments when it activates.
    ON_ACTIVATE = "Augment.Event.OnActivate";
    /// Told to an ability's augments when it ends.
    ON_END = "Augment.Event.OnEnd";
    /// Told to an ability's augments just before it hits a target or puts an effect on one.
    ON_EFFECT_APPLYING = "Augment.Event.OnEffectApplying";
    /// With combat events on: told to an ability's augments after its hit, with the damage dealt.
    ON_HIT = "Augment.Event.OnHit";
    /// With combat events on: told to them after that, if the hit was critical.
    ON_CRITICAL = "Augment.Event.OnCritical";
    /// With combat events on: told to them when its hit, one of them, or an effect of either has killed a target.
    ON_KILL = "Augment.Event.OnKill";
    /// Blackboard key: the number that came with the event.
    MAGNITUDE = "Augment.Value.Magnitude";
    /// Blackboard key: how many targets the last search found.
    TARGET_COUNT = "Augment.Value.TargetCount";
    /// Blackboard key: the damage that the last damage action dealt, over all its targets.
    DAMAGE_DEALT = "Augment.Value.DamageDealt";
    /// On a character or a target during hitstun.
    HITSTUN = "State.Hitstun";
    /// On a character between death and respawn.
    DEAD = "State.Dead";
    /// On a character whose Poise has reached 0.
    STAGGERED = "State.Staggered";
    /// On a character that has just blocked a hit.
    BLOCKSTUN = "State.Blockstun";
    /// Told to an ability's augments when its blow takes a target's Poise to 0.
    ON_POISE_BROKEN = "Augment.Event.OnPoiseBroken";
    /// Told to all of a character's augments when its own Poise reaches 0.
    ON_STAGGERED = "Augment.Event.OnStaggered";
}

builtins! { ATTRIBUTES, attribute, crate::AttributeId:
    /// A character dies when it has this attribute and it reaches 0.
    HEALTH = "Health";
    /// Multiplies damage; 1 when absent.
    ATTACK_POWER = "AttackPower";
    /// The chance of a critical hit, from 0 to 1.
    CRIT_CHANCE = "CritChance";
    /// Multiplies the damage of a critical hit; 1.5 when absent.
    CRIT_MULTIPLIER = "CritMultiplier";
    /// Taken off the target's armour.
    ARMOR_PENETRATION = "ArmorPenetration";
    /// Lessens the damage taken.
    ARMOR = "Armor";
    /// A character is staggered when it has this attribute and poise damage takes it to 0.
    POISE = "Poise";
}
