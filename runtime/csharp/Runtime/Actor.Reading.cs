#nullable enable
using System;
using System.Collections.Generic;

namespace Combowright
{
    // These describe the character just before the time that it has been advanced to. A host may read them too.
    public unsafe partial class Actor
    {
        /// <summary>The playing ability. A proxy knows only its name and length.</summary>
        public Montage? Playing
        {
            get
            {
                CwMontage raw;
                Check(Native.cw_actor_playing(Raw, &raw));
                return Keep<Montage?>(*raw.ability == 0 ? null : new Montage(raw));
            }
        }

        /// <summary>The running combo and its current step.</summary>
        public ComboStep? Step
        {
            get
            {
                CwStep raw;
                Check(Native.cw_actor_step(Raw, &raw));
                return Keep<ComboStep?>(*raw.combo == 0 ? null : new ComboStep(raw));
            }
        }

        /// <summary>The live phase.</summary>
        public Phase? Phase
        {
            get
            {
                byte* raw;
                Check(Native.cw_actor_phase(Raw, &raw));
                return Keep<Phase?>(*raw == 0 ? null : Words.ToPhase(Utf8.Name(raw)));
            }
        }

        /// <summary>The wind-up. A proxy knows only its level.</summary>
        public Charge? Charge
        {
            get
            {
                CwCharge raw;
                Check(Native.cw_actor_charge(Raw, &raw));
                return Keep<Charge?>(raw.is_charging ? new Charge(raw) : null);
            }
        }

        /// <summary>The transition that has matched, and waits for its fire time.</summary>
        public TransitionRef? Queued
        {
            get
            {
                CwTransition raw;
                Check(Native.cw_actor_queued(Raw, &raw));
                return Keep<TransitionRef?>(*raw.combo == 0 ? null : new TransitionRef(raw));
            }
        }

        /// <summary>The weapon, and the hand that holds it.</summary>
        public HeldWeapon Weapon
        {
            get
            {
                CwWeapon raw;
                Check(Native.cw_actor_weapon(Raw, &raw));
                return Keep(new HeldWeapon(raw));
            }
        }

        /// <summary>An ability's cooldown.</summary>
        public Cooldown Cooldown(string ability)
        {
            CwCooldown raw;
            Check(Native.cw_actor_cooldown(Raw, Utf8.Of(ability), &raw));
            return new Cooldown(raw);
        }

        /// <summary>What keeps an ability from starting, among its tags, its cost and its cooldown.</summary>
        public ReasonKind? Obstacle(string ability)
        {
            byte* raw;
            Check(Native.cw_actor_obstacle(Raw, Utf8.Of(ability), &raw));
            return Keep<ReasonKind?>(*raw == 0 ? null : Words.ToReasonKind(Utf8.Name(raw)));
        }

        /// <summary>Whether it has a tag, or a child of it.</summary>
        public bool HasTag(string tag)
        {
            bool raw;
            Check(Native.cw_actor_has_tag(Raw, Utf8.Of(tag), &raw));
            return raw;
        }

        /// <summary>Every tag on it, in alphabetical order. This makes garbage.</summary>
        public string[] Tags()
        {
            byte* raw;
            Check(Native.cw_actor_tags(Raw, &raw));
            return Keep(Utf8.Text(raw)).Split('\n', StringSplitOptions.RemoveEmptyEntries);
        }

        /// <summary>One of its attributes.</summary>
        public double Attribute(string attribute)
        {
            double raw;
            Check(Native.cw_actor_attribute(Raw, Utf8.Of(attribute), &raw));
            return raw;
        }

        /// <summary>
        /// The place in the project's list of the defence that would meet a blow from this many degrees off its
        /// facing.
        /// </summary>
        public int? DefenceAgainst(double bearing)
        {
            int raw;
            Check(Native.cw_actor_defence(Raw, bearing, &raw));
            return raw < 0 ? null : raw;
        }

        /// <summary>Whether an ability opens a combo.</summary>
        public bool IsGranted(string ability, string combo)
        {
            bool raw;
            Check(Native.cw_actor_is_granted(Raw, Utf8.Of(ability), Utf8.Of(combo), &raw));
            return raw;
        }

        /// <summary>Its instance of an ability: the numbers, the augments and their tooltips.</summary>
        public AbilityView Ability(string ability) => new AbilityView(this, ability);

        /// <summary>What can follow now. It replaces what the list holds.</summary>
        public void GetWindows(List<OpenWindow> list) => NativeList.Fill<CwWindow, OpenWindow>(
            list, this,
            (owner, names, items, room, count) =>
                Native.cw_actor_windows((CwActor*)owner, items, room, count),
            raw => new OpenWindow(raw));

        /// <summary>The presses in the buffer, oldest first. It replaces what the list holds.</summary>
        public void GetBuffer(List<BufferedPress> list) => NativeList.Fill<CwBufferedPress, BufferedPress>(
            list, this,
            (owner, names, items, room, count) =>
                Native.cw_actor_buffer((CwActor*)owner, items, room, count),
            raw => new BufferedPress(raw));

        /// <summary>Every attribute. It replaces what the list holds.</summary>
        public void GetAttributes(List<AttributeValue> list) => NativeList.Fill<CwAttribute, AttributeValue>(
            list, this,
            (owner, names, items, room, count) =>
                Native.cw_actor_attributes((CwActor*)owner, items, room, count),
            raw => new AttributeValue(raw));

        /// <summary>The effects on it, oldest first. It replaces what the list holds.</summary>
        public void GetEffects(List<string> list) => NativeList.Fill<IntPtr, string>(
            list, this,
            (owner, names, items, room, count) =>
                Native.cw_actor_effects((CwActor*)owner, (byte**)items, room, count),
            raw => Utf8.Name((byte*)raw));

        /// <summary>Every augment on every ability. It replaces what the list holds.</summary>
        public void GetAugments(List<EquippedAugment> list) => NativeList.Fill<CwAugment, EquippedAugment>(
            list, this,
            (owner, names, items, room, count) =>
                Native.cw_actor_augments((CwActor*)owner, null, items, room, count),
            raw => new EquippedAugment(raw));
    }
}
