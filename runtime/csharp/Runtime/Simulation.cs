#nullable enable

namespace Combowright
{
    /// <summary>
    /// Whatever time passes for: an <see cref="Actor"/>, a <see cref="Fight"/> or a <see cref="Group"/>. It is for one
    /// thread at a time, together with its members.
    /// </summary>
    public abstract unsafe class Simulation : NativeObject
    {
        private protected Simulation(CwActor* raw) : base(new ActorHandle(raw))
        {
        }

        /// <summary>Whether nothing is left to happen but what goes on for ever.</summary>
        public bool IsIdle
        {
            get
            {
                bool raw;
                Check(Native.cw_actor_is_idle(Raw, &raw));
                return raw;
            }
        }

        internal CwActor* Raw => (CwActor*)Pointer;

        /// <summary>Runs every instant before a time. With no host, hits land on one stand-in.</summary>
        public void Advance(Flicks to, IHost? host = null)
        {
            using var call = new HostCall(this, host);
            HostCall.Check(Native.cw_actor_advance(Raw, to.Count, call.Raw));
        }

        /// <summary>Takes the events that have not been read, in a <c>foreach</c>.</summary>
        public EventReader Events() => new EventReader(this);

        /// <summary>
        /// The next moment at which anything can happen without a new input or a change in the game.
        /// </summary>
        public Flicks NextInstant(IHost? host = null)
        {
            using var call = new HostCall(this, host);
            long raw;
            HostCall.Check(Native.cw_actor_next_instant(Raw, call.Raw, &raw));
            return new Flicks(raw);
        }
    }
}
