using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Combowright.Tests;

/// <summary>Usage: Tests BUNDLE EXPORT... It runs the checks on BUNDLE, and plays the proofs of each export.</summary>
internal static class Program
{
    private static int Main(string[] arguments)
    {
        Checks.Run(File.ReadAllText(arguments[0]));
        Console.WriteLine("the C# package passes its checks");
        bool[] results = arguments.Skip(1).Select(PlayProofs).ToArray();
        return results.Length > 0 && results.All(passed => passed) ? 0 : 1;
    }

    private static bool PlayProofs(string export)
    {
        using Library library = Library.Load(File.ReadAllBytes(Path.Combine(export, "bundle.json")));
        int passed = 0;
        int failed = 0;
        foreach (string path in Directory.GetFiles(Path.Combine(export, "proofs"), "*.trace.jsonl"))
        {
            string[] expected = File.ReadAllLines(path);
            string recording = File.ReadAllText(path.Replace(".trace.jsonl", ".recording.json"));
            var traces = new List<List<string>> { Replay(library, recording) };
#if NET
            if (Game.Play(library, recording, expected[^1]) is List<string> played)
            {
                traces.Add(played);
            }
#endif
            foreach (List<string> trace in traces)
            {
                if (trace.SequenceEqual(expected))
                {
                    passed++;
                    continue;
                }
                failed++;
                int line = trace.Zip(expected, (one, other) => one == other).TakeWhile(isSame => isSame).Count();
                Console.Error.WriteLine($"{path} differs at line {line + 1}: {trace.ElementAtOrDefault(line)}");
            }
        }
        Console.WriteLine($"{Path.GetFileName(export)}: {passed} traces are the editor's, {failed} differ");
        return passed > 0 && failed == 0;
    }

    /// <summary>The shortest proof: the runtime plays the recording itself, against the editor's stand-ins.</summary>
    public static List<string> Replay(Library library, string recording)
    {
        using Actor actor = Actor.SpawnRecording(library, recording);
        actor.Advance(Flicks.Never);
        return TakeTrace(actor);
    }

    public static List<string> TakeTrace(Simulation simulation)
    {
        var trace = new List<string>();
        foreach (CombatEvent happened in simulation.Events())
        {
            trace.Add(happened.ToJson());
        }
        return trace;
    }
}
