package suitescope.runtime;

import suitescope.jdk.DontInline;

/**
 * Where rewritten static initialisers and test frameworks call in. Nothing that goes wrong here reaches them.
 *
 * <p>The steps of a test's start and end are marked {@link DontInline}, here and further in. Otherwise the JIT compiles
 * them all again into each caller, which takes longer than the calls do.
 */
public final class Hooks {
    // The agent's table of hooks has the same numbers.
    static final int JUNIT3 = 100;
    static final int JUNIT4 = 200;
    static final int PLATFORM = 300;
    static final int TESTNG = 400;
    static final int SUREFIRE = 500;

    private static final int INITIALIZER_BEGINS = 1;
    private static final int INITIALIZER_ENDS = 2;
    private static final int STARTUP_BEGINS = 3;
    private static final int STARTUP_ENDS = 4;
    private static final Object STARTUP = new Object();

    private Hooks() {}

    /**
     * The agent calls this at start-up. It initialises and links what counting needs, which could otherwise first happen
     * on a stack that is about to overflow, and fail for good.
     */
    static void prepare() {
        Scope muted = Scopes.push(new Scope(Scope.MUTED, "", null));
        Home.prepare();
        new Receivers().add(0, 0);
        Tally tally = new Tally(0);
        tally.pack(muted, new long[tally.packedSize()], 0);
        Scopes.pop(muted);
        Tests.isNested(null);
    }

    /** What the arguments are depends on the event. An exit gets the result, or what was thrown, as {@code first}. */
    @DontInline
    public static void on(Object first, Object second, Object third, int number, int event) {
        try {
            if (event > SUREFIRE) {
                Surefire.executionBegins(first);
            } else if (event > TESTNG) {
                TestNg.on(event - TESTNG, first, second, number);
            } else if (event > PLATFORM) {
                Platform.on(event - PLATFORM, first, second, third);
            } else if (event > JUNIT4) {
                JUnit4.on(event - JUNIT4, first, second);
            } else if (event > JUNIT3) {
                JUnit3.on(event - JUNIT3, first, second, third);
            } else {
                onSharedWork(event, first, second);
            }
        } catch (Throwable fault) {
            Tests.report(fault);
        }
    }

    private static void onSharedWork(int event, Object first, Object className) {
        switch (event) {
            case INITIALIZER_BEGINS:
                // The name is a constant, so the end brings the very same string.
                Scopes.push(new Scope(Scope.INITIALIZER, (String) className, className));
                break;
            case INITIALIZER_ENDS:
                Scopes.leave(className);
                if (first != null) {
                    Agent.initializerFailed((String) className, Failures.describe((Throwable) first));
                }
                break;
            case STARTUP_BEGINS:
                Scopes.push(new Scope(Scope.STARTUP, "", STARTUP));
                break;
            case STARTUP_ENDS:
                Scopes.leave(STARTUP);
                break;
            default:
                throw new IllegalArgumentException();
        }
    }
}
