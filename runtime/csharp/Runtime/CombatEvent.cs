#nullable enable
using System;

namespace Combowright
{
    /// <summary>
    /// One thing that happened. It lasts until its actor gives the next. Switch on <see cref="Kind"/>, or ask for a kind
    /// with its fields: <c>if (happened.Is(out HitEvent hit))</c>.
    /// </summary>
    public readonly ref partial struct CombatEvent
    {
        private readonly EventFields fields;

        internal unsafe CombatEvent(Simulation owner, CwEvent* raw)
        {
            fields = new EventFields(owner, raw);
            Kind = (EventKind)Native.cw_event_kind(raw);
            Time = new Flicks(Native.cw_event_time(raw));
            Actor = owner.Keep(Native.cw_event_actor(raw));
        }

        /// <summary>What happened.</summary>
        public EventKind Kind { get; }

        /// <summary>When.</summary>
        public Flicks Time { get; }

        /// <summary>The id of the member of a group or a fight to whom it happened. It is 0 for an actor on its own.</summary>
        public ulong Actor { get; }

        /// <summary>Its line of a trace. This makes garbage, and reading its fields does not.</summary>
        public string ToJson() => fields.Json();
    }

    /// <summary>Takes the events that have not been read, oldest first, in a <c>foreach</c>.</summary>
    public ref struct EventReader
    {
        private readonly Simulation owner;

        internal EventReader(Simulation owner)
        {
            this.owner = owner;
            Current = default;
        }

        /// <summary>The event that was taken last.</summary>
        public CombatEvent Current { get; private set; }

        /// <summary>For <c>foreach</c>.</summary>
        public readonly EventReader GetEnumerator() => this;

        /// <summary>Takes the next event, and says whether there was one.</summary>
        public unsafe bool MoveNext()
        {
            CwEvent* raw;
            owner.Check(Native.cw_actor_next_event(owner.Raw, &raw));
            Current = raw == null ? default : new CombatEvent(owner, raw);
            return raw != null;
        }
    }

    /// <summary>Reads an event's fields by their names in a trace.</summary>
    internal readonly unsafe struct EventFields
    {
        private readonly Simulation owner;
        private readonly CwEvent* raw;

        public EventFields(Simulation owner, CwEvent* raw)
        {
            this.owner = owner;
            this.raw = raw;
        }

        private CwEvent* Raw => owner.Handle.IsClosed ? throw new ObjectDisposedException(owner.GetType().Name) : raw;

        public string Json() => owner.Keep(Utf8.Text(Native.cw_event_json(Raw)));

        public bool Has(string field) => owner.Keep(Native.cw_event_has(Raw, Utf8.Of(field)));

        public string Name(string field) => owner.Keep(Utf8.Name(Native.cw_event_text(Raw, Utf8.Of(field))));

        public double Number(string field) => owner.Keep(Native.cw_event_number(Raw, Utf8.Of(field)));

        public bool Flag(string field) => Number(field) != 0;

        public Flicks Time(string field) => owner.Keep(new Flicks(Native.cw_event_flicks(Raw, Utf8.Of(field))));

        public ulong Id(string field)
        {
            ulong id = 0;
            Native.cw_event_id(Raw, Utf8.Of(field), &id);
            return owner.Keep(id);
        }

        public TransitionRef Transition(string field)
        {
            CwTransition found;
            bool isThere = Native.cw_event_transition(Raw, Utf8.Of(field), &found);
            return owner.Keep(isThere ? new TransitionRef(found) : default);
        }
    }
}
