package dev.suitescope.runner;

import java.util.Collections;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What woven classes call, in place of each instruction that has mutants. {@code analysis/mutation} writes the calls.
 *
 * <p>Each {@link World} has a copy of this class, so a thread that an old world left behind cannot disturb a new one. Such a
 * copy has another loader than {@link Board}, and can use only what is public there.
 */
public final class Switch {
    private static final Board BOARD = Board.newest;
    private static final boolean[] ARMED = BOARD.armed;

    private Switch() {}

    /** A method begins. */
    public static void enter(int mark) {
        turn();
        use(mark);
    }

    /** A loop turns. */
    public static void turn() {
        if (--BOARD.stepsLeft < 0) {
            BOARD.exhaust();
        }
    }

    public static void use(int mark) {
        if (ARMED[mark]) {
            BOARD.use(mark);
        }
    }

    public static void beginInitializer(int classMark) {
        BOARD.beginInitializer(classMark);
    }

    public static void endInitializer(int classMark) {
        BOARD.endInitializer(classMark, true);
    }

    public static void failInitializer(int classMark) {
        BOARD.endInitializer(classMark, false);
    }

    public static boolean dropsCall(int site) {
        return ARMED[site] && BOARD.fires(site, true);
    }

    public static boolean less(int a, int b, int site) {
        return ARMED[site] ? compared(a < b, a == b, site) : a < b;
    }

    public static boolean atMost(int a, int b, int site) {
        return ARMED[site] ? compared(a <= b, a == b, site) : a <= b;
    }

    public static boolean greater(int a, int b, int site) {
        return ARMED[site] ? compared(a > b, a == b, site) : a > b;
    }

    public static boolean atLeast(int a, int b, int site) {
        return ARMED[site] ? compared(a >= b, a == b, site) : a >= b;
    }

    public static boolean same(int a, int b, int site) {
        return ARMED[site] && BOARD.fires(site, true) ? a != b : a == b;
    }

    public static boolean other(int a, int b, int site) {
        return ARMED[site] && BOARD.fires(site, true) ? a == b : a != b;
    }

    public static boolean same(Object a, Object b, int site) {
        return ARMED[site] && BOARD.fires(site, true) ? a != b : a == b;
    }

    public static boolean other(Object a, Object b, int site) {
        return ARMED[site] && BOARD.fires(site, true) ? a == b : a != b;
    }

    /** The first mutant negates the condition, and the second moves its boundary. */
    private static boolean compared(boolean holds, boolean isOnBoundary, int site) {
        return holds != BOARD.firesEither(site, true, isOnBoundary);
    }

    /** The first mutant gives true, and the second false. */
    public static boolean truth(boolean value, int site) {
        return value != (ARMED[site] && BOARD.firesEither(site, !value, value));
    }

    public static Boolean truth(Boolean value, int site) {
        if (ARMED[site] && BOARD.firesEither(site, value != Boolean.TRUE, value != Boolean.FALSE)) {
            return BOARD.isFirstOfSite();
        }
        return value;
    }

    /** {@code kind} is the declared type's position in {@code EMPTY} of {@code sites.rs}, or -1 for null. */
    public static Object result(Object value, int kind, int site) {
        if (!ARMED[site]) {
            return value;
        }
        Object replacement = empty(kind);
        return BOARD.fires(site, value != replacement) ? replacement : value;
    }

    private static Object empty(int kind) {
        switch (kind) {
            case 0:
                return "";
            case 1:
                return Optional.empty();
            case 2:
                return Stream.empty();
            case 3:
            case 4:
            case 5:
                return Collections.emptyList();
            case 6:
                return Collections.emptySet();
            case 7:
                return Collections.emptyMap();
            case 8:
                return (char) 0;
            case 9:
                return (short) 0;
            case 10:
                return 0;
            case 11:
                return 0L;
            case 12:
                return 0f;
            case 13:
                return 0d;
            default:
                return null;
        }
    }

    public static int add(int a, int b, int site) {
        return ARMED[site] && BOARD.fires(site, a + b != a - b) ? a - b : a + b;
    }

    public static int subtract(int a, int b, int site) {
        return ARMED[site] && BOARD.fires(site, a + b != a - b) ? a + b : a - b;
    }

    public static int multiply(int a, int b, int site) {
        return ARMED[site] && BOARD.fires(site, b == 0 || a * b != a / b) ? a / b : a * b;
    }

    public static int divide(int a, int b, int site) {
        return ARMED[site] && BOARD.fires(site, b == 0 || a * b != a / b) ? a * b : a / b;
    }

    public static int remainder(int a, int b, int site) {
        return ARMED[site] && BOARD.fires(site, b == 0 || a * b != a % b) ? a * b : a % b;
    }

    public static int and(int a, int b, int site) {
        return ARMED[site] && BOARD.fires(site, a != b) ? a | b : a & b;
    }

    public static int or(int a, int b, int site) {
        return ARMED[site] && BOARD.fires(site, a != b) ? a & b : a | b;
    }

    public static int xor(int a, int b, int site) {
        return ARMED[site] && BOARD.fires(site, (a | b) != 0) ? a & b : a ^ b;
    }

