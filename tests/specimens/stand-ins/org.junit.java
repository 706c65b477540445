// Stand-ins to compile specimens against.
package org.junit;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

@Retention(RetentionPolicy.RUNTIME) public @interface Test {
    Class<? extends Throwable> expected() default Throwable.class;
    long timeout() default 0;
}
@Retention(RetentionPolicy.RUNTIME) public @interface Before {}
@Retention(RetentionPolicy.RUNTIME) public @interface After {}
@Retention(RetentionPolicy.RUNTIME) public @interface BeforeClass {}
@Retention(RetentionPolicy.RUNTIME) public @interface AfterClass {}
@Retention(RetentionPolicy.RUNTIME) public @interface Ignore {}
@Retention(RetentionPolicy.RUNTIME) public @interface Rule {}

public class Assert {
    public static void assertEquals(Object one, Object other) {}
    public static void assertEquals(long one, long other) {}
    public static void assertTrue(boolean holds) {}
    public static void assertFalse(boolean holds) {}
    public static void assertNull(Object value) {}
    public static void assertNotNull(Object value) {}
    public static void fail(String message) {}
}
