#nullable enable
using System;

namespace Combowright
{
    /// <summary>Why a call failed. More may be added.</summary>
    public enum Failure
    {
        /// <summary>JSON or a word that is not what was asked for.</summary>
        InvalidArgument = CwStatus.InvalidArgument,
        /// <summary>The bundle is damaged, or comes from a newer version.</summary>
        BadBundle = CwStatus.BadBundle,
        /// <summary>The library has nothing of that name.</summary>
        UnknownName = CwStatus.UnknownName,
        /// <summary>The runtime refuses it: a stamp in the past, a reserved tag, a message out of order.</summary>
        Refused = CwStatus.Refused,
        /// <summary>A save or a message is damaged.</summary>
        Damaged = CwStatus.Damaged,
        /// <summary>A save, a message or a projectile comes from another bundle.</summary>
        OtherBundle = CwStatus.OtherBundle,
        /// <summary>The actor's role cannot do that.</summary>
        WrongRole = CwStatus.WrongRole,
        /// <summary>The actor's own host tried to change it.</summary>
        Busy = CwStatus.Busy,
        /// <summary>A fault in the runtime. Dispose of the actor.</summary>
        Panic = CwStatus.Panic,
    }

    /// <summary>A call that the runtime refused.</summary>
    public sealed class CombowrightException : Exception
    {
        private CombowrightException(Failure failure, string message) : base(message) => Failure = failure;

        /// <summary>Why.</summary>
        public Failure Failure { get; }

        internal static unsafe void ThrowIfFailed(CwStatus status)
        {
            if (status != CwStatus.Ok)
            {
                throw new CombowrightException((Failure)status, Utf8.Text(Native.cw_last_error()));
            }
        }
    }
}
