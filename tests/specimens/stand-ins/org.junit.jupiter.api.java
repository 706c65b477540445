// Stand-ins to compile specimens against.
package org.junit.jupiter.api;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

@Retention(RetentionPolicy.RUNTIME) public @interface Test {}
@Retention(RetentionPolicy.RUNTIME) public @interface TestFactory {}
@Retention(RetentionPolicy.RUNTIME) public @interface Nested {}
@Retention(RetentionPolicy.RUNTIME) public @interface BeforeEach {}
@Retention(RetentionPolicy.RUNTIME) public @interface AfterEach {}
@Retention(RetentionPolicy.RUNTIME) public @interface BeforeAll {}
@Retention(RetentionPolicy.RUNTIME) public @interface AfterAll {}
@Retention(RetentionPolicy.RUNTIME) public @interface Disabled {}
@Retention(RetentionPolicy.RUNTIME) public @interface RepeatedTest { int value(); }
@Retention(RetentionPolicy.RUNTIME) public @interface Tag { String value(); }
@Retention(RetentionPolicy.RUNTIME) public @interface DisplayName { String value(); }

public class Assertions {
    public static void assertEquals(Object one, Object other) {}
    public static void assertEquals(long one, long other) {}
    public static void assertTrue(boolean holds) {}
    public static void assertFalse(boolean holds) {}
    public static void assertNull(Object value) {}
    public static void assertNotNull(Object value) {}
    public static void fail(String message) {}
    public static void assertThrows(Class<?> type, Runnable code) {}
}
