#nullable enable
using System.Collections.Generic;

namespace Combowright
{
    /// <summary>One ability, as an <see cref="Actor"/> or a <see cref="Loadout"/> has it whenever this is read.</summary>
    public readonly unsafe struct AbilityView
    {
        private readonly NativeObject of;
        private readonly string ability;

        internal AbilityView(NativeObject of, string ability)
        {
            this.of = of;
            this.ability = ability;
        }

        /// <summary>Its level, play rate, cooldown and scales.</summary>
        public AbilityStats Stats
        {
            get
            {
                CwAbilityStats raw;
                of.Check(Native.cw_actor_ability_stats(Raw, Utf8.Of(ability), &raw));
                return new AbilityStats(raw);
            }
        }

        private CwActor* Raw => (CwActor*)of.Pointer;

        /// <summary>A property, with its augments applied.</summary>
        public double Property(string tag)
        {
            double raw;
            of.Check(Native.cw_actor_property(Raw, Utf8.Of(ability), Utf8.Of(tag), &raw));
            return raw;
        }

        /// <summary>How augments and effects adjust an attribute for this ability alone.</summary>
        public Modifier Modifier(string attribute, bool withConditional = false)
        {
            CwModifier raw;
            of.Check(Native.cw_actor_modifier(Raw, Utf8.Of(ability), Utf8.Of(attribute), withConditional, &raw));
            return new Modifier(raw);
        }

        /// <summary>What stands in the way of equipping an augment.</summary>
        public Offer Offer(string augment)
        {
            CwOffer raw;
            of.Check(Native.cw_actor_offer(Raw, Utf8.Of(ability), Utf8.Of(augment), &raw));
            return of.Keep(new Offer(raw));
        }

        /// <summary>
        /// An augment's tooltip with live values, or as it would be one level higher. This makes garbage.
        /// </summary>
        public string Tooltip(string augment, bool ofNextLevel = false)
        {
            byte* raw;
            of.Check(Native.cw_actor_tooltip(Raw, Utf8.Of(ability), Utf8.Of(augment), ofNextLevel, &raw));
            return of.Keep(Utf8.Text(raw));
        }

        /// <summary>The live value of one token of that tooltip, for a game that words its own.</summary>
        public double TooltipValue(string augment, string token)
        {
            double raw;
            of.Check(Native.cw_actor_tooltip_value(Raw, Utf8.Of(ability), Utf8.Of(augment), Utf8.Of(token), &raw));
            return raw;
        }

        /// <summary>Its augments, oldest first. It replaces what the list holds.</summary>
        public void GetAugments(List<EquippedAugment> list) => NativeList.Fill<CwAugment, EquippedAugment>(
            list, of,
            (owner, names, items, room, count) =>
                Native.cw_actor_augments((CwActor*)owner, names[0], items, room, count),
            raw => new EquippedAugment(raw), ability);

        /// <summary>Its properties. It replaces what the list holds.</summary>
        public void GetProperties(List<AbilityProperty> list) => NativeList.Fill<CwProperty, AbilityProperty>(
            list, of,
            (owner, names, items, room, count) =>
                Native.cw_actor_properties((CwActor*)owner, names[0], items, room, count),
            raw => new AbilityProperty(raw), ability);

        /// <summary>The mutations that its augments make. It replaces what the list holds.</summary>
        public void GetMutations(List<Mutation> list) => NativeList.Fill<CwMutation, Mutation>(
            list, of,
            (owner, names, items, room, count) =>
                Native.cw_actor_mutations((CwActor*)owner, names[0], items, room, count),
            raw => new Mutation(raw), ability);
    }

    /// <summary>Every ability at a level, with no character, to try augments on: for a shop.</summary>
    public sealed unsafe class Loadout : NativeObject
    {
        private Loadout(CwActor* raw) : base(new ActorHandle(raw))
        {
        }

        /// <summary>A loadout with no augments.</summary>
        public static Loadout Create(Library library, int level = 1)
        {
            CwActor* raw;
            library.Check(Native.cw_loadout_new(library.Raw, (uint)level, &raw));
            return new Loadout(raw);
        }

        /// <summary>Equips an augment, and says whether it found a slot and no augment excludes it.</summary>
        public bool Equip(string ability, string augment, Pool pool = Pool.Fixed)
        {
            bool raw;
            Check(Native.cw_loadout_equip(
                (CwActor*)Pointer, Utf8.Of(ability), Utf8.Of(augment), Utf8.Of(Words.Of(pool)), &raw));
            return raw;
        }

        /// <summary>One of the abilities.</summary>
        public AbilityView Ability(string ability) => new AbilityView(this, ability);
    }
}
