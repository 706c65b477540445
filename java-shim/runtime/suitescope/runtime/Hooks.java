package suitescope.runtime;

import suitescope.jdk.DontInline;

/**
 * Where rewritten static initialisers and test frameworks call in. Nothing that goes wrong here reaches them.
 *
 * <p>The steps of a test's start and end are marked {@link DontInline}, here and further in. Otherwise the JIT compiles
 * them all again into each caller, which takes longer than the calls do.
 */
public final class Hooks {
    private Hooks() {}

    /**
     * The agent calls this at start-up. It initialises and links what counting needs, which could otherwise first happen
     * on a stack that is about to overflow, and fail for good.
     */
    static void prepare() {
        Scope muted = Scopes.push(new Scope(Scope.MUTED, "", null));
        Lead.prepare();
        new Receivers().add(0, 0);
        Tally tally = new Tally(0);
        tally.pack(muted, new long[tally.packedSize()], 0);
        Scopes.pop(muted);
        Tests.isNested(null);
        Archives.prepare();
    }

    /** The agent's table of hooks says what each event's arguments are. {@link Events} is generated from it. */
    @DontInline
    public static void on(Object first, Object second, Object third, int number, int event) {
        try {
            Events.dispatch(event, first, second, third, number);
        } catch (Throwable fault) {
            report(fault);
        }
    }

    private static void report(Throwable fault) {
        try {
            Agent.notice("a hook failed, so a test may be missing or misattributed: " + fault);
        } catch (Throwable again) {
            // The stack or the heap is full, and nothing more can be done from here.
        }
    }
}
