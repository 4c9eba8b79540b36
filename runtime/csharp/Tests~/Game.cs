using System.Collections.Generic;
using System.Text.Json.Nodes;

namespace Combowright.Tests;

/// <summary>A small game that plays a recording's inputs at 60 Hz: against targets of its own, or as a fight.</summary>
internal sealed class Game(Actor actor, Arena? arena, Flicks end)
{
    private static readonly Flicks Frame = new(Flicks.PerSecond / 60);

    private readonly List<string> trace = [];
    private Flicks now;

    /// <summary>The trace up to the time of a line. A capture holds the answers of its own host, and gives null.</summary>
    public static List<string>? Play(Library library, string json, string lastLine)
    {
        JsonObject recording = JsonNode.Parse(json)!.AsObject();
        if (recording["capture"] != null)
        {
            return null;
        }
        JsonArray cues = recording["inputs"]?.AsArray() ?? [];
        recording.Remove("inputs");
        bool isFight = recording["others"]?.AsArray().Count > 0;
        using Actor actor = isFight
            ? Fight.Create(library, recording.ToJsonString())
            : Actor.Spawn(library, (string)recording["character"]!, (ulong?)recording["seed"] ?? 0);
        Arena? arena = isFight ? null : new Arena(library.Bundle["effects"], recording["target"]);
        Flicks end = TimeOf(JsonNode.Parse(lastLine)!) + new Flicks(1);
        return new Game(actor, arena, end).Play(cues);
    }

    private static Flicks TimeOf(JsonNode line) => Flicks.FromSeconds((double?)line["t"] ?? 0);

    private static Flicks Earlier(Flicks one, Flicks other) => one < other ? one : other;

    private List<string> Play(JsonArray cues)
    {
        foreach (JsonNode? cue in cues)
        {
            RunUntil(Earlier(TimeOf(cue!), end));
            Give(cue!.AsObject());
        }
        RunUntil(end);
        return trace;
    }

    private void Give(JsonObject cue)
    {
        cue.Remove("t");
        cue.Remove("server_only");
        if (arena != null && arena.TryChange(cue))
        {
            // The character would notice by itself. This makes it do so at the same point as in the preview.
            actor.Give(now, Command.Recheck);
        }
        else if ((string?)cue["press"] is string pressed)
        {
            actor.Press(now, pressed);
        }
        else if ((string?)cue["release"] is string released)
        {
            actor.Release(now, released);
        }
        else
        {
            actor.Push(now, cue.ToJsonString());
        }
    }

    private void RunUntil(Flicks until)
    {
        while (now < until)
        {
            now = Earlier(until, now + Frame);
            // The character is asked for an instant at each tick, so that it reports the tick on time.
            Flicks tick = arena?.NextTick() ?? Flicks.Never;
            if (tick < now)
            {
                now = tick + new Flicks(1);
                actor.Give(tick, Command.Recheck);
            }
            actor.Advance(now, arena);
            trace.AddRange(Program.TakeTrace(actor));
        }
    }
}