    public static int shiftLeft(int a, int b, int site) {
        return ARMED[site] && BOARD.fires(site, a << b != a >> b) ? a >> b : a << b;
    }

    public static int shiftRight(int a, int b, int site) {
        return ARMED[site] && BOARD.fires(site, a << b != a >> b) ? a << b : a >> b;
    }

    public static int shiftUnsigned(int a, int b, int site) {
        return ARMED[site] && BOARD.fires(site, a << b != a >>> b) ? a << b : a >>> b;
    }

    public static int negative(int a, int site) {
        return ARMED[site] && BOARD.fires(site, a != -a) ? a : -a;
    }

    public static int result(int value, int site) {
        return ARMED[site] && BOARD.fires(site, value != 0) ? 0 : value;
    }

    public static long add(long a, long b, int site) {
        return ARMED[site] && BOARD.fires(site, a + b != a - b) ? a - b : a + b;
    }

    public static long subtract(long a, long b, int site) {
        return ARMED[site] && BOARD.fires(site, a + b != a - b) ? a + b : a - b;
    }

    public static long multiply(long a, long b, int site) {
        return ARMED[site] && BOARD.fires(site, b == 0 || a * b != a / b) ? a / b : a * b;
    }

    public static long divide(long a, long b, int site) {
        return ARMED[site] && BOARD.fires(site, b == 0 || a * b != a / b) ? a * b : a / b;
    }

    public static long remainder(long a, long b, int site) {
        return ARMED[site] && BOARD.fires(site, b == 0 || a * b != a % b) ? a * b : a % b;
    }

    public static long and(long a, long b, int site) {
        return ARMED[site] && BOARD.fires(site, a != b) ? a | b : a & b;
    }

    public static long or(long a, long b, int site) {
        return ARMED[site] && BOARD.fires(site, a != b) ? a & b : a | b;
    }

    public static long xor(long a, long b, int site) {
        return ARMED[site] && BOARD.fires(site, (a | b) != 0) ? a & b : a ^ b;
    }

    public static long shiftLeft(long a, int b, int site) {
        return ARMED[site] && BOARD.fires(site, a << b != a >> b) ? a >> b : a << b;
    }

    public static long shiftRight(long a, int b, int site) {
        return ARMED[site] && BOARD.fires(site, a << b != a >> b) ? a << b : a >> b;
    }

    public static long shiftUnsigned(long a, int b, int site) {
        return ARMED[site] && BOARD.fires(site, a << b != a >>> b) ? a << b : a >>> b;
    }

    public static long negative(long a, int site) {
        return ARMED[site] && BOARD.fires(site, a != -a) ? a : -a;
    }

    public static long result(long value, int site) {
        return ARMED[site] && BOARD.fires(site, value != 0) ? 0 : value;
    }

    public static float add(float a, float b, int site) {
        return ARMED[site] && BOARD.fires(site, differ(a + b, a - b)) ? a - b : a + b;
    }

    public static float subtract(float a, float b, int site) {
        return ARMED[site] && BOARD.fires(site, differ(a + b, a - b)) ? a + b : a - b;
    }

    public static float multiply(float a, float b, int site) {
        return ARMED[site] && BOARD.fires(site, differ(a * b, a / b)) ? a / b : a * b;
    }

    public static float divide(float a, float b, int site) {
        return ARMED[site] && BOARD.fires(site, differ(a * b, a / b)) ? a * b : a / b;
    }

    public static float remainder(float a, float b, int site) {
        return ARMED[site] && BOARD.fires(site, differ(a * b, a % b)) ? a * b : a % b;
    }

    public static float negative(float a, int site) {
        return ARMED[site] && BOARD.fires(site, differ(a, -a)) ? a : -a;
    }

    public static float result(float value, int site) {
        return ARMED[site] && BOARD.fires(site, differ(value, 0)) ? 0 : value;
    }

    public static double add(double a, double b, int site) {
        return ARMED[site] && BOARD.fires(site, differ(a + b, a - b)) ? a - b : a + b;
    }

    public static double subtract(double a, double b, int site) {
        return ARMED[site] && BOARD.fires(site, differ(a + b, a - b)) ? a + b : a - b;
    }

    public static double multiply(double a, double b, int site) {
        return ARMED[site] && BOARD.fires(site, differ(a * b, a / b)) ? a / b : a * b;
    }

    public static double divide(double a, double b, int site) {
        return ARMED[site] && BOARD.fires(site, differ(a * b, a / b)) ? a * b : a / b;
    }

    public static double remainder(double a, double b, int site) {
        return ARMED[site] && BOARD.fires(site, differ(a * b, a % b)) ? a * b : a % b;
    }

    public static double negative(double a, int site) {
        return ARMED[site] && BOARD.fires(site, differ(a, -a)) ? a : -a;
    }

    public static double result(double value, int site) {
        return ARMED[site] && BOARD.fires(site, differ(value, 0)) ? 0 : value;
    }

    /** Unlike {@code !=}, it tells the two zeros apart. */
    private static boolean differ(double a, double b) {
        return Double.doubleToRawLongBits(a) != Double.doubleToRawLongBits(b);
    }
}
