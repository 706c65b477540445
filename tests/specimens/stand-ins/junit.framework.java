// Stand-ins to compile specimens against.
package junit.framework;

public interface Test {}

public class TestSuite implements Test {
    public TestSuite(Class<?>... classes) {}
}

public abstract class TestCase implements Test {
    public TestCase() {}
    public TestCase(String name) {}
    protected void setUp() throws Exception {}
    protected void tearDown() throws Exception {}
    public static void assertEquals(Object one, Object other) {}
    public static void assertEquals(long one, long other) {}
    public static void assertTrue(boolean holds) {}
    public static void assertFalse(boolean holds) {}
    public static void assertNull(Object value) {}
    public static void assertNotNull(Object value) {}
    public static void fail(String message) {}
}
