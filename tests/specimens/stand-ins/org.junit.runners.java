// Stand-ins to compile specimens against.
package org.junit.runners;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

public class Parameterized {}

public class Suite {
    @Retention(RetentionPolicy.RUNTIME) public @interface SuiteClasses { Class<?>[] value(); }
}
