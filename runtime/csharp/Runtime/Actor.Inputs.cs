#nullable enable

namespace Combowright
{
    // Each input acts at its stamp, which must not lie before the time that the actor has been advanced to.
    public unsafe partial class Actor
    {
        /// <summary>An input action goes down.</summary>
        public void Press(Flicks stamp, string input) =>
            Check(Native.cw_actor_button(Raw, stamp.Count, Utf8.Of(input), true));

        /// <summary>An input action comes up.</summary>
        public void Release(Flicks stamp, string input) =>
            Check(Native.cw_actor_button(Raw, stamp.Count, Utf8.Of(input), false));

        /// <summary>The stick moves.</summary>
        public void SetDirection(Flicks stamp, Direction direction) =>
            Check(Native.cw_actor_direction(Raw, stamp.Count, Utf8.Of(Words.Of(direction))));

        /// <summary>The game puts a tag on the character.</summary>
        public void AddTag(Flicks stamp, string tag) =>
            Check(Native.cw_actor_set_tag(Raw, stamp.Count, Utf8.Of(tag), true));

        /// <summary>The game takes such a tag off again.</summary>
        public void RemoveTag(Flicks stamp, string tag) =>
            Check(Native.cw_actor_set_tag(Raw, stamp.Count, Utf8.Of(tag), false));

        /// <summary>The character is hit.</summary>
        public void TakeHit(Flicks stamp, IncomingHit hit)
        {
            var raw = new CwHit
            {
                damage = hit.Damage,
                poise = hit.Poise,
                knockback = hit.Knockback,
                bearing = hit.Bearing,
                hitstop = hit.Hitstop.Count,
                hitstun = hit.Hitstun.Count,
                blockstun = hit.Blockstun.Count,
                attacker = hit.Attacker ?? 0,
                has_attacker = hit.Attacker.HasValue,
            };
            Check(Native.cw_actor_take_hit(Raw, stamp.Count, &raw));
        }

        /// <summary>The game sets an attribute.</summary>
        public void SetAttribute(Flicks stamp, string attribute, double value) =>
            Check(Native.cw_actor_set_attribute(Raw, stamp.Count, Utf8.Of(attribute), value));

        /// <summary>The game puts an effect on the character, by default for the effect's own duration.</summary>
        public void ApplyEffect(Flicks stamp, string effect, Flicks? duration = null, double magnitude = 1) =>
            Check(Native.cw_actor_apply_effect(Raw, stamp.Count, Utf8.Of(effect), duration?.Count ?? -1, magnitude));

        /// <summary>The game takes an effect off.</summary>
        public void RemoveEffect(Flicks stamp, string effect) =>
            Check(Native.cw_actor_remove_effect(Raw, stamp.Count, Utf8.Of(effect)));

        /// <summary>
        /// The game puts an augment in a fixed slot, for good. For any other way, use <see cref="Push"/>.
        /// </summary>
        public void Equip(Flicks stamp, string ability, string augment) =>
            Check(Native.cw_actor_equip(Raw, stamp.Count, Utf8.Of(ability), Utf8.Of(augment)));

        /// <summary>The game takes an augment off an ability, with all its stacks.</summary>
        public void Unequip(Flicks stamp, string ability, string augment) =>
            Check(Native.cw_actor_unequip(Raw, stamp.Count, Utf8.Of(ability), Utf8.Of(augment)));

        /// <summary>The game changes an ability's level. Its properties follow at the next equip or unequip.</summary>
        public void SetLevel(Flicks stamp, string ability, int level) =>
            Check(Native.cw_actor_set_level(Raw, stamp.Count, Utf8.Of(ability), (uint)level));

        /// <summary>
        /// The game broadcasts an augment event: by default to every ability, and about the opponent.
        /// </summary>
        public void Broadcast(Flicks stamp, string tag, string? ability = null, double magnitude = 1, ulong? target = null)
        {
            ulong id = target ?? 0;
            ulong* raw = target.HasValue ? &id : null;
            Check(Native.cw_actor_broadcast(Raw, stamp.Count, Utf8.Of(tag), Utf8.Of(ability), magnitude, raw));
        }

        /// <summary>The game activates one of the character's abilities, as a press of its input would.</summary>
        public void Activate(Flicks stamp, string ability) =>
            Check(Native.cw_actor_activate(Raw, stamp.Count, Utf8.Of(ability)));

        /// <summary>The game starts a granted combo of a character that it drives.</summary>
        public void StartCombo(Flicks stamp, string combo) =>
            Check(Native.cw_actor_start_combo(Raw, stamp.Count, Utf8.Of(combo)));

        /// <summary>
        /// The game takes the current step's transition to this node, for a character that it drives.
        /// </summary>
        public void RequestTransition(Flicks stamp, string node) =>
            Check(Native.cw_actor_request_transition(Raw, stamp.Count, Utf8.Of(node)));

        /// <summary>The game locks a combo away from an ability.</summary>
        public void LockCombo(Flicks stamp, string ability, string combo) =>
            Check(Native.cw_actor_lock_combo(Raw, stamp.Count, Utf8.Of(ability), Utf8.Of(combo), true));

        /// <summary>The game unlocks it again.</summary>
        public void UnlockCombo(Flicks stamp, string ability, string combo) =>
            Check(Native.cw_actor_lock_combo(Raw, stamp.Count, Utf8.Of(ability), Utf8.Of(combo), false));

        /// <summary>The character changes weapon.</summary>
        public void SetWeapon(Flicks stamp, string weapon) =>
            Check(Native.cw_actor_set_weapon(Raw, stamp.Count, Utf8.Of(weapon)));

        /// <summary>The character changes hand.</summary>
        public void SetHand(Flicks stamp, string hand) =>
            Check(Native.cw_actor_set_hand(Raw, stamp.Count, Utf8.Of(hand)));

        /// <summary>The character's montage freezes for a time.</summary>
        public void Hitstop(Flicks stamp, Flicks duration) =>
            Check(Native.cw_actor_hitstop(Raw, stamp.Count, duration.Count));

        /// <summary>The character's own time runs at this rate from now on, between 0 and 100.</summary>
        public void SetDilation(Flicks stamp, double rate) =>
            Check(Native.cw_actor_set_dilation(Raw, stamp.Count, rate));

        /// <summary>A command that needs no detail.</summary>
        public void Give(Flicks stamp, Command command) =>
            Check(Native.cw_actor_command(Raw, stamp.Count, Utf8.Of(Words.Of(command))));

        /// <summary>Any input, as the JSON that a recording holds for it, without its time.</summary>
        public void Push(Flicks stamp, string json) => Check(Native.cw_actor_push(Raw, stamp.Count, Utf8.Of(json)));

        /// <summary>
        /// Ends the flight of a projectile that its host launched: on a target, or with none at the end of its range.
        /// </summary>
        public void EndFlight(in Projectile projectile, ulong? target, IHost? host)
        {
            using var call = new HostCall(this, host);
            CwProjectile raw = projectile.Raw;
            ulong id = target ?? 0;
            HostCall.Check(Native.cw_actor_end_flight(Raw, &raw, target.HasValue ? &id : null, call.Raw));
        }
    }
}
