#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Combowright
{
    /// <summary>
    /// The functions that the runtime calls. IL2CPP takes only static methods that have <c>MonoPInvokeCallback</c>.
    /// </summary>
    internal static unsafe class Callbacks
    {
        /// <summary>The numbers that a condition can keep.</summary>
        private const int MemorySize = 8;

        /// <summary>The garbage collector must never take a delegate that the runtime points to.</summary>
        private static readonly List<Delegate> Kept = new List<Delegate>();

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate nuint InReachCall(void* user, long now, byte* ability, int hit, ulong* room);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate nuint WithinCall(void* user, long now, double radius, ulong* room);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate double StrikeCall(void* user, long now, CwStrike* strike);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte OpponentCall(void* user, ulong* target);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte HasTagCall(void* user, long now, ulong target, byte* tag);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte IsDeadCall(void* user, long now, ulong target);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void AffectCall(void* user, long now, CwChange* change);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte TakeTickCall(void* user, long now, CwTick* raw);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void ObserveCall(void* user, long now, byte* condition, CwChange* change, double* memory);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte HoldsCall(void* user, long now, byte* condition, double* memory);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate int DefenceCall(void* user, long now, ulong target);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void AimCall(void* user, long now, byte* ability);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte MissCall(void* user, long now, byte* ability, int hit, CwMiss* raw);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte LaunchCall(void* user, long now, CwProjectile* projectile);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate long NextChangeCall(void* user);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void CatchUpCall(void* user, long now);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte AnnouncesChangesCall(void* user);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void SelectCall(void* user, ulong actor);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate double BearingCall(void* user, long now, ulong target);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate double DamageCall(void* user, long now, CwStrike* strike, double armor);

        /// <summary>One table serves every host, for as long as the program runs.</summary>
        public static CwHost* Table { get; } = MakeTable();

        private static CwHost* MakeTable()
        {
            var table = (CwHost*)Marshal.AllocHGlobal(sizeof(CwHost));
            *table = new CwHost
            {
                size = (nuint)sizeof(CwHost),
                in_reach = PointerTo<InReachCall>(OnInReach),
                within = PointerTo<WithinCall>(OnWithin),
                strike = PointerTo<StrikeCall>(OnStrike),
                opponent = PointerTo<OpponentCall>(OnOpponent),
                has_tag = PointerTo<HasTagCall>(OnHasTag),
                is_dead = PointerTo<IsDeadCall>(OnIsDead),
                affect = PointerTo<AffectCall>(OnAffect),
                take_tick = PointerTo<TakeTickCall>(OnTakeTick),
                observe = PointerTo<ObserveCall>(OnObserve),
                holds = PointerTo<HoldsCall>(OnHolds),
                defence = PointerTo<DefenceCall>(OnDefence),
                aim = PointerTo<AimCall>(OnAim),
                miss = PointerTo<MissCall>(OnMiss),
                launch = PointerTo<LaunchCall>(OnLaunch),
                next_change = PointerTo<NextChangeCall>(OnNextChange),
                catch_up = PointerTo<CatchUpCall>(OnCatchUp),
                announces_changes = PointerTo<AnnouncesChangesCall>(OnAnnouncesChanges),
                select = PointerTo<SelectCall>(OnSelect),
                bearing = PointerTo<BearingCall>(OnBearing),
                damage = PointerTo<DamageCall>(OnDamage),
            };
            return table;
        }

        private static void* PointerTo<T>(T callback)
            where T : Delegate
        {
            Kept.Add(callback);
            return (void*)Marshal.GetFunctionPointerForDelegate(callback);
        }

        private static byte Flag(bool? isSo) => isSo == true ? (byte)1 : (byte)0;

        [AOT.MonoPInvokeCallback(typeof(InReachCall))]
        private static nuint OnInReach(void* user, long now, byte* ability, int hit, ulong* room)
        {
            try
            {
                var found = new Targets(room);
                HostCall.Host?.InReach(new Flicks(now), Utf8.Name(ability), hit, ref found);
                return (nuint)found.Count;
            }
            catch (Exception exception)
            {
                HostCall.Catch(exception);
                return 0;
            }
        }

        [AOT.MonoPInvokeCallback(typeof(WithinCall))]
        private static nuint OnWithin(void* user, long now, double radius, ulong* room)
        {
            try
            {
                var found = new Targets(room);
                HostCall.Host?.Within(new Flicks(now), radius, ref found);
                return (nuint)found.Count;
            }
            catch (Exception exception)
            {
                HostCall.Catch(exception);
                return 0;
            }
        }

        [AOT.MonoPInvokeCallback(typeof(StrikeCall))]
        private static double OnStrike(void* user, long now, CwStrike* strike)
        {
            try
            {
                return HostCall.Host?.Strike(new Flicks(now), new Strike(*strike)) ?? 0;
            }
            catch (Exception exception)
            {
                HostCall.Catch(exception);
                return 0;
            }
        }

        [AOT.MonoPInvokeCallback(typeof(OpponentCall))]
        private static byte OnOpponent(void* user, ulong* target)
        {
            try
            {
                ulong? opponent = HostCall.Host?.Opponent();
                *target = opponent ?? 0;
                return Flag(opponent.HasValue);
            }
            catch (Exception exception)
            {
                HostCall.Catch(exception);
                return 0;
            }
        }

        [AOT.MonoPInvokeCallback(typeof(HasTagCall))]
        private static byte OnHasTag(void* user, long now, ulong target, byte* tag)
        {
            try
            {
                return Flag(HostCall.Host?.HasTag(new Flicks(now), target, Utf8.Name(tag)));
            }
            catch (Exception exception)
            {
                HostCall.Catch(exception);
                return 0;
            }
        }

        [AOT.MonoPInvokeCallback(typeof(IsDeadCall))]
        private static byte OnIsDead(void* user, long now, ulong target)
        {
            try
            {
                return Flag(HostCall.Host?.IsDead(new Flicks(now), target));
            }
            catch (Exception exception)
            {
                HostCall.Catch(exception);
                return 0;
            }
        }

        [AOT.MonoPInvokeCallback(typeof(AffectCall))]
        private static void OnAffect(void* user, long now, CwChange* change)
        {
            try
            {
                HostCall.Host?.Affect(new Flicks(now), new Change(*change));
            }
            catch (Exception exception)
            {
                HostCall.Catch(exception);
            }
        }

        [AOT.MonoPInvokeCallback(typeof(TakeTickCall))]
        private static byte OnTakeTick(void* user, long now, CwTick* raw)
        {
            try
            {
                if (!(HostCall.Host?.TakeTick(new Flicks(now)) is EffectTick tick))
                {
                    return 0;
                }
                raw->target = tick.Target;
                raw->effect = Utf8.Of(tick.Effect);
                raw->ability = Utf8.Of(tick.Ability);
                raw->augment = Utf8.Of(tick.Augment);
                raw->damage = tick.Damage;
                raw->killed = tick.Killed;
                return 1;
            }
            catch (Exception exception)
            {
                HostCall.Catch(exception);
                return 0;
            }
        }

        [AOT.MonoPInvokeCallback(typeof(ObserveCall))]
        private static void OnObserve(void* user, long now, byte* condition, CwChange* change, double* memory)
        {
            try
            {
                var notes = new Span<double>(memory, MemorySize);
                HostCall.Host?.Observe(new Flicks(now), Utf8.Name(condition), new Change(*change), notes);
            }
            catch (Exception exception)
            {
                HostCall.Catch(exception);
            }
        }

        [AOT.MonoPInvokeCallback(typeof(HoldsCall))]
        private static byte OnHolds(void* user, long now, byte* condition, double* memory)
        {
            try
            {
                var notes = new ReadOnlySpan<double>(memory, MemorySize);
                return Flag(HostCall.Host?.Holds(new Flicks(now), Utf8.Name(condition), notes));
            }
            catch (Exception exception)
            {
                HostCall.Catch(exception);
                return 0;
            }
        }

        [AOT.MonoPInvokeCallback(typeof(DefenceCall))]
        private static int OnDefence(void* user, long now, ulong target)
        {
            try
            {
                return HostCall.Host?.Defence(new Flicks(now), target) ?? -1;
            }
            catch (Exception exception)
            {
                HostCall.Catch(exception);
                return -1;
            }
        }

        [AOT.MonoPInvokeCallback(typeof(AimCall))]
        private static void OnAim(void* user, long now, byte* ability)
        {
            try
            {
                HostCall.Host?.Aim(new Flicks(now), Utf8.Name(ability));
            }
            catch (Exception exception)
            {
                HostCall.Catch(exception);
            }
        }

        [AOT.MonoPInvokeCallback(typeof(MissCall))]
        private static byte OnMiss(void* user, long now, byte* ability, int hit, CwMiss* raw)
        {
            try
            {
                if (!(HostCall.Host?.Miss(new Flicks(now), Utf8.Name(ability), hit) is Miss miss))
                {
                    return 0;
                }
                raw->target = miss.Target;
                raw->short_by = miss.ShortBy;
                raw->arc_needed = miss.ArcNeeded ?? 0;
                raw->is_outside_arc = miss.Reason == MissReason.OutsideArc;
                return 1;
            }
            catch (Exception exception)
            {
                HostCall.Catch(exception);
                return 0;
            }
        }

        [AOT.MonoPInvokeCallback(typeof(LaunchCall))]
        private static byte OnLaunch(void* user, long now, CwProjectile* projectile)
        {
            try
            {
                return Flag(HostCall.Host?.Launch(new Flicks(now), new Projectile(*projectile)));
            }
            catch (Exception exception)
            {
                HostCall.Catch(exception);
                return 0;
            }
        }

        [AOT.MonoPInvokeCallback(typeof(NextChangeCall))]
        private static long OnNextChange(void* user)
        {
            try
            {
                return (HostCall.Host?.NextChange() ?? Flicks.Never).Count;
            }
            catch (Exception exception)
            {
                HostCall.Catch(exception);
                return Flicks.Never.Count;
            }
        }

        [AOT.MonoPInvokeCallback(typeof(CatchUpCall))]
        private static void OnCatchUp(void* user, long now)
        {
            try
            {
                HostCall.Host?.CatchUp(new Flicks(now));
            }
            catch (Exception exception)
            {
                HostCall.Catch(exception);
            }
        }

        [AOT.MonoPInvokeCallback(typeof(AnnouncesChangesCall))]
        private static byte OnAnnouncesChanges(void* user)
        {
            try
            {
                return Flag(HostCall.Host?.AnnouncesChanges());
            }
            catch (Exception exception)
            {
                HostCall.Catch(exception);
                return 0;
            }
        }

        [AOT.MonoPInvokeCallback(typeof(SelectCall))]
        private static void OnSelect(void* user, ulong actor)
        {
            try
            {
                HostCall.Host?.SelectActor(actor);
            }
            catch (Exception exception)
            {
                HostCall.Catch(exception);
            }
        }

        [AOT.MonoPInvokeCallback(typeof(BearingCall))]
        private static double OnBearing(void* user, long now, ulong target)
        {
            try
            {
                return HostCall.Host?.Bearing(new Flicks(now), target) ?? 0;
            }
            catch (Exception exception)
            {
                HostCall.Catch(exception);
                return 0;
            }
        }

        [AOT.MonoPInvokeCallback(typeof(DamageCall))]
        private static double OnDamage(void* user, long now, CwStrike* strike, double armor)
        {
            try
            {
                return HostCall.Host?.Damage(new Flicks(now), new Strike(*strike), armor) ?? 0;
            }
            catch (Exception exception)
            {
                HostCall.Catch(exception);
                return 0;
            }
        }
    }
}
