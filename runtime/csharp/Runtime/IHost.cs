#nullable enable
using System;

namespace Combowright
{
    /// <summary>
    /// The game, as a character sees it. Only <see cref="InReach"/> must be written. A host may read the actor that is
    /// asking, but not change it. An exception that it throws comes out of the call that it was passed to.
    /// </summary>
    public interface IHost
    {
        /// <summary>
        /// Adds the targets that an ability's hit reaches. <paramref name="hit"/> is -1 for an effect at activation.
        /// While a hit window is open this is asked several times a frame, and <paramref name="now"/> is not always
        /// in order.
        /// </summary>
        void InReach(Flicks now, string ability, int hit, ref Targets found);

        /// <summary>Deals a blow, and returns the damage that it did.</summary>
        double Strike(Flicks now, in Strike strike) => strike.DamageAgainst(0);

        /// <summary>Adds the targets within a radius, nearest first, for an augment's search.</summary>
        void Within(Flicks now, double radius, ref Targets found)
        {
        }

        /// <summary>Whom the character is fighting.</summary>
        ulong? Opponent() => null;

        /// <summary>Whether a target has a tag, or a child of it.</summary>
        bool HasTag(Flicks now, ulong target, string tag) => false;

        /// <summary>Whether a target is dead.</summary>
        bool IsDead(Flicks now, ulong target) => HasTag(now, target, "State.Dead");

        /// <summary>Does something other than damage to a target.</summary>
        void Affect(Flicks now, in Change change)
        {
        }

        /// <summary>
        /// The oldest damaging tick of this character's effects that has not been reported yet. Give the actor <see
        /// cref="Command.Recheck"/> at a tick's time to be asked then.
        /// </summary>
        EffectTick? TakeTick(Flicks now) => null;

        /// <summary>
        /// Lets one of the game's own conditions keep notes in 8 numbers, which are saved with the character.
        /// </summary>
        void Observe(Flicks now, string condition, in Change change, Span<double> memory)
        {
        }

        /// <summary>Whether that condition holds.</summary>
        bool Holds(Flicks now, string condition, ReadOnlySpan<double> memory) => false;

        /// <summary>
        /// The defence with which a target would meet a blow now: see <see cref="Actor.DefenceAgainst"/>.
        /// </summary>
        int? Defence(Flicks now, ulong target) => null;

        /// <summary>An ability is about to play. This is the moment to turn the character to its opponent.</summary>
        void Aim(Flicks now, string ability)
        {
        }

        /// <summary>How near a hit came, now that it is over and has touched nobody.</summary>
        Miss? Miss(Flicks now, string ability, int hit) => null;

        /// <summary>
        /// Puts a projectile in the air, and says whether it did. One that is not launched lands at once.
        /// </summary>
        bool Launch(Flicks now, in Projectile projectile) => false;

        /// <summary>The next moment at which the host's answers change by themselves.</summary>
        Flicks NextChange() => Flicks.Never;

        /// <summary>
        /// Makes the changes that are due by now, so that <see cref="NextChange"/> lies ahead again.
        /// </summary>
        void CatchUp(Flicks now)
        {
        }

        /// <summary>Whether it announces every change to its answers. It is then asked only at instants.</summary>
        bool AnnouncesChanges() => false;

        /// <summary>In a <see cref="Group"/>, the questions that follow come from this member.</summary>
        void SelectActor(ulong actor)
        {
        }

        /// <summary>In a group, how many degrees from another member's facing a blow would come now.</summary>
        double Bearing(Flicks now, ulong target) => 0;

        /// <summary>In a group, the damage of a blow on another member who has this much Armor.</summary>
        double Damage(Flicks now, in Strike strike, double armor) => strike.DamageAgainst(armor);
    }

    /// <summary>The targets that a host has found. Any beyond <see cref="Most"/> are dropped.</summary>
    public ref struct Targets
    {
        /// <summary>The most that can be reported at once.</summary>
        public const int Most = (int)Native.CW_MOST_TARGETS;

        private readonly Span<ulong> room;

        internal unsafe Targets(ulong* room)
        {
            this.room = new Span<ulong>(room, Most);
            Count = 0;
        }

        /// <summary>How many there are.</summary>
        public int Count { get; private set; }

        /// <summary>Adds one, by the game's own number for it.</summary>
        public void Add(ulong target)
        {
            if (Count < Most)
            {
                room[Count++] = target;
            }
        }
    }
}
