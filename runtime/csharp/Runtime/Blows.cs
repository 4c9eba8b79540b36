#nullable enable

namespace Combowright
{
    /// <summary>A hit that a character takes. The project's defences may change it.</summary>
    public struct IncomingHit
    {
        /// <summary>The Health that it takes.</summary>
        public double Damage { get; set; }

        /// <summary>The Poise that it takes.</summary>
        public double Poise { get; set; }

        /// <summary>How far it pushes the character away from the attacker, in metres.</summary>
        public double Knockback { get; set; }

        /// <summary>How many degrees from the character's facing it comes. From behind is 180.</summary>
        public double Bearing { get; set; }

        /// <summary>How long the character freezes first.</summary>
        public Flicks Hitstop { get; set; }

        /// <summary>How long the character then cannot act.</summary>
        public Flicks Hitstun { get; set; }

        /// <summary>How long the character cannot act if it blocks.</summary>
        public Flicks Blockstun { get; set; }

        /// <summary>Who struck, for a parry to act on. Null is the opponent.</summary>
        public ulong? Attacker { get; set; }
    }

    /// <summary>How near a hit came to a body.</summary>
    public struct Miss
    {
        /// <summary>The body that it came nearest to.</summary>
        public ulong Target { get; set; }

        /// <summary>Why it did not touch.</summary>
        public MissReason Reason { get; set; }

        /// <summary>The gap, in metres.</summary>
        public double ShortBy { get; set; }

        /// <summary>The arc that would have touched, in degrees, if only the arc was at fault.</summary>
        public double? ArcNeeded { get; set; }
    }

    /// <summary>One tick of an effect that took Health from a target.</summary>
    public struct EffectTick
    {
        /// <summary>Whom it hurt.</summary>
        public ulong Target { get; set; }

        /// <summary>The effect.</summary>
        public string Effect { get; set; }

        /// <summary>The ability that applied it, as its <see cref="Change"/> said.</summary>
        public string? Ability { get; set; }

        /// <summary>The augment that applied it, as its <see cref="Change"/> said.</summary>
        public string? Augment { get; set; }

        /// <summary>The Health that it took.</summary>
        public double Damage { get; set; }

        /// <summary>Whether the target died of it.</summary>
        public bool Killed { get; set; }
    }

    /// <summary>A blow that flies. Keep it, and give it back to <see cref="Actor.EndFlight"/>.</summary>
    public readonly struct Projectile
    {
        internal unsafe Projectile(in CwProjectile raw)
        {
            Raw = raw;
            Ability = Utf8.Name(raw.ability);
        }

        /// <summary>The ability that it comes from.</summary>
        public string Ability { get; }

        /// <summary>How fast it flies, in metres a second.</summary>
        public double Speed => Raw.speed;

        /// <summary>How far it flies from the character's centre, in metres.</summary>
        public double Range => Raw.range;

        /// <summary>Its own radius, in metres.</summary>
        public double Radius => Raw.radius;

        /// <summary>Whom it sets off towards. With nobody, it flies the way that the character faces.</summary>
        public ulong? AimedAt => Raw.is_aimed ? Raw.aimed_at : null;

        internal CwProjectile Raw { get; }
    }

    public readonly partial struct Strike
    {
        /// <summary>The preview's formula: the damage that is left after a target's armour.</summary>
        public unsafe double DamageAgainst(double armor)
        {
            var raw = new CwStrike { damage = Damage, armor_penetration = ArmorPenetration };
            return Native.cw_strike_damage_against(&raw, armor);
        }
    }
}
